"""Time loses no game."""

import logging

import pytest
import trio

from tests.fairness.kit import OPERATOR, TOKEN, chips, exists, hosts_game, standing
from tests.support.tables import TableHandle, at_random, spades_table, waiting_table

HOUR, DAY = 3600, 24 * 3600

DICE = """
from typing import ClassVar
from realtime.games.game import Game
from realtime.games.poker import Poker

class Dice(Game, kw_only=True):
    name: ClassVar[str] = "dice"
    FIELD: list[int] = []
    EXTRA

    def seat_names(self): return range(2)
    def deal(self, rng):
        self.FIELD = [rng.randint(1, 6) for _ in range(2)]
        return []
    def to_act(self): return [0] if self.FIELD else []
    def legal(self, seat): return [{"type": "wait"}] if seat == 0 else []
    def apply(self, seat, action): return []
    def view(self, seat): return {"mine": None if seat is None else self.FIELD[seat]}
    def outcome(self): return None

class Stud(Poker, kw_only=True):
    name: ClassVar[str] = "stud"
    FIELD: int = 1
"""
MIGRATION = """version: ClassVar[int] = 2
    @classmethod
    def migrate(cls, state, version):
        state["cups"] = state.pop("dice")
        return state
"""


def plug_in(folder, field, extra=""):
    path = folder / f"{field}{len(extra)}.py"
    path.write_text(DICE.replace("FIELD", field).replace("EXTRA", extra))
    return (path,)


@pytest.mark.parametrize("make", [waiting_table, spades_table])
async def test_a_table_is_not_idle_while_somebody_is_connected(server, autojump_clock, make):
    table = await make(server)
    link = f"/api/tables/join-link/{await table.link()}"
    await table.watch(table.host)
    await trio.sleep(9 * DAY)
    await server.restart()
    await trio.sleep(HOUR - 10)
    assert (await server.get(link)).status == 200


async def test_a_table_is_not_idle_while_a_turn_runs(server, autojump_clock):
    table = await spades_table(server, humans=1, turnTimeSec=3 * DAY)
    await trio.sleep(3 * DAY + 10)
    assert (await table.state())["phase"] == "playing"


@pytest.mark.parametrize(("humans", "days"), [(2, 7), (1, 1)])
async def test_a_deserted_game_is_kept_for_days(server, autojump_clock, humans, days):
    table = await spades_table(server, humans)
    link = f"/api/tables/join-link/{await table.link()}"
    await trio.sleep(HOUR + 1)
    assert (await server.get(link)).status == 410
    await trio.sleep(days * DAY - HOUR - 10)
    assert await exists(table)
    await trio.sleep(20)
    assert not await exists(table)


async def test_a_deserted_hand_is_kept_for_days_and_then_paid_out(server, autojump_clock):
    table = await hosts_game(server)
    for user in table.users:
        await (await table.watch(user)).close()
    await trio.sleep(7 * DAY - 10)
    assert (await table.state())["table"]["hands"] == 0
    await trio.sleep(2 * HOUR)
    assert [await chips(user) for user in table.users] == [(9999, 0), (10001, 0)]


@pytest.mark.parametrize("trouble", ["crash", "clean stop", "clock jump"])
async def test_down_time_and_clock_jumps_count_against_nothing(server, autojump_clock, trouble):
    tables = [
        await waiting_table(server),
        await spades_table(server, humans=1),
        await spades_table(server, turnTimeSec=30),
        await hosts_game(server),
    ]
    await tables[3].watch(tables[3].host)
    await tables[3].due()
    before = [(await table.state())["seq"] for table in tables]
    if trouble == "clock jump":
        server.clock.offset += 10 * DAY
    else:
        await server.restart(clean=trouble == "clean stop", down_for=10 * DAY)
    await trio.sleep(25)
    assert [(await table.state())["seq"] for table in tables] == before


async def test_a_renamed_field_sets_the_table_aside_until_it_is_migrated(
    start_server, tmp_path, caplog, request
):
    request.applymarker(pytest.mark.logs_errors)
    server = await start_server(game_files=plug_in(tmp_path, "dice"))
    table = TableHandle("D", await server.guest())
    await table.host.post("/api/tables", {"tableId": "D", "gameType": "dice"})
    await table.do(table.host, "add-bot", seat=1)
    await table.step(at_random)
    before = await table.state()
    await server.restart(game_files=plug_in(tmp_path, "cups"))
    assert (await table.host.get(f"{table.path}/state")).status == 503
    assert any(r.levelno == logging.ERROR and "`dice`" in r.getMessage() for r in caplog.records)
    await server.restart(game_files=plug_in(tmp_path, "cups", MIGRATION))
    assert await table.state() == before


@pytest.mark.logs_errors
async def test_the_operator_ends_a_table_that_is_set_aside(start_server, tmp_path, autojump_clock):
    server = await start_server(game_files=plug_in(tmp_path, "dice"), admin_token=TOKEN)
    match = TableHandle("D", await server.guest())
    await match.host.post("/api/tables", {"tableId": "D", "gameType": "dice"})
    await match.do(match.host, "add-bot", seat=1)
    offered = (await server.get("/api/games")).ok()["games"]
    settings = next(game["sampleSettings"] for game in offered if game["name"] == "stud")
    cash, users = TableHandle("S", match.host), await server.guests(2)
    await cash.host.post("/api/tables", {"tableId": "S", "gameType": "stud", "settings": settings})
    for user in users:
        (await cash.deposit(user)).ok()
    await trio.sleep(1)
    await server.restart(game_files=plug_in(tmp_path, "cups"))
    for table in (match, cash):
        (await server.post(f"/api/admin/tables/{table.id}/terminate", headers=OPERATOR)).ok()
    await server.restart()
    assert not await exists(match) and not await exists(cash)
    assert [await chips(user) for user in users] == [(10000, 0)] * 2
    assert await standing(match.host) == (0, 0, ["ended_by_operator"])
    assert (await server.get("/api/admin/status", headers=OPERATOR)).ok()["chips"][
        "unaccounted"
    ] == 0


async def test_a_turn_is_not_lost_to_a_long_freeze(server, mock_clock):
    table = await spades_table(server, turnTimeSec=30)
    mock_clock.jump(300)
    mock_clock.autojump_threshold = 0
    await trio.sleep(29)
    assert (await table.state())["currentBidderSeat"] == "east"
    await trio.sleep(5)
    assert (await table.state())["currentBidderSeat"] == "south"
