"""The stock client's patches, read as moves. A `Player` hears nothing until it reads."""

import tracemalloc
from contextlib import suppress
from random import Random

import pytest
import trio

from sim.crowd.stock_copy import combined
from tests.tabletop import kit
from tests.tabletop.kit import BAG, DIE, DISCARD, SCORE, STOCK, WELL, codes, join, open_pages


@pytest.fixture
async def table(server):
    lobby = await kit.provision(server, kit.furnished())
    (page,) = await open_pages(server, lobby, "page")
    return *await join(server, lobby, "ann", "bob"), page


def drawn(player, pile=STOCK, count=1):
    patch = player.draw(pile, count)
    player.write(patch)
    return list(patch["cards"])


async def in_hand(player, count=1):
    for card in drawn(player, count=count):
        player.write(player.take(card))
    await player.settled()
    return list(player.tray)


async def test_crossed_draws_get_different_cards_under_the_names_that_they_have(
    table, autojump_clock
):
    ann, bob, page = table
    names = [drawn(player, count=7) for player in (ann, bob)]
    for player, cards in zip((ann, bob), names, strict=True):
        for card in cards:
            player.write(player.take(card))
    assert "There is nothing left in it." in await bob.errors()
    await ann.settled(), await bob.settled()
    assert (codes(ann.tray.values()), codes(bob.tray.values())) == ("abcdefg", "hij")
    assert (list(ann.tray), list(bob.tray)) == (names[0], names[1][:3])
    assert len(ann.state["players"]["Player 3"]["tray"]) == 3
    assert b"art.example/a" not in b"".join(bob.socket.raw + page.socket.raw)


async def test_crossed_discards_both_land(table, autojump_clock):
    ann, bob, page = table
    for player, (card,) in [(player, await in_hand(player)) for player in (ann, bob)]:
        player.write(*player.play(card))
        player.write(player.put(card, DISCARD))
    assert await page.look(f"decks/{DISCARD}") == "ba"
    for player in (ann, bob):
        top, under = (await player.settled())["decks"][DISCARD]["cards"]
        assert (codes([top]), under["faceImageUrl"]) == ("b", kit.BACK)


async def test_a_draw_that_crosses_a_shuffle_is_not_also_in_the_stock(table, autojump_clock):
    ann, bob, page = table
    shuffle = bob.shuffle(STOCK)
    await in_hand(ann)
    bob.write(shuffle)
    order = await page.look(f"decks/{STOCK}")
    assert order != "".join(sorted(order)) == "bcdefghij"


async def test_the_second_of_two_grabs_is_undone_and_told(table, autojump_clock):
    ann, bob, _ = table
    (mine,) = drawn(ann)
    (same,) = (await bob.settled())["cards"]
    ann.write(ann.take(mine))
    bob.write(bob.take(same))
    bob.write(*bob.play(same))
    assert set(await bob.errors()) == {"That card is no longer there."}
    assert ((await bob.settled())["cards"], bob.tray) == ({}, {})


async def test_a_face_arrives_when_the_card_is_turned_and_an_echoed_one_is_ignored(
    table, autojump_clock
):
    ann, bob, _ = table
    (card,) = drawn(ann)
    ann.write({"cards": {card: {"faceImageUrl": "forged", "name": "Ace"}}})
    ann.write(ann.flip(card))
    for player in (ann, bob):
        (seen,) = (await player.settled())["cards"].values()
        assert (codes([seen]), seen.get("name")) == ("a", None)
    ann.write(ann.flip(card))
    assert [c["faceImageUrl"] for c in (await bob.settled())["cards"].values()] == [kit.BACK]


async def test_a_card_that_leaves_a_hand_and_arrives_nowhere_is_put_back(table, autojump_clock):
    ann, *_ = table
    (card,) = await in_hand(ann)
    lift, lay = ann.play(card)
    ann.write(lift)
    await trio.sleep(0.3)
    assert await ann.read() == []
    await ann.settled()
    assert codes(ann.tray.values()) == "a"
    ann.write(lay)
    assert (list((await ann.settled())["cards"]), ann.tray) == ([card], {})


