import logging
from pathlib import Path
from random import Random

import pytest
import trio
import trio.testing

from realtime.games.actions import IllegalAction
from realtime.games.poker import Poker
from realtime.games.spades import Spades
from realtime.runtime.records import CHECKPOINT_SECONDS
from tests.support.inline import InlineServer
from tests.support.tables import TableHandle, at_random, chip_table, spades_table, types_of

HEARTS = Path(__file__).parents[2] / "examples" / "hearts.py"


def fail(*args):
    raise KeyError("the queen of spades")


async def views(table):
    return [await table.state(user) for user in table.users]


@pytest.mark.parametrize("game", ["spades", "poker", "arena"])
@pytest.mark.both_stores
async def test_a_crash_after_any_move_loses_nothing(server, autojump_clock, game):
    table = await (spades_table(server) if game == "spades" else chip_table(server, game, 3))
    for move in range(60):
        await trio.sleep(2.5)
        await table.step(at_random)
        await trio.sleep(2.5)
        before = await views(table)
        await server.restart(clean=move % 9 == 8)
        assert await views(table) == before
    assert before[0]["table"]["hands"] >= 1


@pytest.mark.both_stores
async def test_the_log_is_folded_into_snapshots(server, autojump_clock):
    table = await spades_table(server)
    await table.play(5)
    await server.core.runtime.journal.committed()
    assert server.store.counts()["log"] == 5
    before = await views(table)
    await trio.sleep(2 * CHECKPOINT_SECONDS + 1)
    assert server.store.counts()["log"] == 0
    await server.restart()
    assert await views(table) == before


async def test_nothing_is_sent_or_answered_before_its_commit(server, monkeypatch):
    table = await spades_table(server)
    room, stuck, answers = await table.watch(table.host), trio.Event(), []
    workers = server.core.runtime.workers

    async def slow(function, *args):
        await stuck.wait()
        return function(*args)

    async def ask(call):
        answers.append((await call()).status)

    monkeypatch.setattr(workers, "in_thread", slow)
    async with trio.open_nursery() as nursery:
        for _ in range(2):
            nursery.start_soon(ask, lambda: table.do(table.users[1], "bid", bid=3))
        await trio.testing.wait_all_tasks_blocked()
        nursery.start_soon(ask, lambda: table.host.get(f"{table.path}/state"))
        assert (await room.send("PING"), answers) == ([], [])
        stuck.set()
    assert sorted(answers) == [200, 200, 409]
    assert await room.types() == ["BID_PLACED", "TURN_CHANGED", "PONG"]


@pytest.mark.logs_errors
async def test_a_table_that_raises_goes_back_to_its_last_change(server, monkeypatch):
    table, other = await spades_table(server), await spades_table(server)
    await table.play(7)
    room, before = await table.watch(table.host, batch=True), await views(table)
    user, view = await table.due()
    with monkeypatch.context() as patch:
        # It fails after the card has left the hand.
        patch.setattr("realtime.games.spades.announcements.trick_complete", fail)
        assert (await table.do(user, "play", card=view["validCards"][0])).status == 500
    assert await views(table) == before
    assert await room.types() == ["SNAPSHOT"]
    await table.play()
    await other.play(3)
    assert types_of(room.messages[-1]["payload"]["events"])[-1] == "GAME_OVER"


@pytest.mark.logs_errors
async def test_a_fault_in_a_deposit_moves_no_chips(server, monkeypatch):
    table, user = await chip_table(server), await server.guest()
    with monkeypatch.context() as patch:
        patch.setattr(Poker, "take_payouts", fail)
        assert (await table.deposit(user)).status == 500
    assert (await user.get("/api/wallet")).json == {"balance": 10000, "atTables": 0}
    assert (await table.deposit(user)).json["stack"] == 100


@pytest.mark.logs_errors
async def test_a_table_that_keeps_failing_is_set_aside_alone(server, monkeypatch, autojump_clock):
    table, other = await spades_table(server, humans=2), await spades_table(server)
    with monkeypatch.context() as patch:
        patch.setitem(Spades.bots, "basic", Spades.bots["basic"]._replace(choose=fail))
        await table.do(table.users[1], "act", turn=1, action={"type": "bid", "bid": 2})
        await trio.sleep(200)
    assert (await table.host.get(f"{table.path}/state")).status == 503
    assert await other.step()
    await server.restart()
    assert (await table.due())[1]["bids"]["east"] == 2


