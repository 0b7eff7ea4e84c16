"""Who may play, and how a seat is recovered."""

import pytest
import trio

from realtime.tabletop import limits
from tests.tabletop import kit
from tests.tabletop.kit import Page, codes, furnished, join, open_pages, provision

STOCK = f"decks/{kit.STOCK}"


async def seated(server, body=None, *secrets):
    pages = await open_pages(server, await provision(server, body or furnished()), *secrets)
    for seat, page in enumerate(pages):
        await page.do("sit", seat=seat)
    return pages


async def test_nobody_is_sent_anothers_secret_or_can_connect_under_their_name(server):
    lobby = await provision(server, furnished())
    ann, bob = await join(server, lobby, "secret-one", "secret-two")
    (cyd,) = await open_pages(server, lobby, "secret-three")
    await ann.sit(0)
    ann.write(ann.draw("deck:secret-one:deck", 2))
    ann.write(ann.group(list(ann.state["cards"])))
    ann.write({"pieces": {"piece:secret-one:x": {"kind": "pawn", "id": "piece:secret-one:x"}}})
    ann.socket.send_raw({"type": "camera", "playerId": "secret-one", "value": {"seq": 1}})
    await bob.read()
    assert {"deck:Player 1:deck", "deck:Player 1:0"} < bob.state["decks"].keys()
    assert b"secret-one" not in b"".join(bob.socket.raw + cyd.socket.raw)
    assert (await server.get(f"/ws?lobby={lobby}&player=Player%201")).json[
        "error"
    ] == "invalid_player"


async def test_onlookers_only_watch_once_every_seat_is_taken(server, autojump_clock):
    lobby = await provision(server, furnished())
    ann, bob, cyd = await open_pages(server, lobby, "a", "b", "c")
    (dee,) = await join(server, lobby, "dee")
    (held,) = (await cyd.do("draw", STOCK))["things"]
    await ann.do("sit", seat=0)
    assert "not free" in await bob.refused("sit", seat=0)
    assert "already" in await ann.refused("sit", seat=1)
    await bob.do("sit", seat=1)
    for move in ("draw", "look", "shuffle", "put", "remove"):
        assert "only watch" in await cyd.refused(move, STOCK)
    await cyd.do("put", held, onto=STOCK)
    before = kit.without_tickets(kit.copy.deepcopy(await dee.settled()))
    for patch in (
        dee.draw("deck:Player 1:deck"),
        {"decks": {"deck:Player 1:discard": None}},
        {"pieces": {"piece:Player 1:score-0": {"value": 2}}},
        {"pieces": {"mine": {"kind": "token"}}},
        {"players": {"seat2": {"seat": 2}}},
    ):
        dee.write(patch, patch)
        assert await dee.errors() == ["Every seat is taken, so you can only watch."]
    assert kit.without_tickets(await dee.settled()) == before


async def test_a_secret_link_moves_a_player_to_another_device_once(server, autojump_clock):
    ann, bob = await seated(server, None, "a", "b")
    await ann.do("draw", STOCK, count=2)
    token = (await ann.do("link"))["token"]
    assert "own seat" in (await bob.connect(link=token))[-1]["value"]
    phone, late = Page(server, ann.lobby, "phone"), Page(server, ann.lobby, "late")
    await phone.connect(link=token.upper())
    assert (phone.id, codes(phone.hand), ann.socket.close_code) == (ann.id, "ab", 4001)
    assert "used" in (await late.connect(link=token))[-1]["value"]
    token = (await phone.do("link"))["token"]
    await server.restart()
    await trio.sleep(600)
    assert "run out" in (await late.connect(link=token))[-1]["value"]
    await ann.connect(), await phone.connect()
    assert (ann.hand, late.hand, codes(phone.hand)) == ([], [], "ab")


async def test_the_seated_together_free_a_seat_after_five_minutes(server, autojump_clock):
    packs = [kit.pack("red", kit.deck(codes="abcdefghij"))]
    packs += [kit.pack(id, kit.deck(codes="")) for id in "xyz"]
    body = kit.duel(layout="party-4p", packs=packs)
    ann, bob, gone = await seated(server, body, "a", "b", "g")
    (stock_client,) = await join(server, ann.lobby, "s")
    await stock_client.sit(3)
    (new,) = await open_pages(server, ann.lobby, "n")
    await gone.do("draw", STOCK, count=3)
    assert "5 minutes" in await ann.refused("free", player=gone.id)
    await gone.socket.close()
    await trio.sleep(300)
    assert "5 minutes" in await ann.refused("free", player=gone.id)
    await trio.sleep(6)
    assert "only watch" in await new.refused("free", player=gone.id)
    await ann.do("free", player=gone.id)
    assert ann.state["players"][gone.id]["votes"] == [ann.id]
    await bob.do("free", player=gone.id)
    assert b"art.example" not in b"".join(ann.socket.raw + bob.socket.raw)
    assert bob.state["decks"][kit.STOCK].keys() >= {"shuffledAt"}
    assert bob.state["decks"][kit.STOCK]["count"] == 10
    assert "deck:seat2:deck" in (await stock_client.settled())["decks"]
    await new.do("sit", seat=2)
    await new.do("deal", STOCK)
    await gone.connect()
    assert (len(new.hand), gone.hand) == (1, [])
    assert "seat" not in gone.state["players"][gone.id]


@pytest.mark.parametrize("change", [("remove", {}), ("flip", {"faceUp": True})])
async def test_a_hand_with_no_face_down_pile_to_return_to_makes_one(server, autojump_clock, change):
    ann, gone = await seated(server, None, "a", "g")
    await gone.do("draw", STOCK, count=3)
    await ann.do(change[0], STOCK, **change[1])
    await server.restart()
    await ann.connect()
    await trio.sleep(300)
    await ann.do("free", player=gone.id)
    (pile,) = [one for one in ann.state["decks"].values() if one["name"] == "Returned cards"]
    assert (pile["count"], pile["isFaceUp"]) == (3, False)


async def test_visitors_who_left_nothing_are_forgotten_first(server, autojump_clock, monkeypatch):
    monkeypatch.setattr(limits, "PLAYERS_PER_LOBBY", 3)
    (ann,) = await seated(server, None, "a")
    for secret in "abcde":
        (page,) = await open_pages(server, ann.lobby, secret)
        await page.socket.close()
        await ann.socket.close()
        await trio.sleep(6)
    await ann.connect()
    assert list(ann.state["players"]) == ["seat1", "Player 1", "Player 4", "Player 5"]


async def test_an_onlooker_cannot_fill_the_table_through_their_own_row(server, autojump_clock):
    ann, _ = await seated(server, None, "a", "b")
    (dee,) = await join(server, ann.lobby, "dee")
    dee.write({"players": {"dee": {"metadata": {"name": "Dee"}}}})
    assert await dee.errors() == []
    dee.write({"players": {"dee": {"notes": "x" * 10_000}}})
    assert await dee.errors() == ["Every seat is taken, so you can only watch."]
    await ann.read()
    assert "notes" not in ann.state["players"]["Player 3"]


async def test_onlookers_cannot_keep_a_seated_player_out(server, autojump_clock, monkeypatch):
    monkeypatch.setattr(limits, "SOCKETS_PER_LOBBY", 3)
    ann, _ = await seated(server, None, "a", "b")
    await ann.socket.close()
    await open_pages(server, ann.lobby, "c", "d")
    await ann.connect()
    await ann.do("draw", STOCK)
    for secret in ("a", "e"):
        answer = await server.get(f"/ws?lobby={ann.lobby}&player={secret}")
        assert answer.json["error"] == "limit_reached"
