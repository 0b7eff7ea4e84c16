"""Round-robins and leagues, and what all formats do before play."""

import pytest
import trio

from realtime.runtime.instants import DAY, iso
from tests.competitions.kit import QUICK_ARENA, balance, first_seat_wins, organise, table_of


async def test_a_round_robin_of_arena_ends_with_everybody_having_met(server, autojump_clock):
    event = await organise(server, "round-robin", "arena", 2, settings=QUICK_ARENA)
    await event.do("add-bot")
    await event.do("start")
    await event.play_until(lambda view: view["roundRobin"]["round"] == 2)
    await server.restart()
    view = await event.play_until()
    assert [row["played"] for row in view["standings"]] == [2, 2, 2]
    assert sum(row["points"] for row in view["standings"]) == 3 + 3
    assert await balance(event.users[0]) == 10_000
    mine = (await event.users[0].get("/api/competitions?mine=true")).ok()["competitions"]
    assert [each["status"] for each in mine] == ["finished"]


async def test_a_fixed_pair_sits_together_and_an_odd_entrant_gets_a_bot(server, autojump_clock):
    event = await organise(server, "round-robin", "spades", 3, settings={"maxHands": 1})
    one, other, odd = event.users
    await event.do("enter", one, partnerId=other.id)
    await event.do("enter", other, partnerId=one.id)
    await event.do("start")
    [table] = await event.tables()
    seats = {(await table.state(user))["mySeat"] for user in (one, other)}
    assert seats in ({"north", "south"}, {"east", "west"})
    await event.play_until()
    rows = await event.rows()
    assert rows[odd.id]["partnerId"] == "bot:0"
    assert rows[one.id]["place"] == rows[other.id]["place"] != rows[odd.id]["place"]


@pytest.mark.parametrize("is_connected", [False, True])
async def test_somebody_who_does_not_play_forfeits(server, autojump_clock, is_connected):
    event = await organise(server, "round-robin", "arena", 2, absenceSec=20, start=True)
    [table], (present, absent) = await event.tables(), event.users
    await table.watch(present)
    if is_connected:
        await table.watch(absent)
    while (await event.view())["status"] != "finished":
        if prompt := (await present.get(f"{table.path}/state")).json.get("prompt"):
            await table.do(present, "act", turn=prompt["turn"], action=prompt["legal"][0])
        await trio.sleep(1)
    rows = await event.rows()
    assert (rows[present.id]["won"], rows[absent.id]["lost"]) == (1, 1)
    profile = (await absent.get(f"/api/profile/{absent.id}")).ok()
    assert [game["reason"] for game in profile["recentGames"]] == ["left"]


async def test_if_nobody_turns_up_nobody_wins(server, autojump_clock):
    event = await organise(server, "round-robin", "spades", 4, partners="changing", start=True)
    await trio.sleep(3 * 131)
    view = await event.view()
    assert view["status"] == "finished"
    assert [(row["points"], row["lost"]) for row in view["standings"]] == [(0, 3)] * 4


async def test_a_league_keeps_standings_by_month_and_overall(server, autojump_clock):
    event = await organise(server, "league", "arena", 2, settings=QUICK_ARENA)
    stranger, months = await server.guest(), []
    for first, second in (event.users, event.users[::-1]):
        table_id = (await event.do("play", first)).ok()["tableId"]
        assert (await event.do("play", first)).ok()["tableId"] == table_id
        assert (await event.do("play", stranger, tableId=table_id)).status == 403
        assert (await stranger.post(f"/api/tables/{table_id}/sit", {"seat": 1})).status == 409
        (await event.do("play", second, tableId=table_id)).ok()
        assert (await event.do("finish")).json["code"] == "IN_PLAY"
        await table_of(table_id, event.users).play(choose=first_seat_wins)
        months.append((iso(server.clock.now())[:7], first.id))
        for _ in range(2):
            server.clock.offset += 16 * DAY
            for user in (*event.users, event.organiser, stranger):
                await event.view(user)
    await server.restart()
    assert [(row["place"], row["points"]) for row in (await event.rows()).values()] == [(1, 1)] * 2
    for month, winner in months:
        best = (await event.view(query=f"?month={month}"))["standings"][0]
        assert (best["playerId"], best["points"], best["played"]) == (winner, 1, 1)
    assert (await event.do("finish")).ok()["status"] == "finished"


async def test_a_league_table_takes_bots_only_with_members_on_two_sides(server, autojump_clock):
    event = await organise(server, "league", "spades", 2)
    one, other = event.users
    assert (await event.do("play", one, bots=True)).json["code"] == "NO_OPPONENT"
    table_id = (await event.do("play", one, seat="north")).ok()["tableId"]
    (await event.do("play", other, tableId=table_id, seat="east", bots=True)).ok()
    (await event.do("withdraw", other)).ok()
    rows = await event.rows()
    assert (rows[one.id]["won"], rows[other.id]["lost"], rows[other.id]["out"]) == (1, 1, True)


