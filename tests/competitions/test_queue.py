import pytest
import trio

from realtime.competitions.queue import TABLES_PER_COMMIT
from realtime.competitions.ratings import Rating
from tests.competitions.kit import first_seat_wins, payloads, table_of
from tests.support.tables import befriend


async def ask(user, game="arena", **more):
    return (await user.post("/api/queue", {"gameType": game, **more})).ok()


async def status(user):
    return (await user.get("/api/queue")).ok()


async def ratings(user, game):
    """Everybody's that has one, best first."""
    found = {}
    for player in user.server.core.players.roster:
        shown = (await user.get(f"/api/profile/{player.id}/ratings")).ok()["ratings"]
        found.update((player.id, each["rating"]) for each in shown if each["gameType"] == game)
    return dict(sorted(found.items(), key=lambda item: -item[1]))


async def test_two_people_are_matched_and_rated_through_crashes(server, autojump_clock):
    one, other = await server.guests(2)
    assert (await ask(one))["status"] == "waiting"
    await server.restart()
    socket = await one.connect()
    table_id = (await ask(other))["tableId"]
    assert payloads(await socket.take(), "SEATED")[0]["tableId"] == table_id
    assert (await ask(one))["tableId"] == table_id
    table = table_of(table_id, [one, other])
    winner, loser = (one, other) if (await table.state(one))["mySeat"] == 0 else (other, one)
    await table.play(choose=first_seat_wins)
    await server.restart()
    board = await ratings(one, "arena")
    assert list(board) == [winner.id, loser.id] and board[winner.id] > 1500 > board[loser.id]
    [shown] = (await one.get(f"/api/profile/{winner.id}/ratings")).ok()["ratings"]
    assert [point["rating"] for point in shown["history"]] == [board[winner.id]]
    assert (await status(one))["status"] == "idle"


@pytest.mark.parametrize("came_together", [True, False])
async def test_leaving_is_a_loss_that_spares_only_a_partner_whom_the_queue_chose(
    server, autojump_clock, came_together
):
    one, other, *singles = users = await server.guests(4)
    await befriend(one, other)
    socket = await other.connect()
    assert (await ask(one, "spades", partnerId=other.id))["status"] == "waiting_for_partner"
    assert payloads(await socket.take(), "QUEUE_INVITE")[0]["playerId"] == one.id
    await ask(other, "spades", partnerId=one.id)
    for user in singles:
        await ask(user, "spades")
    table = table_of((await status(one))["tableId"], users)
    leaver, partner, *rivals = users if came_together else users[::-1]
    (await table.do(leaver, "leave")).ok()
    board = await ratings(one, "spades")
    assert board[leaver.id] < 1500 < min(board[rival.id] for rival in rivals)
    assert board.get(partner.id) == (board[leaver.id] if came_together else None)


async def test_people_who_block_each_other_are_offered_bots_and_that_is_not_rated(
    server, autojump_clock
):
    one, other = await server.guests(2)
    (await one.post(f"/api/players/{other.id}/block")).ok()
    socket, _ = await one.connect(), await other.connect()
    await ask(one)
    await ask(other)
    assert (await one.post("/api/queue/bots")).json["code"] == "BOTS_NOT_OFFERED"
    await trio.sleep(33)
    assert payloads(await socket.take(), "QUEUE")[0]["botsOffered"]
    matched = (await one.post("/api/queue/bots")).ok()
    assert matched["rated"] is False
    await table_of(matched["tableId"], [one]).play()
    assert payloads(await socket.take(), "GAME_DECIDED")[0]["rating"] is None
    assert await ratings(one, "arena") == {}
    assert (await other.delete("/api/queue")).ok()["status"] == "idle"


async def test_the_search_widens_with_time(server, autojump_clock):
    strong, weak = await server.guests(2)
    server.core.competitions.queue.ratings.set(strong.id, "arena", Rating(2000, 50, 30))
    await ask(strong)
    await ask(weak)
    await trio.sleep(15)
    assert (await status(weak))["status"] == "waiting"
    await trio.sleep(8)
    assert (await status(weak))["status"] == "matched"


async def test_somebody_who_has_gone_is_dropped_from_the_queue(server, autojump_clock):
    gone, other = await server.guests(2)
    await ask(gone)
    await trio.sleep(33)
    assert (await ask(other))["status"] == "waiting"
    assert (await other.post("/api/queue", {"gameType": "poker"})).json["code"] == "UNKNOWN_GAME"


async def test_a_pair_is_not_seated_once_one_blocks_the_other(server, autojump_clock):
    one, other, *singles = await server.guests(4)
    await ask(one, "spades", partnerId=other.id)
    await ask(other, "spades", partnerId=one.id)
    (await other.post(f"/api/players/{one.id}/block")).ok()
    assert [(await ask(user, "spades"))["status"] for user in singles] == ["waiting"] * 2
    assert (await status(one))["status"] == "waiting_for_partner"
    assert (await status(other))["status"] == "idle"


@pytest.mark.parametrize("have_waited", [False, True])
async def test_a_crowd_is_matched_a_few_tables_to_a_commit(
    server, autojump_clock, monkeypatch, have_waited
):
    users, queue = await server.guests(40), server.core.competitions.queue
    store, tables_written = server.core.runtime.journal.store, []

    def write(changes, write=store.write):
        tables_written.append(sum(kind == "table" for kind, _ in changes.records))
        write(changes)

    monkeypatch.setattr(store, "write", write)
    for number, user in enumerate(users):
        # Each two are just too far apart to be matched at first.
        rating = 1000 * (number // 2) + 110 * (number % 2)
        queue.ratings.set(user.id, "arena", Rating(rating if have_waited else 1500))
        queue.join(user.id, "", "arena", None)
    await trio.sleep(3 if have_waited else 0.5)
    assert {(await status(user))["status"] for user in users} == {"matched"}
    assert 0 < max(tables_written) <= TABLES_PER_COMMIT + 1


@pytest.mark.parametrize("was_restarted", [False, True])
async def test_nobody_is_matched_while_they_are_gone(server, autojump_clock, was_restarted):
    gone, other = await server.guests(2)
    socket = await gone.connect()
    await ask(gone)
    if was_restarted:
        await server.restart(down_for=3600)
    else:
        await trio.sleep(40)
        await socket.close()
    await ask(other)
    await trio.sleep(10)
    assert (await status(other))["status"] == "waiting"
    await gone.connect()
    await trio.sleep(3)
    assert (await status(other))["status"] == "matched"
