"""Whole games through the server, checking all that anybody is sent against the real hands."""

import logging
import os
import re
from itertools import chain

import pytest
import trio

from tests.support.tables import SEATS, at_random, spades_table

GAMES = int(os.environ.get("SECRECY_GAMES", "3"))
CARD = re.compile(rb'"suit":"(\w+)","rank":"(\w+)"')


def cards_in(text):
    return {(suit.decode(), rank.decode()) for suit, rank in CARD.findall(text)}


def as_set(cards):
    return {(card["suit"], card["rank"]) for card in cards}


@pytest.mark.parametrize("seed", range(GAMES))
async def test_nobody_is_sent_a_card_that_another_holds(start_server, caplog, seed):
    caplog.set_level(logging.DEBUG)
    server = await start_server(seed=seed, rate_limits=False)
    table = await spades_table(server)
    observer = await server.guest()
    await table.do(observer, "join")
    viewers = [*table.users, observer]
    sockets = [[await table.watch(u), await table.watch(u, views=True)] for u in viewers]
    # What each may know of the hand under way: all that has been in their own open hand.
    known = [set() for _ in viewers]
    hand, since, checked = 1, (await table.state())["seq"], 0

    while hand < 4:
        for socket in chain(*sockets):
            socket.raw.clear()
        if not await table.step(at_random):
            break
        await trio.testing.wait_all_tasks_blocked()
        views = [await table.state(user) for user in viewers]
        new_hand = views[0]["handNumber"] != hand
        if new_hand:
            await check_history(table, viewers, hand, known)
            hand, since, known = hand + 1, views[0]["seq"] - 1, [set() for _ in viewers]
        played = {
            card
            for trick in (*views[0]["completedTricks"], {"plays": views[0]["currentTrick"]})
            for card in as_set(play["card"] for play in trick["plays"])
        }
        for index, user in enumerate(viewers):
            known[index] |= as_set(views[index].get("myHand", []))
            assert len(known[index]) <= (17 if index < len(SEATS) else 0)
            resumed = await table.watch(user, batch=True, since=since)
            await resumed.close()
            live = [] if new_hand else [text for s in sockets[index] for text in s.raw]
            state = (await user.get(f"{table.path}/state")).body
            for text in (*live, *resumed.raw, state):
                # Earlier hands' last tricks were played in the open, and use the same 52 cards.
                text = re.sub(rb'"lastTrick":\{.*?\]\}', b"", text)
                assert cards_in(text) <= known[index] | played
                checked += len(cards_in(text))
    assert checked > 1000
    assert not re.search(r"spades|hearts|clubs|diamonds", caplog.text)


async def check_history(table, viewers, number, known):
    for user, own in zip(viewers, known, strict=True):
        for event in (await user.get(f"{table.path}/hands/{number}")).ok()["events"]:
            assert as_set(event["payload"].get("myHand", [])) <= own
