import pytest
import trio

from realtime.competitions.rules.freezeout import Freezeout
from tests.competitions.kit import (
    OPERATOR,
    balance,
    call,
    organise,
    payloads,
    shove,
    shove_at_times,
)

SMALL = {"maxPlayers": 3}
LEVEL = {"minutes": 1, "smallBlind": 10, "bigBlind": 20}


@pytest.fixture
async def server(start_server):
    return await start_server(admin_token=OPERATOR["authorization"].split()[1], rate_limits=False)


async def chip_count(server):
    return (await server.get("/api/admin/status", headers=OPERATOR)).ok()["chips"]


async def test_it_is_played_to_a_winner_through_crashes_and_pays_out_its_buy_ins(
    server, autojump_clock
):
    event = await organise(server, "freezeout", "poker", 8, buyIn=100, settings=SMALL, start=True)
    assert sorted(table["players"] for table in (await event.view())["tables"]) == [2, 3, 3]
    assert (await event.users[0].get("/api/wallet")).ok() == {"balance": 9900, "atTables": 100}
    for left in (6, 4, 2):
        await event.play_until(lambda v, n=left: v["freezeout"]["remaining"] <= n, shove_at_times)
        await server.restart()
        assert sum(row["chips"] for row in (await event.rows()).values()) == 80_000
        assert (await chip_count(server))["unaccounted"] == 0
    await event.play_until(choose=shove)
    await server.restart()
    view, rows = await event.view(), await event.rows()
    assert (view["status"], view["tables"]) == ("finished", [])
    assert (view["standings"][0]["chips"], view["standings"][0]["prize"]) == (80_000, 437)
    assert sum(row["prize"] for row in rows.values()) == 800
    for user in event.users:
        assert await balance(user) == 9900 + rows[user.id]["prize"]
    assert server.core.statistics()["tables"] == server.core.statistics()["competitions"] == 0


async def test_players_are_told_where_to_go_and_how_they_did(server, autojump_clock):
    event = await organise(server, "freezeout", "poker", 4, settings=SMALL)
    sockets = [await user.connect() for user in event.users]
    screen = await event.organiser.connect()
    await screen.send("FOLLOW_COMPETITION", competitionId=event.id)
    await event.do("start")
    await event.play_until(choose=shove_at_times)
    await trio.sleep(2)
    heard, rows = [await socket.take() for socket in sockets], await event.rows()
    assert {seated["reason"] for each in heard for seated in payloads(each, "SEATED")} == {
        "start",
        "table_broken",
    }
    for user, messages in zip(event.users, heard, strict=True):
        assert payloads(messages, "PLACED")[-1]["place"] == rows[user.id]["place"]
    assert payloads(await screen.take(), "COMPETITION")[-1]["competition"]["status"] == "finished"


async def test_people_who_never_come_are_blinded_off(server, autojump_clock):
    event = await organise(server, "freezeout", "poker", 3, durationMinutes=2, start=True)
    await trio.sleep(600)
    assert (await event.view())["status"] == "finished"


async def test_somebody_who_sits_out_is_dealt_in_and_holds_nobody_up(server, autojump_clock):
    event = await organise(server, "freezeout", "poker", 2, start=True)
    [table], (idler, other) = await event.tables(), event.users
    (await table.do(idler, "sit-out")).ok()
    table.users = [other]
    for _ in range(5):
        await trio.sleep(2.1)
        await table.play(choose=shove)
    assert (await table.state(other))["table"]["hands"] >= 4
    assert (await event.rows())[idler.id]["chips"] < 10_000
    (await table.do(idler, "sit-in")).ok()
    table.users = [idler]
    await trio.sleep(2.1)
    if not await table.due():
        table.users = [other]
        await table.step(call)
    assert "prompt" in await table.state(idler)


async def test_nobody_at_its_tables_can_leave_kick_end_or_bring_chips(server, autojump_clock):
    event = await organise(server, "freezeout", "poker", 2, start=True)
    [table], (one, other) = await event.tables(), event.users
    for user in (one, event.organiser):
        for action in ("terminate", "pause", "add-bot", "join-link"):
            assert (await table.do(user, action)).status == 403
        assert (await table.do(user, "kick", playerId=other.id)).status == 403
        assert (await table.do(user, "buy-in", amount=100)).status == 409
    assert (await table.do(one, "leave")).json["code"] == "IN_TOURNAMENT"
    assert (await event.do("withdraw", one)).json["code"] == "IN_PLAY"
    assert len((await one.get("/api/player/tables")).ok()["tables"]) == 1
    assert (await server.get("/api/admin/tables", headers=OPERATOR)).ok()["total"] == 1


