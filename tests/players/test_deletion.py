"""A deleted player is named nowhere, costs nobody anything, and holds nothing up."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
import trio
import trio.testing
import zstandard

from realtime.competitions.ratings import Rating
from realtime.runtime.hub import SIGNED_OUT
from realtime.runtime.instants import MINUTE
from tests.competitions.kit import QUICK_ARENA, balance, call, organise, payloads, shove, table_of
from tests.fairness.kit import OPERATOR, TOKEN, act, chips, hosts_game, passively, standing
from tests.fairness.test_format_1 import stored as stored
from tests.players.people import PASSWORD, bearer, form, log_in, register, signed_in, token_of
from tests.support.inline import User
from tests.support.tables import (
    befriend,
    chip_table,
    events_of,
    spades_table,
    waiting_table,
)

NAME, FORMER = "Zebedee", "Former player"
HEARTS = Path(__file__).parents[2] / "examples" / "hearts.py"


@pytest.fixture
async def server(start_server):
    return await start_server(admin_token=TOKEN, rate_limits=False)


async def delete(user, **body):
    (await user.request("DELETE", "/api/auth/me", body)).ok()
    await trio.testing.wait_all_tasks_blocked()


async def unaccounted(server):
    return (await server.get("/api/admin/status", headers=OPERATOR)).ok()["chips"]["unaccounted"]


def unpacked(value):
    """With every packed page and nested record opened, so that a search misses none."""
    if isinstance(value, bytes):
        for unpack in (zstandard.decompress, msgspec.msgpack.decode):
            with suppress(zstandard.ZstdError, ValueError, msgspec.DecodeError):
                return unpacked(unpack(value))
    if isinstance(value, dict):
        value = list(value.items())
    return [unpacked(item) for item in value] if isinstance(value, list | tuple) else value


def kinds_stored_with(server, text):
    rows = [(kind, row) for kind in server.store.counts() for row in server.store.items(kind)]
    rows += [("log", row) for row in server.store.log_rows("moves")]
    return {kind for kind, row in rows if text.lower() in repr(unpacked(row)).lower()}


async def routes_that_say(text, reader, **values):
    """Asks every GET route, with each of the values for the names in its path."""
    found = set()
    for route in reader.server.core.api.routes:
        paths = [route.path] if route.method == "GET" else []
        for name in re.findall(r"<(\w+)>", route.path):
            paths = [p.replace(f"<{name}>", v) for p in paths for v in values.get(name, ())]
        headers = OPERATOR if route.path.startswith("/api/admin") else {}
        for path in paths:
            answer = await reader.get(f"{path}?gameType=arena&username={text[:3]}", headers=headers)
            assert answer.status < 500, (path, answer)
            if text.lower().encode() in answer.body.lower():
                found.add(route.path)
    return found


async def rated_game(one, other):
    for user in (one, other):
        status = (await user.post("/api/queue", {"gameType": "arena"})).ok()
    return table_of(status["tableId"], [one, other])


async def test_no_answer_and_no_record_names_a_deleted_player(server, autojump_clock):
    zeb, friend = await register(server, NAME), await server.guest("Fay")
    await befriend(zeb, friend)
    bot = (await zeb.post("/api/auth/keys", {"name": f"{NAME} junior"})).ok()
    server.core.players.resets.issue(server.core.players.find(zeb.id))
    cash = await chip_table(server)
    cash.users = [zeb, friend]
    for user in cash.users:
        body = {"amount": 100}
        (await user.post(f"{cash.path}/buy-in", body, headers={"idempotency-key": "k"})).ok()
    await cash.play(choose=passively, moves=8)
    socket = await cash.watch(zeb, batch=True)
    since = (await cash.state(friend))["seq"]
    await socket.send("CHAT", tableId=cash.id, text="Good evening")
    bots_table = await chip_table(server, id="T2")
    (await bots_table.deposit(bearer(server, bot["key"]))).ok()
    rated = await rated_game(zeb, friend)
    await rated.play()
    hosted = await waiting_table(server, zeb)
    (await hosted.do(zeb, "invite", playerId=friend.id)).ok()
    events = [
        await organise(server, "freezeout", "poker"),
        await organise(server, "league", "arena", settings=QUICK_ARENA),
    ]
    for event in events:
        for user in (zeb, friend):
            (await event.do("enter", user, token=event.token)).ok()
    (await events[0].do("start")).ok()
    tournament = (await events[0].view())["tables"][0]["tableId"]
    league_table = (await events[1].do("play", zeb)).ok()["tableId"]
    (await events[1].do("play", friend, tableId=league_table)).ok()
    await table_of(league_table, [zeb, friend]).play()
    values = {
        "table_id": [cash.id, bots_table.id, rated.id, hosted.id, tournament, league_table],
        "number": ["1", "1.phh"],
        "competition_id": [event.id for event in events],
        "player_id": [zeb.id, friend.id, bot["playerId"]],
    }

    async def replayed():
        socket = await friend.connect()
        return events_of(await socket.send("JOIN", tableId=cash.id, batch=True, since=since))

    assert len(await routes_that_say(NAME, friend, **values)) >= 14
    assert NAME in repr(await replayed())
    assert kinds_stored_with(server, NAME) == {"player"}

    await delete(zeb, password=PASSWORD)

    assert socket.close_code == SIGNED_OUT
    missed = await replayed()
    assert missed and NAME not in repr(missed) and "Good evening" not in repr(missed)
    for _ in range(2):
        assert await routes_that_say(NAME, friend, **values) == set()
        assert kinds_stored_with(server, NAME) == set()
        shared = {"table", "history", "competition", "past_competition", "log", "last_rating"}
        # A reset link holds only the id, and is gone within the hour.
        assert kinds_stored_with(server, zeb.id) - shared == {"password_reset"}
        assert await unaccounted(server) == 0
        await server.restart()
    ledger = (await friend.get(f"{cash.path}/ledger")).ok()
    assert sorted(row["username"] for row in ledger["rows"]) == ["Fay", FORMER]
    assert sum(row["net"] for row in ledger["rows"]) == -ledger["rake"]
    assert not await signed_in(zeb) and not await signed_in(bearer(server, bot["key"]))
    assert (await log_in(server, NAME)).status == 401
    assert (await register(server, NAME)).id != zeb.id


async def test_an_account_gives_its_password_unless_it_has_just_signed_in(server, autojump_clock):
    async def refusal(caller, **body):
        return (await caller.request("DELETE", "/api/auth/me", body)).json.get("code")

    guest = await server.guest()
    ann = await register(guest, "Ann")
    bot = bearer(server, (await ann.post("/api/auth/keys", {"name": "Robo"})).ok()["key"])
    assert await refusal(bot, password=PASSWORD) == "NOT_FOR_BOTS"
    assert await refusal(guest) == "PASSWORD_NEEDED"
    assert await refusal(ann, password="wrong") == "WRONG_PASSWORD"
    await trio.sleep(5 * MINUTE)
    assert await refusal(ann) == await refusal(bearer(server, await token_of(ann)))
    assert await refusal(ann) == "PASSWORD_NEEDED"
    await delete(User(server, (await log_in(server, "Ann")).ok()))
    assert await refusal(ann) == "UNAUTHORIZED"


async def test_a_guests_waiting_sign_up_goes_too(server, autojump_clock):
    guest = await server.guest()
    signups = server.core.players.registration.signups
    account = server.core.players.find((await register(server, "Ann")).id).account
    token = signups.put(guest.id, NAME, msgspec.structs.replace(account, email=form(NAME)["email"]))
    await delete(guest)
    assert kinds_stored_with(server, NAME) == set()
    assert (
        "error" in (await server.get(f"/api/auth/verify-email?token={token}")).headers["Location"]
    )


@pytest.mark.parametrize("leaver", [0, 1], ids=["host", "rival"])
async def test_chips_in_the_pot_stay_there(server, leaver, autojump_clock):
    table = await hosts_game(server)
    await table.step(lambda view, rng: {"type": "raise", "amount": 60})
    await table.step(call)
    gone, stays = table.users[leaver], table.users[1 - leaver]
    await delete(gone)
    table.users.remove(gone)
    await table.step(shove)
    await trio.sleep(1)
    assert await chips(stays) == (9800, 260)
    assert await unaccounted(server) == 0
    (await table.do(stays, "terminate")).ok()
    assert await chips(stays) == (10_060, 0)


async def test_a_host_who_is_all_in_sees_the_hand_played_out(server, autojump_clock):
    table = await hosts_game(server, rivals=2)
    while (await table.due())[0] is not table.host:
        await table.step(call)
    await act(table, table.host, "raise", amount=200)
    await delete(table.users.pop(0))
    while (await table.state(table.users[0]))["table"]["hands"] == 0:
        assert await table.step(call)
    ledger = (await table.users[0].get(f"{table.path}/ledger")).ok()
    assert max(row["net"] for row in ledger["rows"]) >= 100
    assert sum(row["net"] for row in ledger["rows"]) == await unaccounted(server) == 0


async def test_a_table_for_chips_that_nobody_can_inherit_ends(server, autojump_clock):
    table = await chip_table(server)
    await delete(table.host)
    assert server.core.statistics()["tables"] == 0


async def test_a_match_goes_on_under_a_new_host_even_from_a_pause(server, autojump_clock):
    table = await spades_table(server, humans=2)
    (await table.do(table.host, "pause")).ok()
    await delete(table.users.pop(0))
    [heir] = table.users
    (await table.do(heir, "resume")).ok()
    assert await table.step()


@pytest.mark.parametrize(("game", "seats"), [("arena", 2), ("hearts", 4)])
async def test_a_rated_game_counts_as_if_they_had_left(server, game, seats, autojump_clock):
    await server.restart(game_files=(HEARTS,))
    changes = []
    for goes_by in ("leaving", "deletion"):
        quitter, *others, stays = users = await server.guests(seats)
        server.core.competitions.queue.ratings.set(quitter.id, game, Rating(1560, 60, 30))
        socket = await stays.connect()
        for user in users:
            status = (await user.post("/api/queue", {"gameType": game})).ok()
        table = table_of(status["tableId"], users)
        await (delete(quitter) if goes_by == "deletion" else table.do(quitter, "leave"))
        for other in others:
            (await table.do(other, "leave")).ok()
        [decided] = payloads(await socket.take(), "GAME_DECIDED")
        assert decided["result"] == "won" and await standing(stays) == (1, 0, [])
        changes.append(decided["change"])
    assert changes[0] == changes[1] > 0


async def test_a_tournament_never_waits_for_them_and_keeps_their_buy_in(server, autojump_clock):
    event = await organise(
        server, "freezeout", "poker", 4, start=True, buyIn=100, settings={"maxPlayers": 2}
    )
    gone = [table.users[0] for table in await event.tables()]
    for user in gone:
        event.users.remove(user)
        await delete(user)
    index = server.core.tables.engine.index

    def is_finished(view):
        due = [table.occupant(seat).id for table in index.by_id.values() for seat in table.prompts]
        assert not {user.id for user in gone} & set(due)
        return view["status"] == "finished"

    # This moves everybody to a new table.
    for table_id in list(index.by_id):
        (await server.post(f"/api/admin/tables/{table_id}/terminate", headers=OPERATOR)).ok()
    view = await event.play_until(is_finished, shove)
    assert [row["username"] for row in view["standings"]].count(FORMER) == 2
    assert sum(row["prize"] for row in view["standings"]) == 400
    assert await unaccounted(server) == 0


async def test_a_round_robin_goes_on_without_an_entrant_or_its_organiser(server, autojump_clock):
    event = await organise(server, "round-robin", "arena", 4, start=True, settings=QUICK_ARENA)
    (await event.do("pause")).ok()
    gone = event.users.pop()
    await delete(gone)
    await delete(event.organiser)
    event.organiser = event.users[0]
    assert (await event.view())["status"] == "running"
    view = await event.play_until()
    [row] = [row for row in view["standings"] if row["playerId"] == gone.id]
    assert (row["username"], row["lost"], row["out"]) == (FORMER, 1, True)


async def test_buy_ins_come_back_from_a_competition_that_nobody_can_start(server, autojump_clock):
    event = await organise(server, "freezeout", "poker", 2, buyIn=100)
    await delete(event.users[0])
    assert (await event.view())["entrants"] == 1
    await delete(event.organiser)
    assert await balance(event.users[1]) == 10_000
    assert await unaccounted(server) == 0


async def test_a_crash_leaves_all_of_a_deletion_or_none(server, autojump_clock):
    table = await hosts_game(server)
    gone, stays = table.users
    await befriend(gone, stays)
    before, batches, write = await chips(stays), [], server.store.write

    def note(changes):
        batches.append(set(changes.records))
        write(changes)

    server.store.write = note
    await delete(gone)
    assert {kind for kind, _ in batches[0]} >= {"player", "wallet", "ledger", "friend", "table"}
    assert not [key for batch in batches[1:] for _, key in batch if gone.id in key]

    # The process dies with a second deletion made in memory, and not yet committed.
    players, after = server.core.players, await chips(stays)
    assert after != before
    server.store.write = lambda changes: None
    players.remove(players.find(stays.id))
    await server.restart()
    assert (await signed_in(gone), await chips(stays)) == (False, after)
    assert await unaccounted(server) == 0


async def test_a_table_that_was_set_aside_lets_them_go_when_it_opens(server, autojump_clock):
    await server.restart(game_files=(HEARTS,))
    host, other = await server.guests(2)
    made = (await host.post("/api/games/hearts/tables", {})).ok()
    table = table_of(made["tableId"], [other])
    (await table.do(other, "sit", seat="east")).ok()
    await server.restart(game_files=())
    await delete(host)
    await server.restart(game_files=(HEARTS,))
    assert (await table.state())["isHost"]
    assert kinds_stored_with(server, host.id) <= {"table"}


async def test_players_of_format_1_can_export_and_go(stored):
    server, seen, tables = stored
    await server.start(rate_limits=False)
    for name, table in tables.items():
        gone, *others = table.users
        exported = (await gone.get("/api/auth/me/export")).ok()
        numbers = [each["hand"]["number"] for each in exported["hands"]]
        assert numbers == seen["tables"][name][0]["hands"]
        assert kinds_stored_with(server, f"'{gone.name}'") == {"player"}
        await delete(gone)
        assert kinds_stored_with(server, f"'{gone.name}'") == set()
        for reader in others[:1]:
            values = {"table_id": [table.id], "number": ["1", "1.phh"]}
            assert await routes_that_say(f'"{gone.name}"', reader, **values) == set()
    assert await unaccounted(server) == 0


async def test_a_ban_outlasts_the_account(server):
    zeb = await register(server, NAME)
    (await server.post(f"/api/admin/players/{zeb.id}/ban", {}, headers=OPERATOR)).ok()
    assert (await zeb.get("/api/auth/me/export")).ok()["community"]["ban"]
    await delete(zeb)
    await server.restart()
    assert kinds_stored_with(server, NAME) == set()
    assert (await server.post("/api/auth/register", form(NAME))).json["code"] == "BANNED"
