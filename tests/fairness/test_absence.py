"""Nobody's absence holds the others, and nobody is moved for unless a person is waiting."""

import pytest
import trio

from tests.fairness.kit import act, chips, heard, hosts_game
from tests.support.tables import SEATS, chip_table, spades_table, waiting_table


async def goes(table, user):
    await (await table.watch(user)).close()


async def details(table, user=None):
    return (await table.state(user))["table"]


async def test_a_waiting_player_calls_the_clock_on_a_closed_tab(server, autojump_clock):
    table = await hosts_game(server)
    waiting = table.users[1]
    assert (await table.do(waiting, "call-clock")).status == 409
    await goes(table, table.host)
    await trio.sleep(600)
    shown = await details(table, waiting)
    assert (shown["away"], shown["mayCallClock"], shown["hands"]) == ([0], True, 0)
    socket = await table.watch(waiting, batch=True)
    (await table.do(waiting, "call-clock")).ok()
    assert await heard(socket) == ["CLOCK_CALLED"]
    await trio.sleep(59)
    assert (await details(table))["hands"] == 0
    await trio.sleep(600)
    assert (await details(table))["hands"] == 1, "The absent player is not dealt in again"
    await table.watch(table.host)
    await trio.sleep(1)
    assert await table.due()


async def test_coming_back_stops_a_called_clock(server, autojump_clock):
    table = await hosts_game(server)
    await goes(table, table.host)
    (await table.do(table.users[1], "call-clock")).ok()
    await trio.sleep(50)
    await table.watch(table.host)
    await trio.sleep(600)
    assert (await table.state())["prompt"]["deadline"] is None


@pytest.mark.parametrize("game", ["poker", "arena"])
async def test_leaving_calls_the_clock(server, autojump_clock, game):
    table = await hosts_game(server, game, rivals=2)
    await goes(table, table.host)
    await goes(table, table.users[1])
    await table.do(table.users[2], "leave")
    await trio.sleep(125)
    assert (await chips(table.users[2]))[0] >= 9950


@pytest.mark.parametrize("timer", [True, False])
async def test_nobody_moves_for_a_player_with_only_agents_waiting(server, autojump_clock, timer):
    table = await chip_table(server, turnTimerEnabled=timer)
    await table.deposit(table.host)
    socket = await table.watch(table.host)
    await table.do(table.host, "add-bot")
    await trio.sleep(1)
    prompt = (await table.state())["prompt"]
    await socket.close()
    await trio.sleep(20 * 3600)
    await table.watch(table.host)
    await trio.sleep(29)
    assert (await table.state())["prompt"]["turn"] == prompt["turn"]


async def test_a_long_turn_timer_is_honoured_before_a_bot_stands_in(server, autojump_clock):
    table = await spades_table(server, turnTimeSec=600)
    socket = await table.watch(table.host, batch=True)
    await goes(table, table.users[1])
    await trio.sleep(599)
    assert await heard(socket) == ["PLAYER_DISCONNECTED"]
    await trio.sleep(2)
    assert {"TIMED_OUT", "BID_PLACED", "STAND_IN_STARTED"} <= set(await heard(socket))
    assert (await details(table))["standIns"] == ["east"]


async def test_a_long_turn_runs_on_while_everybody_is_offline(server, autojump_clock):
    table = await spades_table(server, humans=2, turnTimeSec=86400)
    for user in table.users:
        await goes(table, user)
    await trio.sleep(2 * 86400)
    assert (await table.state())["currentBidderSeat"] == "east"
    await table.watch(table.host)
    await trio.sleep(61)
    assert (await table.state())["currentBidderSeat"] == "north"


async def test_a_player_whose_session_has_ended_is_gone(server, autojump_clock):
    table = await spades_table(server)
    await table.users[1].post("/api/auth/logout")
    assert (await details(table))["away"] == ["east"]
    await trio.sleep(61)
    assert (await table.state())["currentBidderSeat"] == "south"


async def test_the_others_may_add_bots_for_an_absent_host(server, autojump_clock):
    table, user, observer = await waiting_table(server), *await server.guests(2)
    await table.do(user, "sit", seat="east")
    await table.do(observer, "join")
    socket = await table.watch(user, views=True)
    await goes(table, table.host)
    assert (await socket.take())[-1]["payload"]["view"]["table"]["away"] == ["north"]
    await trio.sleep(59)
    assert (await table.do(user, "add-bot", seat="south")).status == 403
    await trio.sleep(2)
    assert (await socket.take())[-1]["payload"]["view"]["table"]["mayAddBots"] is True
    assert (await table.do(observer, "add-bot", seat="south")).status == 403
    for seat in SEATS[2:]:
        (await table.do(user, "add-bot", seat=seat)).ok()
    assert (await table.state())["isHost"] is True


async def test_a_host_who_has_sent_an_invite_is_waited_for(server, autojump_clock):
    table, user, invitee = await waiting_table(server), *await server.guests(2)
    await table.do(user, "sit", seat="east")
    await table.do(table.host, "invite", playerId=invitee.id)
    socket = await table.watch(user, views=True)
    await goes(table, table.host)
    await trio.sleep(599)
    assert (await details(table, user))["hostAway"] is True
    assert (await table.do(user, "add-bot", seat="south")).status == 403
    await trio.sleep(2)
    assert (await socket.take())[-1]["payload"]["view"]["table"]["mayAddBots"] is True


async def test_an_act_from_outside_the_room_counts_as_being_back(server, autojump_clock):
    table = await spades_table(server, humans=1)
    await goes(table, table.host)
    await trio.sleep(100)
    turn, socket = (await table.state())["prompt"]["turn"], await table.host.connect()
    await socket.send("ACT", tableId=table.id, turn=turn, action={"type": "bid", "bid": 3})
    view = await table.state()
    assert (view["table"]["away"], "prompt" in view) == ([], True)


@pytest.mark.parametrize("chose_to", [False, True])
async def test_a_move_ends_sitting_out_unless_it_was_chosen(server, autojump_clock, chose_to):
    table = await hosts_game(server, "arena", turnTimerEnabled=True, scoreTarget=500)
    if chose_to:
        await table.do(table.host, "sit-out")
    await trio.sleep(61)
    assert (await table.state())["places"][0]["sittingOut"] is True
    await act(table, table.host, "bid", card=13)
    assert (await table.state())["places"][0]["sittingOut"] is chose_to


@pytest.mark.parametrize("due_player_stays", [False, True])
async def test_the_hour_for_an_untimed_turn_starts_when_somebody_waits(
    server, autojump_clock, due_player_stays
):
    table = await hosts_game(server)
    await goes(table, table.users[1])
    await (table.watch(table.host) if due_player_stays else goes(table, table.host))
    await trio.sleep(8 * 3600)
    await table.watch(table.users[1])
    await trio.sleep(3590)
    assert "prompt" in await table.state()
    await trio.sleep(20)
    assert (await table.state())["mySeat"] is None
