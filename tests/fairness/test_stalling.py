"""Where turns have no timer, nobody can stay connected and never move."""

import pytest
import trio

from tests.fairness.kit import hosts_game, standing
from tests.lean.kit import Follower
from tests.support.tables import spades_table


async def deadline(table, user):
    return (await table.state(user))["prompt"]["deadline"]


async def test_a_host_who_stalls_is_put_on_the_clock_for_the_match(server, autojump_clock):
    table = await spades_table(server, humans=2)
    host, rival = table.users
    await table.watch(host)
    screen = await Follower(table, rival).join()
    await trio.sleep(100)
    assert await table.step()
    await trio.sleep(179)
    assert (await table.due())[0] is host
    assert (await table.do(rival, "call-clock")).status == 409
    await trio.sleep(2)
    assert await screen.check() and screen.view["table"]["mayCallClock"]
    assert (await table.do(host, "call-clock")).status == 409
    (await table.do(rival, "call-clock")).ok()
    assert await screen.check()
    await server.restart()
    await table.watch(host)

    table.users = [rival]
    while not (await table.state())["table"]["finished"]:
        if not await table.step():
            assert await deadline(table, host)
            await trio.sleep(61)
    assert [sum((await standing(user))[:2]) for user in (host, rival)] == [1, 1]

    table.users = [host, rival]
    (await table.do(host, "rematch")).ok()
    while (await table.due())[0] is not host:
        await table.step()
    assert await deadline(table, host) is None


async def test_a_slow_move_ends_the_offer_and_the_next_turn_is_watched(server, autojump_clock):
    table = await spades_table(server)
    screen = await Follower(table, table.host).join()
    for _ in range(2):
        await trio.sleep(181)
        assert await screen.check() and screen.view["table"]["mayCallClock"]
        assert await table.step()
        assert await screen.check() and not screen.view["table"]["mayCallClock"]


@pytest.mark.parametrize("game", ["poker", "arena"])
async def test_with_chips_reconnecting_does_not_stop_that_clock(server, autojump_clock, game):
    table = await hosts_game(server, game)
    staller, rival = table.users
    socket = await table.watch(staller)
    await trio.sleep(181)
    await socket.close()
    (await table.do(rival, "call-clock")).ok()
    await table.watch(staller)
    turn = (await table.state(staller))["prompt"]["turn"]
    await trio.sleep(61)
    assert (await table.state(staller)).get("prompt", {}).get("turn") != turn
