"""Lobbies that the first release stored open with every card where it was.

The archive has that release's database, left by a crash, and the `sync` that it last gave for each
table. `saved` is all in a snapshot, `logged` all in the log, and `unopened` was only provisioned.
"""

import json
import tarfile
from pathlib import Path

import pytest
import trio

from tests.support.inline import InlineServer
from tests.tabletop.kit import codes, join, open_pages

SECRETS = ("Ann_01", "Bob_02", "Cyd_03")


@pytest.fixture
async def server(nursery, tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    server = InlineServer(nursery, tmp_path)
    await server.start()
    yield server
    await server.crash()


@pytest.mark.parametrize("lobby", ["saved", "logged"])
async def test_every_card_is_where_it_was(server, tmp_path, autojump_clock, lobby):
    old = json.loads((tmp_path / "states.json").read_text())[lobby]
    ann, bob, cyd = pages = await open_pages(server, lobby, *SECRETS)
    await server.restart()
    for page, seat in zip(pages, (0, 1, None), strict=True):
        await page.connect()
        tray = old["players"][page.secret]["tray"].values()
        assert codes(page.hand) == codes(sorted(tray, key=lambda card: card.get("handOrder", 0)))
        assert page.hand and page.state["players"][page.id].get("seat") == seat
    assert not any(secret.encode() in cyd.socket.raw[0] for secret in SECRETS)
    assert len(ann.state["decks"]) == len(old["decks"]) == 4
    for id, deck in old["decks"].items():
        pile = id.replace("Ann_01", "seat0").replace("Bob_02", "seat1")
        assert (
            await ann.look(f"decks/{pile}")
            == codes(deck["cards"])[:: 1 if deck["isFaceUp"] else -1]
        )
        assert ann.state["decks"][pile]["position"] == deck["position"]
    for (id, card), was in zip(
        ann.state["cards"].copy().items(), old["cards"].values(), strict=True
    ):
        assert (card["position"], card["rotation"]) == (was["position"], was["rotation"])
        assert ("faceImageUrl" in card) == (was["rotation"][0] == 0)
        await ann.do("flip", f"cards/{id}", faceUp=True)
    assert codes(ann.state["cards"].values()) == codes(old["cards"].values())
    await bob.do("draw", "pieces/piece:seat0:bag-0", count=3)
    assert codes(bob.hand).endswith("yz")
    await bob.do("gather", "decks/deck:seat0:deck")
    assert "".join(sorted(await bob.look("decks/deck:seat0:deck"))) == "abcdefghijkl"
    (stock,) = await join(server, lobby, "Ann_01")
    assert stock.state["pieces"]["piece:Ann_01:life-0"] == old["pieces"]["piece:Ann_01:life-0"]
    assert stock.state["players"]["Ann_01"]["metadata"] == {"name": "Ann"}
    for name in ("overlays", "snapPoints", "round"):
        assert stock.state[name] == old[name]


async def test_a_lobby_that_nobody_had_opened_can_be_played(server, autojump_clock):
    (ann,) = await open_pages(server, "unopened", "ann")
    await ann.do("sit", seat=1)
    await ann.do("draw", "decks/deck:seat1:deck", count=2)
    await server.restart()
    await trio.sleep(1)
    await ann.connect()
    assert codes(ann.hand) == "mn"