async def test_a_private_competition_takes_its_link_and_is_not_listed(server, autojump_clock):
    event = await organise(server, "league", "spades", visibility="private")
    guest = await server.guest("=1+1")
    assert (await guest.get("/api/competitions")).ok() == {"competitions": []}
    assert (await event.do("enter", guest, token=event.id)).status == 403
    assert (await event.do("cancel", guest)).status == 403
    (await event.do("enter", guest, token=f" {event.token.upper()} ")).ok()
    lines = (await guest.get(f"{event.path}/standings.csv")).body.decode("utf-8-sig").split()
    assert lines[1] == f"1,{guest.id},'=1+1,0.0,0,0,0,0"


@pytest.mark.parametrize(("people", "status"), [(1, "cancelled"), (2, "running")])
async def test_it_starts_at_its_time_or_is_cancelled(server, autojump_clock, people, status):
    starts_at = iso(server.clock.now() + 100)
    event = await organise(server, "freezeout", "poker", people, buyIn=5, startsAt=starts_at)
    await server.restart(down_for=50)
    await trio.sleep(51)
    assert (await event.view())["status"] == status
    assert await balance(event.users[0]) == (9995 if status == "running" else 10_000)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"format": "cup"}, "format"),
        ({"gameType": "chess"}, "gameType must be"),
        ({"gameType": "spades"}, "is poker"),
        ({"format": "league"}, "outcome"),
        ({"rounds": 3}, "has no rounds"),
        ({"maxEntrants": 1001}, "2 to 1,000"),
        ({"startsAt": "2001-01-01T00:00:00Z"}, "next 30 days"),
        ({"settings": {"maxPlayers": 10}}, "maxPlayers"),
        ({"settings": {"turnTimeSec": 301}}, "at most 300"),
        ({"levels": [{"minutes": 1, "isBreak": True}]}, "break"),
        ({"levels": [{"minutes": 1, "smallBlind": 2, "bigBlind": 2}]}, "level 1"),
        ({"format": "round-robin", "gameType": "arena", "partners": "fixed"}, "no partners"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(server, autojump_clock, body, words):
    user, good = await server.guest(), {"format": "freezeout", "gameType": " Poker "}
    answer = await user.post("/api/competitions", good | body)
    assert answer.status == 400 and words in answer.json["error"]


async def test_one_address_gets_only_its_share(server, autojump_clock):
    greedy, other = await server.guest(address="192.0.2.1"), await server.guest(address="192.0.2.2")
    body = {"format": "freezeout", "gameType": "poker"}
    answers = [await greedy.post("/api/competitions", body) for _ in range(21)]
    assert [answer.status for answer in answers] == [201] * 20 + [429]
    paths = [f"/api/competitions/{answer.json['competitionId']}/add-bot" for answer in answers[:3]]
    assert [(await greedy.post(path, {"count": 1000})).status for path in paths] == [200, 200, 429]
    assert (await other.post("/api/competitions", body)).status == 201


async def test_withdrawing_from_a_league_unplayed_makes_room(server, autojump_clock):
    event = await organise(server, "league", "arena", 2, maxEntrants=2)
    (await event.do("play", event.users[0])).ok()
    for user in event.users:
        (await event.do("withdraw", user)).ok()
    assert await event.rows() == {}
    (await event.do("enter", await server.guest())).ok()


async def test_withdrawing_from_a_league_hides_no_loss_and_beats_no_block(server, autojump_clock):
    event = await organise(server, "league", "arena", 3, settings={"maxPlayers": 3, **QUICK_ARENA})
    leaver, *others = event.users
    table_id = (await event.do("play", leaver)).ok()["tableId"]
    for user in others:
        (await event.do("play", user, tableId=table_id)).ok()
    (await event.do("withdraw", leaver)).ok()
    await table_of(table_id, others).play()
    assert (await event.rows())[leaver.id]["lost"] == 1
    (await event.organiser.post(f"/api/players/{leaver.id}/block")).ok()
    assert (await event.do("enter", leaver)).status == 403


async def test_a_round_robin_plays_on_where_only_bots_are_left(server, autojump_clock):
    settings = {"maxPlayers": 3, **QUICK_ARENA}
    event = await organise(server, "round-robin", "arena", 1, settings=settings, rounds=2)
    await event.do("add-bot", count=5)
    await event.do("start")
    [table] = await event.tables()
    (await table.do(event.users[0], "leave")).ok()
    await trio.sleep(600)
    view = await event.view()
    assert view["status"] == "finished"
    assert [row["played"] for row in view["standings"]] == [2] * 6


async def test_a_bot_that_takes_over_a_seat_has_no_entrants_id(server, autojump_clock):
    event = await organise(server, "round-robin", "arena", 2, settings={"maxPlayers": 8})
    await event.do("add-bot", count=6)
    await event.do("start")
    [table] = await event.tables()
    for user in event.users:
        (await table.do(user, "leave")).ok()
    assert len(set(server.core.tables.engine.index.by_id[table.id].seat_ids())) == 8