async def test_nobody_takes_from_anothers_hand(table, autojump_clock):
    ann, bob, _ = table
    await in_hand(ann)
    ((name, card),) = (await bob.settled())["players"]["Player 2"]["tray"].items()
    bob.write({"players": {"Player 2": {"tray": {name: None}}, "bob": {"tray": {name: card}}}})
    bob.write({"players": {"Player 2": None}})
    assert await bob.errors() == ["Nobody can take from another's hand."]
    await ann.settled(), await bob.settled()
    assert (len(ann.tray), len(bob.tray)) == (1, 0)


async def test_moves_that_the_throttle_joined_are_read_apart(table, autojump_clock):
    ann, _, page = table
    draw = ann.draw(STOCK, 2)
    ann.apply(draw)
    first, second = draw["cards"]
    put = ann.put(first, DISCARD)
    ann.apply(put)
    ann.write(combined(combined(draw, put), ann.take(second)))
    await ann.settled()
    assert sorted(codes(ann.tray.values()) + await page.look(f"decks/{DISCARD}")) == ["a", "b"]


async def test_a_pile_is_grouped_and_spread_and_keeps_a_card_that_crossed(table, autojump_clock):
    ann, _, page = table
    ann.write(ann.group(drawn(ann, count=3)))
    await ann.settled()
    pile = "decks/deck:Player 2:0"
    assert await page.look(pile) == "cba"
    await page.do("put", f"decks/{STOCK}", onto=pile)
    ann.write(ann.spread("deck:ann:0"))
    assert (len((await ann.settled())["cards"]), await page.look(pile)) == (3, "a")


async def test_crossed_presses_both_count_and_the_server_rolls(table, autojump_clock):
    ann, bob, page = table
    for player in (ann, bob, ann):
        player.write(player.press(SCORE, 1))
    assert (await bob.settled())["pieces"][SCORE]["value"] == 4
    bob.write(bob.press(SCORE, -1))
    bob.write({"pieces": {DIE: {"value": 20, "sides": 1}}})
    assert (await ann.settled())["pieces"][SCORE]["value"] == 3
    assert (await bob.settled())["pieces"][DIE]["value"] == 1
    for _ in range(12):
        bob.write(bob.roll(DIE))
    await page.read()
    assert len({entry["value"] for entry in page.state["log"].values()}) > 3


async def test_bags_hide_what_they_hold_and_give_each_thing_once(table, autojump_clock):
    ann, bob, page = table
    assert b"Coin" not in ann.socket.raw[0] and b"z.png" not in ann.socket.raw[0]
    for player in (ann, bob, ann):
        player.write(player.draw_from_bag(BAG))
    state = await ann.settled()
    (card,), (coin,) = state["cards"], state["pieces"].keys() - {BAG, WELL, SCORE, DIE}
    ann.write(ann.bag_piece(coin, BAG))
    ann.write(ann.draw_from_bag(BAG))
    ann.write(ann.bag_card(card, WELL))
    await page.do("draw", f"pieces/{WELL}", count=2)
    assert (codes(page.hand), page.state["pieces"][BAG]["count"]) == ("z", 0)
    assert [piece["name"] for piece in page.state["pieces"].values()].count("Coin") == 2


async def test_making_and_deleting_are_moves_of_their_own(table, autojump_clock):
    ann, bob, page = table
    cards = [{"id": f"card:ann:new-{c}", "faceImageUrl": f"x/{c}.png"} for c in "pq"]
    for _ in range(2):
        ann.write({"decks": {"deck:ann:new": {"id": "deck:ann:new", "cards": cards}}})
    await in_hand(bob)
    (card,) = drawn(ann, "deck:ann:new")
    ann.write(ann.flip(card))
    assert codes((await bob.settled())["cards"].values()) == "q"
    assert b"new-" not in b"".join(bob.socket.raw)
    ann.write({"cards": {card: None}, "decks": {"deck:ann:new": None}})
    await page.read()
    mine = [did for who, did in page.log if who == "Player 2"]
    assert mine == ["made", "deleted", "made", "drew", "deleted", "deleted"]


