"""The move protocol: what each move does, and what it shows to whom."""

from random import Random
from typing import get_args

import pytest
import trio

from realtime.tabletop import limits
from realtime.tabletop.rules.moves import AnyMove
from tests.tabletop import kit
from tests.tabletop.kit import codes, furnished, open_pages, provision

STOCK, DISCARD = f"decks/{kit.STOCK}", f"decks/{kit.DISCARD}"
BAG, WELL, SCORE, DIE = (f"pieces/{id}" for id in (kit.BAG, kit.WELL, kit.SCORE, kit.DIE))
UP, SPOT = [0, 0, 0], [1, 0.3, 2]


@pytest.fixture
async def pages(server):
    ann, bob, cyd = await open_pages(server, await provision(server, furnished()), "a1", "b2", "c3")
    await ann.do("sit", seat=0)
    await bob.do("sit", seat=1)
    return ann, bob, cyd


async def faces_sent(page):
    await page.read()
    text = b"".join(page.socket.raw).decode()
    return "".join(code for code in "abcdefghijz" if f"art.example/{code}.png" in text)


async def test_crossed_draws_discards_and_presses_all_count(pages, autojump_clock):
    ann, bob, _ = pages
    for page in (ann, bob):
        page.send("draw", STOCK, count=7)
        page.send("count", SCORE, by=-1)
    await ann.read(), await bob.read()
    assert (codes(ann.hand), codes(bob.hand)) == ("abcdefg", "hij")
    for page in (ann, bob):
        page.send("put", f"hand/{page.hand[0]['id']}", onto=DISCARD)
    assert await bob.look(DISCARD) == "ha"
    assert bob.state["pieces"][kit.SCORE]["value"] == -1
    assert await bob.refused("draw", STOCK) == "There is nothing left in it."


async def test_a_face_goes_only_to_those_who_could_see_it(pages, autojump_clock):
    ann, bob, cyd = pages
    (held,) = (await ann.do("draw", STOCK))["things"]
    await ann.do("draw", BAG)
    (laid,) = (await bob.do("put", STOCK, position=SPOT))["things"]
    await ann.do("put", held, position=SPOT)
    await cyd.connect()
    assert [await faces_sent(page) for page in pages] == ["az", "", ""]
    assert b"Zed" not in b"".join(bob.socket.raw)
    await ann.do("flip", laid, faceUp=True)
    await ann.do("flip", STOCK, faceUp=True)
    assert await faces_sent(cyd) == "bj"
    assert await bob.look(STOCK) == "jihgfedc"
    assert await faces_sent(cyd) == "bj"
    assert cyd.log[-2:] == [(ann.id, "flipped"), (bob.id, "looked")]


async def test_a_known_card_cannot_be_followed_through_a_hand_or_a_shuffle(pages, autojump_clock):
    ann, bob, _ = pages
    (known,) = (await ann.do("put", STOCK, rotation=UP))["things"]
    (held,) = (await ann.do("put", known, onto=f"players/{ann.id}"))["things"]
    await bob.read()
    assert held.removeprefix("hand/").encode() not in b"".join(bob.socket.raw)
    assert "no longer" in await bob.refused("put", held, onto=f"players/{bob.id}")
    assert (await ann.do("put", held))["things"] != [known]
    *_, found, bottom = (await bob.do("look", STOCK))["cards"]
    await bob.do("put", STOCK, card=found["id"], onto=f"players/{bob.id}")
    assert (codes(bob.hand), bob.log[-1]) == ("i", (bob.id, "picked"))
    await ann.do("shuffle", STOCK)
    assert "no longer" in await bob.refused("put", STOCK, card=bottom["id"])
    order = await bob.look(STOCK)
    assert order != "".join(sorted(order)) == "bcdefghj"


async def test_piles_are_stacked_merged_and_gathered(pages, autojump_clock):
    ann, bob, _ = pages
    await ann.do("deal", STOCK, count=2)
    await bob.read()
    assert (codes(ann.hand), codes(bob.hand)) == ("ac", "bd")
    await ann.do("arrange", cards=[ann.hand[1]["id"]])
    things = [f"hand/{card['id']}" for card in ann.hand] + ["cards/gone", STOCK]
    (pile,) = (await ann.do("stack", things=things, position=SPOT, faceUp=True))["things"]
    assert await ann.look(pile) == "eac"
    await ann.do("put", STOCK, onto=DISCARD)
    await ann.do("merge", pile, onto=DISCARD)
    assert await ann.look(DISCARD) == "eacf"
    assert pile.removeprefix("decks/") not in ann.state["decks"]
    for onto in (None, BAG):
        await ann.do("put", STOCK, onto=onto)
    await ann.do("draw", BAG)
    await bob.do("gather", STOCK, count=4)
    await ann.read()
    assert (len(ann.hand), len(bob.hand), ann.state["cards"]) == (5, 4, {})
    assert "".join(sorted(codes(ann.hand + bob.hand) + await bob.look(STOCK))) == "abcdefghijz"


