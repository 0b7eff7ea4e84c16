"""The evening's controls gain a losing host nothing, and cost a friend who drops out nothing."""

import pytest
import trio

from realtime.games.poker.game import Poker
from realtime.games.spades.game import Spades
from realtime.runtime.context import Runtime
from tests.fairness.kit import act, hosts_game, standing
from tests.support.tables import chip_table, spades_table, waiting_table

HOUR = 3600


async def details(table, user=None):
    return (await table.state(user))["table"]


async def goes(table, user):
    await (await table.watch(user)).close()


async def test_a_matchs_pauses_share_their_ten_minutes(server, autojump_clock):
    table = await spades_table(server)
    await table.do(table.host, "pause")
    await trio.sleep(590)
    await table.do(table.host, "resume")
    await server.restart()
    await table.do(table.host, "pause")
    assert (await table.do(table.users[1], "resume")).status == 403
    await trio.sleep(11)
    (await table.do(table.users[1], "resume")).ok()
    assert (await table.do(table.host, "pause")).status == 409


async def test_a_hosts_command_counts_as_being_back(server, autojump_clock):
    table = await spades_table(server)
    await goes(table, table.host)
    await trio.sleep(61)
    await table.do(table.host, "pause")
    assert (await details(table))["hostAway"] is False


async def test_a_pause_does_not_refill_a_time_bank(server, autojump_clock):
    table = await spades_table(server, turnTimeSec=30, timeBankSec=100)
    await trio.sleep(50)
    await table.do(table.host, "pause")
    await table.do(table.host, "resume")
    await trio.sleep(79)
    assert (await table.state())["currentBidderSeat"] == "east"
    await trio.sleep(2)
    assert (await table.state())["currentBidderSeat"] == "south"


@pytest.mark.parametrize("gone_before", [0, 40])
async def test_the_time_to_reconnect_stops_in_a_pause(server, autojump_clock, gone_before):
    table = await spades_table(server)
    await goes(table, table.users[1])
    await trio.sleep(gone_before)
    await table.do(table.host, "pause")
    await trio.sleep(300)
    await table.do(table.host, "resume")
    await trio.sleep(59 - gone_before)
    assert (await table.state())["currentBidderSeat"] == "east"
    await trio.sleep(2)
    assert (await table.state())["currentBidderSeat"] == "south"


async def test_seats_with_chips_outlast_a_long_pause(server, autojump_clock):
    table = await hosts_game(server)
    await goes(table, table.users[1])
    await table.do(table.host, "pause")
    await act(table, table.host, "fold")
    await trio.sleep(2 * HOUR)
    await table.do(table.host, "resume")
    await trio.sleep(HOUR - 10)
    assert (await table.state(table.users[1]))["mySeat"] == 1


@pytest.mark.parametrize("trick", ["visibility", "transfer-host"])
async def test_a_strangers_blinds_are_never_raised_unasked(server, autojump_clock, trick):
    table = await hosts_game(server, options={"visibility": "public"})
    rival = table.users[1]
    (await table.do(table.host, "settings", smallBlind=199, bigBlind=200)).ok()
    (await table.do(table.host, trick, visibility="private", playerId=rival.id)).ok()
    await server.restart()
    await act(table, table.host, "fold")
    await trio.sleep(10)
    view = await table.state(rival)
    assert (view["places"][1]["sittingOut"], view["handNumber"]) == (True, 1)


@pytest.mark.parametrize("visibility", ["private", "friends-only"])
@pytest.mark.parametrize(
    ("big_blinds", "is_asked"), [([10, 20], False), ([150], True), ([20, 2, 20], True)]
)
async def test_friends_must_agree_to_blinds_that_could_be_a_trap(
    server, autojump_clock, visibility, big_blinds, is_asked
):
    table = await chip_table(server, options={"visibility": visibility})
    table.users = [table.host, await server.guest()]
    for user in table.users:
        (await table.deposit(user, 200, token=await table.link())).ok()
    for big_blind in big_blinds:
        (await table.do(table.host, "settings", bigBlind=big_blind)).ok()
        assert await table.step(lambda view, rng: {"type": "fold"})
        await server.restart()
        await table.state()
        await trio.sleep(10)
    view = await table.state()
    assert [place["sittingOut"] for place in view["places"][:2]] == [False, is_asked]
    assert bool(await table.due()) is not is_asked


async def test_kicking_an_agent_hurries_nobody(server, autojump_clock):
    table = await chip_table(server, "arena", 1)
    await table.do(table.host, "add-bot")
    await trio.sleep(1)
    (await table.do(table.host, "kick", playerId="bot:1")).ok()
    assert (await table.state(table.users[0]))["prompt"]["deadline"] is None


async def test_a_rematch_binds_only_those_who_asked_or_sat_down_for_it(server):
    table = await spades_table(server)
    _, asked, silent, returned = table.users
    await table.play()
    await table.do(asked, "play-again")
    await table.do(table.host, "rematch", wait=True)
    await table.do(returned, "stand")
    await table.do(returned, "sit", seat="west")
    await server.restart()
    (await table.do(table.host, "start")).ok()
    for user, reasons in ((asked, []), (silent, ["never_played"]), (returned, [])):
        await table.do(user, "leave")
        assert (await standing(user))[2] == reasons


async def test_a_host_who_removes_an_opponent_and_walks_away_loses(server, autojump_clock):
    table = await spades_table(server, humans=2)
    await table.do(table.host, "kick", playerId=table.users[1].id)
    await trio.sleep(25 * HOUR)
    assert [await standing(user) for user in table.users] == [(0, 1, []), (0, 0, ["abandoned"])]


async def test_a_friend_who_sits_again_uses_up_no_more_of_the_group_link(server):
    table, (early, late) = await waiting_table(server, visibility="private"), await server.guests(2)
    path = (
        f"/api/tables/join-link/{(await table.do(table.host, 'join-link', uses=2)).ok()['token']}"
    )
    (await early.post(path, {"seat": "east"})).ok()
    await table.do(early, "leave")
    await server.restart()
    (await early.post(path, {"seat": "east"})).ok()
    (await late.post(path, {"seat": "south"})).ok()
    assert (await server.get(path)).status == 410


async def test_the_ledger_settles_a_game_that_has_lost_a_chip(server, monkeypatch):
    table = await chip_table(server, players=1)
    monkeypatch.setattr(Poker, "chips_of", lambda *_: 99)
    [payment] = (await table.host.get(f"{table.path}/ledger")).ok()["payments"]
    assert (payment["to"]["playerId"], payment["amount"]) == ("house", 1)


@pytest.mark.logs_errors
async def test_a_searching_bot_whose_move_fails_does_not_try_for_ever(
    server, monkeypatch, autojump_clock
):
    async def search(runtime, address, job, most_waiting):
        await trio.sleep(1)

    monkeypatch.setattr(Runtime, "in_process", search)
    monkeypatch.setattr(Spades, "apply", lambda *_: 1 / 0)
    table = await waiting_table(server)
    for seat in ("east", "south", "west"):
        await table.do(table.host, "add-bot", seat=seat, level="strong")
    await trio.sleep(20)
    assert (await table.host.get(f"{table.path}/state")).status == 503
