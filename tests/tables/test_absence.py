import trio

from tests.support.tables import SEATS, events_of, spades_table, types_of, waiting_table


async def seq_of(table):
    await trio.testing.wait_all_tasks_blocked()
    return (await table.state())["seq"]


async def test_a_seat_is_kept_for_sixty_seconds_after_its_last_socket(server, autojump_clock):
    table = await spades_table(server)
    east = table.users[1]
    room, first, second = (
        await table.watch(table.host),
        await table.watch(east),
        await table.watch(east),
    )
    await first.close()
    assert await room.take() == []
    await second.close()
    gone = {"seat": "east", "reconnectWindowSeconds": 60}
    assert await room.take() == [{"type": "PLAYER_DISCONNECTED", "payload": gone}]
    await trio.sleep(59.9)
    assert await room.take() == []
    await trio.sleep(0.2)
    assert await room.types() == ["STAND_IN_STARTED", "BID_PLACED", "TURN_CHANGED"]


async def test_coming_back_in_time_leaves_the_move_to_the_player(server, autojump_clock):
    table = await spades_table(server)
    room, east = await table.watch(table.host), table.users[1]
    await (await table.watch(east)).close()
    await trio.sleep(59)
    await table.watch(east)
    await trio.sleep(600)
    # The last says that the clock may now be called.
    assert await room.types() == ["PLAYER_DISCONNECTED", "PLAYER_RECONNECTED", "TABLE_UPDATED"]


async def test_a_player_who_never_opened_a_socket_is_not_absent(server, autojump_clock):
    table = await spades_table(server)
    await trio.sleep(600)
    view = await table.state()
    assert (view["currentBidderSeat"], view["table"]["away"]) == ("east", [])


async def test_a_socket_lost_in_the_waiting_room_does_not_stall_the_game(server, autojump_clock):
    table, user = await waiting_table(server), await server.guest()
    await table.do(user, "sit", seat="east")
    await (await table.watch(user)).close()
    await trio.sleep(600)
    for seat in SEATS[2:]:
        await table.do(table.host, "add-bot", seat=seat)
    await trio.sleep(59)
    assert (await table.state())["currentBidderSeat"] == "east"
    await trio.sleep(2)
    assert (await table.state())["currentBidderSeat"] == "north"


async def test_a_table_with_no_human_present_pauses_clock_and_all(server, autojump_clock):
    table = await spades_table(server, humans=1, turnTimeSec=10)
    await (await table.watch(table.host)).close()
    paused_at = await seq_of(table)
    await trio.sleep(1800)
    assert await seq_of(table) == paused_at
    socket = await table.watch(table.host)
    await trio.sleep(9.9)
    assert await socket.take() == []
    await trio.sleep(0.2)
    assert (await socket.types())[:2] == ["TIMED_OUT", "BID_PLACED"]


async def test_a_time_out_makes_one_move(server, autojump_clock):
    table = await spades_table(server, turnTimeSec=30)
    room = await table.watch(table.users[2], batch=True)
    assert (await table.due())[1]["prompt"]["deadline"] == "2027-01-15T08:00:30.000Z"
    await trio.sleep(29.9)
    assert await room.take() == []
    await trio.sleep(0.2)
    updates = await room.take()
    assert types_of(events_of(updates)) == ["TIMED_OUT", "BID_PLACED", "TURN_CHANGED"]
    assert updates[0]["payload"]["prompt"]["deadline"].startswith("2027-01-15T08:01:00.0")


async def test_a_jump_of_the_wall_clock_does_not_move_a_turn_timer(server, autojump_clock):
    table = await spades_table(server, turnTimeSec=30)
    before = await seq_of(table)
    server.clock.offset -= 3000
    await trio.sleep(31)
    assert await seq_of(table) == before + 1


async def test_timers_and_windows_start_afresh_after_an_outage(server, autojump_clock):
    timed, other = await spades_table(server, turnTimeSec=30), await spades_table(server)
    await (await other.watch(other.users[1])).close()
    await trio.sleep(29)
    await server.restart(down_for=600)
    before = await seq_of(timed), await seq_of(other)
    await trio.sleep(29.9)
    assert (await seq_of(timed), await seq_of(other)) == before
    await trio.sleep(29.9)
    assert (await seq_of(timed), await seq_of(other)) == (before[0] + 1, before[1])
    await trio.sleep(0.3)
    assert await seq_of(other) == before[1] + 1


async def test_a_player_who_is_not_back_after_a_crash_is_played_for(server, autojump_clock):
    table = await spades_table(server)
    await table.watch(table.users[1])
    await server.restart()
    room = await table.watch(table.host)
    await trio.sleep(61)
    assert await room.types() == [
        "PLAYER_DISCONNECTED",
        "STAND_IN_STARTED",
        "BID_PLACED",
        "TURN_CHANGED",
    ]


async def test_a_move_over_http_brings_an_absent_player_back(server, autojump_clock):
    table = await spades_table(server, humans=1)
    await (await table.watch(table.host)).close()
    await trio.sleep(100)
    assert len((await table.do(table.host, "bid", bid=3)).json["currentTrick"]) == 3