async def test_levels_breaks_and_pauses_follow_a_clock_that_stops_with_the_server(
    server, autojump_clock
):
    levels = [LEVEL, {"minutes": 1, "isBreak": True}, LEVEL | {"bigBlind": 50, "ante": 5}]
    event = await organise(server, "freezeout", "poker", 2, levels=levels, start=True)
    [table] = await event.tables()
    await trio.sleep(30)
    await server.restart(clean=True, down_for=3600)
    assert (await event.view())["freezeout"]["secondsLeft"] == pytest.approx(30, abs=1)
    await trio.sleep(31)
    await table.play(choose=call)
    await trio.sleep(3)
    await table.play(choose=call)
    hands = (await table.state())["handNumber"]
    (await event.do("pause")).ok()
    await trio.sleep(500)
    (await event.do("resume")).ok()
    await trio.sleep(50)
    assert (await table.state())["handNumber"] == hands
    assert (await event.do("levels", levels=[LEVEL])).json["code"] == "LEVEL_BEGUN"
    (await event.do("levels", levels=[*levels[:2], LEVEL | {"bigBlind": 80}])).ok()
    await trio.sleep(9)
    view = await table.state()
    assert (view["handNumber"], view["settings"]["bigBlind"]) == (hands + 1, 80)


async def test_a_late_entrant_gets_a_seat_until_entry_closes(server, autojump_clock):
    options = {"lateEntryMinutes": 1, "settings": SMALL}
    event = await organise(server, "freezeout", "poker", 3, start=True, **options)
    late, too_late = await server.guests(2)
    event.users.append(late)
    assert (await event.do("enter", late)).ok()["myTableId"]
    await event.play_until(lambda view: [t["players"] for t in view["tables"]] == [2, 2], call)
    await trio.sleep(60)
    assert (await event.do("enter", too_late)).json["code"] == "ENTRY_CLOSED"


async def test_an_organiser_cannot_hold_or_undo_play_for_a_buy_in(server, autojump_clock):
    event = await organise(server, "freezeout", "poker", 3, buyIn=9500)
    first = event.users[0]
    assert (await first.post("/api/wallet/refill")).status == 409
    assert (await event.do("add-bot")).json["code"] == "NO_BOTS"
    (await event.do("enter", first)).ok()
    (await event.do("withdraw", first)).ok()
    assert await balance(first) == 10_000
    (await event.do("start")).ok()
    assert (await event.do("cancel")).json["code"] == "BUY_IN_AT_STAKE"
    assert (await event.do("levels", levels=[LEVEL])).json["code"] == "BUY_IN_AT_STAKE"
    (await event.do("pause")).ok()
    await trio.sleep(30 * 60 + 1)
    assert (await event.view())["status"] == "running"
    assert (await event.do("pause")).json["code"] == "NO_MORE_PAUSES"
    cancel = f"/api/admin/competitions/{event.id}/cancel"
    (await server.post(cancel, headers=OPERATOR)).ok()
    assert (await server.post(cancel, headers=OPERATOR)).status == 409
    assert [await balance(user) for user in event.users] == [10_000] * 3
    assert (await chip_count(server))["unaccounted"] == 0


async def test_if_the_operator_ends_a_table_its_hand_is_void_and_play_goes_on(
    server, autojump_clock
):
    event = await organise(server, "freezeout", "poker", 3, start=True)
    [table] = await event.tables()
    await trio.sleep(3)
    await table.step(shove)
    (await server.post(f"/api/admin/tables/{table.id}/terminate", headers=OPERATOR)).ok()
    [new] = await event.tables()
    assert new.id != table.id
    assert [place["stack"] for place in (await new.state())["places"] if place] == [10_000] * 3


async def test_a_crash_in_the_middle_of_a_large_start_seats_everybody_once(server, autojump_clock):
    event = await organise(server, "freezeout", "poker", settings={"maxPlayers": 2})
    (await event.do("add-bot", count=60)).ok()
    assert len((await event.do("start")).ok()["tables"]) < 30
    await server.restart()
    await trio.sleep(1)
    tables = server.core.tables.engine.index.by_id.values()
    assert sorted(id for table in tables for id in table.seat_ids()) == sorted(await event.rows())


@pytest.mark.logs_errors
async def test_a_fault_in_the_rules_changes_nothing(server, autojump_clock, monkeypatch):
    event = await organise(server, "freezeout", "poker", 2, buyIn=10)
    with monkeypatch.context() as broken:
        broken.setattr(Freezeout, "_entered", lambda *_: 1 / 0)
        late = await server.guest()
        assert (await event.do("enter", late)).json["code"] == "COMPETITION_FAULT"
    assert (await balance(late), (await event.do("start")).ok()["entrants"]) == (10_000, 2)


async def test_nobody_enters_late_straight_into_the_prizes(server, autojump_clock):
    options = {"buyIn": 100, "lateEntryMinutes": 1440, "levels": [LEVEL | {"bigBlind": 3000}]}
    event = await organise(server, "freezeout", "poker", 8, start=True, **options)
    view = await event.play_until(lambda view: view["freezeout"]["remaining"] <= 4, call)
    assert (view["status"], view["entryOpen"]) == ("running", False)
    assert (await event.do("enter", await server.guest())).json["code"] == "ENTRY_CLOSED"