async def test_a_deck_that_a_client_shuffled_as_it_made_it_is_shuffled_again(table, autojump_clock):
    ann, _, page = table
    cards = [{"id": code, "faceImageUrl": f"x/{code}.png"} for code in "qrstuvwx"]
    ann.write({"decks": {"new": {"id": "new", "cards": cards, "shuffleOnLoad": True}}})
    assert await page.look("decks/new") not in ("qrstuvwx", "xwvutsrq")


async def test_no_patch_breaks_the_table_or_shows_a_hand(start_server, autojump_clock):
    server, rng = await start_server(rate_limits=False), Random(1)
    lobby = await kit.provision(server, kit.furnished())
    (page,), (ann,) = await open_pages(server, lobby, "page"), await join(server, lobby, "ann")
    await page.do("draw", f"decks/{STOCK}")

    def spoilt(value):
        if rng.random() < 0.04:
            return rng.choice([None, {}, [], [None, {}], "", "bag", 1e308, -(10**30), True])
        if isinstance(value, dict):
            return {key: spoilt(value[key]) for key in value if rng.random() > 0.04}
        return [spoilt(one) for one in value] if isinstance(value, list) else value

    for _ in range(600):
        await ann.read()
        with suppress(KeyError, TypeError, IndexError):
            # The model of the client is less forgiving than the server.
            patches = ann.any_move()
        for patch in patches:
            ann.socket.send_raw(kit.update(spoilt(patch)))
    await ann.settled(), await page.read()
    assert (codes(page.hand), ann.socket.close_code) == ("a", None)
    assert b"art.example/a" not in b"".join(ann.socket.raw)
    before = page.state
    await server.restart()
    await ann.connect(), await page.connect()
    assert page.state == before


@pytest.mark.parametrize("order", ["aabb", "abab", "abba"])
async def test_the_first_of_two_claims_takes_the_whole_seat(table, autojump_clock, order):
    ann, bob, page = table
    claims = {player.id[0]: (player, player.claim(0)) for player in (ann, bob)}
    for turn in order:
        player, patches = claims[turn]
        player.write(patches.pop(0))
    for player, owner in ((ann, "ann"), (bob, "Player 2")):
        state = await player.settled()
        assert state["decks"].keys() == {
            f"deck:{owner}:deck",
            f"deck:{owner}:discard",
            "deck:seat1:deck",
        }
        assert state["players"][owner]["seat"] == 0
    assert await page.look(f"decks/{STOCK}") == "abcdefghij"
    await bob.sit(1)
    assert (await ann.settled())["players"]["Player 3"]["seat"] == 1


async def test_a_late_claim_loses_even_after_a_crash(server, table, autojump_clock):
    ann, bob, _ = table
    late = bob.claim(0)
    await ann.sit(0)
    await server.restart()
    await bob.connect()
    bob.write(*late)
    assert not [id for id in (await bob.settled())["decks"] if "bob" in id]


async def test_a_client_that_returns_drops_what_went_and_what_it_did_offline(
    server, table, autojump_clock
):
    ann, _, page = table
    drawn(ann)
    await ann.settled()
    await ann.socket.close()
    ann.apply(ann.draw(STOCK))
    await page.do("gather", f"decks/{STOCK}")
    await server.restart()
    assert [message["type"] for message in await ann.connect()] == ["sync", "update", "update"]
    assert (await ann.settled())["cards"] == {}


async def test_a_drag_is_not_echoed_until_it_stops_and_crossed_ones_then_agree(
    table, autojump_clock
):
    ann, bob, _ = table
    for x in range(5):
        ann.write({"pieces": {DIE: {"position": [x, 0, 0]}}})
        await trio.sleep(0.2)
    assert await ann.read() == []
    bob.write({"pieces": {DIE: {"position": [9, 0, 0]}}})
    for player in (ann, bob):
        assert (await player.settled())["pieces"][DIE]["position"] == [9, 0, 0]


@pytest.mark.parametrize("field", ["tray", "notes"])
async def test_what_a_client_only_names_does_not_heap_up(table, autojump_clock, field):
    ann, *_ = table
    tracemalloc.start()
    try:
        for number in range(100):
            name = f"{number:050000}"
            ann.socket.send_raw(kit.update({"players": {"ann": {field: {name: None}}}}))
            await trio.sleep(0.1)
        ann.socket.raw.clear()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 500_000