async def test_a_card_dropped_in_an_infinite_bag_comes_out_once(pages, autojump_clock):
    ann, *_ = pages
    await ann.do("put", STOCK, onto=WELL)
    card, *coins = (await ann.do("draw", WELL, count=3))["things"]
    assert (card[:5], codes(ann.hand)) == ("hand/", "a")
    assert [ann.state["pieces"][coin[7:]]["name"] for coin in coins] == ["Coin", "Coin"]
    await ann.do("put", coins[0], onto=WELL)
    assert coins[0][7:] not in ann.state["pieces"]
    assert "token" in await ann.refused("put", DIE, onto=WELL)


async def test_dice_counters_and_the_log(pages, autojump_clock):
    ann, bob, _ = pages
    values = set()
    for _ in range(60):
        await ann.do("roll", DIE)
        values.add(ann.state["pieces"][kit.DIE]["value"])
    assert len(values) > 10 and values <= set(range(1, 21))
    await ann.do("count", SCORE, by=100)
    assert await ann.refused("count", SCORE, by=1) == "Score goes no higher than 30."
    for _ in range(3):
        await bob.do("draw", STOCK)
    await bob.do("remove", STOCK)
    *_, drew, deleted = log = list(bob.state["log"].values())
    assert len(log) == 50
    assert (drew["did"], drew["what"], drew["count"]) == ("drew", "Deck", 3)
    assert (deleted["who"], deleted["did"], deleted["count"]) == (bob.id, "deleted", 7)


async def test_a_hand_and_the_felt_have_limits(pages, autojump_clock, monkeypatch):
    ann, *_ = pages
    monkeypatch.setattr(limits, "HAND_CARDS", 3)
    monkeypatch.setattr(limits, "THINGS", 7)
    assert "3 cards" in await ann.refused("draw", STOCK, count=4)
    assert "3 cards" in await ann.refused("deal", STOCK, count=4)
    assert "full" in await ann.refused("draw", WELL)


async def test_no_move_takes_a_pile_past_its_limit(pages, autojump_clock, monkeypatch):
    ann, *_ = pages
    await ann.do("put", STOCK, onto=DISCARD)
    monkeypatch.setattr(limits, "PILE_CARDS", 9)
    assert "9 cards" in await ann.refused("put", DISCARD, onto=STOCK)
    assert "9 cards" in await ann.refused("merge", DISCARD, onto=STOCK)
    assert "9 cards" in await ann.refused("gather", STOCK)


async def test_a_move_costs_the_same_bytes_whatever_the_size_of_the_pile(server, autojump_clock):
    sizes = []
    for cards in (100, 500):
        body = kit.duel(red=kit.pack("red", kit.deck(codes="a" * cards)))
        (ann,) = await open_pages(server, await provision(server, body), "a1")
        await ann.do("draw", STOCK, count=1)
        sizes.append(len(ann.socket.raw[-1]) - len(str(cards - 1)))
    assert sizes[0] == sizes[1]


async def test_any_move_is_answered_and_a_crash_brings_back_the_same_table(
    start_server, autojump_clock
):
    server, rng = await start_server(rate_limits=False), Random(1)
    (ann,) = await open_pages(server, await provision(server, furnished()), "a1")
    accepted = set()
    for _ in range(1500):
        refs = [f"{name}/{id}" for name in ("decks", "cards", "pieces") for id in ann.state[name]]
        refs += [f"hand/{card['id']}" for card in ann.hand] + [f"players/{ann.id}", "", "log/1"]
        likely = {"thing": refs, "onto": refs, "things": [rng.sample(refs, 2)], "cards": [["x"]]}
        likely |= {"position": [SPOT], "rotation": [UP], "faceUp": [True, False], "name": ["Ann"]}
        kind = rng.choice(get_args(AnyMove))
        fields = {
            name: rng.choice(likely.get(name, [0, 1, 2]) if rng.random() < 0.9 else [-1, "", {}])
            for name in kind.__struct_encode_fields__
            if rng.random() < (0.8 if name not in ("card", "to") else 0.1)
        }
        if kind.__name__ != "Remove" or rng.random() < 0.02:
            answer = await ann.answer(kind.__name__.lower(), **fields)
            accepted |= set() if "refused" in answer else {kind}
    assert len(accepted) >= 15
    before = ann.state
    for clean in (False, True):
        await server.restart(clean=clean)
        await trio.sleep(1)
        await ann.connect()
        assert ann.state == before


async def test_a_card_that_only_looks_like_an_infinite_bags_is_kept(server, autojump_clock):
    body = furnished()
    twin = {"kind": "card", "code": "a", "face": "https://art.example/a.png", "back": kit.BACK}
    body["packs"][0]["pieces"][1]["contents"] = [twin]
    (ann,) = await open_pages(server, await provision(server, body), "a1")
    await ann.do("put", STOCK, onto=WELL)
    await ann.do("gather", STOCK)
    assert "".join(sorted(await ann.look(STOCK))) == "abcdefghij"