@pytest.mark.logs_errors
@pytest.mark.both_stores
async def test_a_damaged_snapshot_does_not_stop_the_start(server):
    table, other = await spades_table(server), await spades_table(server)
    server.core.runtime.journal.put("table", table.id, b"\xc1 not a table")
    await server.core.runtime.journal.committed()
    await server.restart()
    assert (await table.host.get(f"{table.path}/state")).status == 503
    assert await other.step()
    assert server.store.get("table", table.id) == b"\xc1 not a table"


@pytest.mark.logs_errors
async def test_a_game_that_raises_at_start_up_is_set_aside(server, monkeypatch):
    table, other = await spades_table(server), await chip_table(server)
    monkeypatch.setattr(Spades, "outcome", fail)
    await server.restart()
    assert (await table.host.get(f"{table.path}/state")).status == 503
    assert await other.state()


@pytest.mark.logs_errors
async def test_a_game_that_rejects_its_own_legal_action_is_a_fault(server, monkeypatch):
    def reject(*args):
        raise IllegalAction("no")

    table = await spades_table(server)
    with monkeypatch.context() as patch:
        patch.setattr(Spades, "apply", reject)
        await spades_table(server, humans=1)
        assert (await table.do(table.users[1], "bid", bid=3)).status == 500
        await trio.testing.wait_all_tasks_blocked()
    assert await table.step()


@pytest.mark.logs_errors
async def test_a_failing_cash_out_is_not_tried_for_ever(server, monkeypatch, autojump_clock):
    await chip_table(server, players=1)
    monkeypatch.setattr(Poker, "leave", fail)
    await trio.sleep(3601)
    assert server.core.statistics()["tables_set_aside"] == 1


async def test_tables_of_a_missing_game_are_kept(start_server, autojump_clock, caplog):
    server = await start_server(game_files=(HEARTS,))
    host = await server.guest()
    (await host.post("/api/tables", {"tableId": "H", "gameType": "hearts"})).ok()
    table = TableHandle("H", host)
    for seat in ("east", "south", "west"):
        (await table.do(host, "add-bot", seat=seat)).ok()
    await table.play(2, at_random)
    before = (await table.due())[1]
    for _ in range(2):
        await server.restart(game_files=())
        await trio.sleep(7200)
    assert any(r.levelno == logging.WARNING and "hearts" in r.message for r in caplog.records)
    assert (await host.get(f"{table.path}/state")).status == 503
    await server.restart(game_files=(HEARTS,))
    assert await table.state() == before


def transcript(folder, seed):
    async def play():
        async with trio.open_nursery() as nursery:
            server = InlineServer(nursery, folder, seed)
            await server.start()
            table = await spades_table(server, humans=2, turnTimeSec=20)
            sockets = [await table.watch(table.host, views=True), await table.watch(table.users[1])]
            pauses = Random(seed)
            while await table.step():
                await trio.sleep(pauses.choice([0.5, 3, 25]))
            stored = [list(server.store.items(kind)) for kind in ("table", "history", "player")]
            nursery.cancel_scope.cancel()
        return [socket.raw for socket in sockets], stored

    return trio.run(play, clock=trio.testing.MockClock(autojump_threshold=0))


def test_one_seed_gives_the_same_bytes(tmp_path):
    first = transcript(tmp_path / "a", 7)
    assert b"GAME_OVER" in first[0][1][-1]
    assert transcript(tmp_path / "b", 7) == first
    assert transcript(tmp_path / "c", 8) != first


@pytest.mark.logs_errors
async def test_chips_at_a_table_that_is_set_aside_count_against_a_refill(server, monkeypatch):
    table, user = await chip_table(server, maxBuyIn=10_000), await server.guest()
    (await table.deposit(user, 9500)).ok()
    monkeypatch.setattr("realtime.games.poker.Poker.version", 99)
    await server.restart()
    assert (await user.get(f"{table.path}/state")).status == 503
    assert (await user.post("/api/wallet/refill")).status == 409
    server.core.tables.engine.end_set_aside(table.id)
    assert (await user.get("/api/wallet")).ok() == {"balance": 10_000, "atTables": 0}
