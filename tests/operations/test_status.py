"""The figures, as JSON and for Prometheus."""

import math
import os
import time
from random import Random

import pytest
import trio
from prometheus_client.parser import text_string_to_metric_families

from realtime.players.wallets import STARTING_CHIPS
from realtime.runtime.instants import DAY
from realtime.runtime.timing import LONGEST_WINDOW_SECONDS, Timing
from tests.support.inline import Caller
from tests.support.raw import Remote
from tests.support.tables import chip_table, spades_table

STATUS = "/api/admin/status"


async def chips_of(operator):
    return (await operator.get(STATUS)).ok()["chips"]


async def test_it_counts_tables_moves_and_commits(server, operator):
    table = await spades_table(server)
    await table.watch(table.host)
    await table.play(7)
    status = (await operator.get(f"{STATUS}?chips=false")).ok()
    assert [status["counts"][name] for name in ("tables", "players", "online")] == [1, 4, 1]
    assert (status["moves"], status["chips"]) == (7, None)
    assert status["latency"]["sinceStart"]["count"] >= status["commit"]["sinceStart"]["count"] > 7
    assert (await operator.get(f"{STATUS}?window=301")).status == 400


async def test_no_part_hides_the_count_of_another(server):
    parts = server.core._parts
    assert len(server.core.statistics()) == 1 + sum(len(part.statistics()) for part in parts)


@pytest.mark.parametrize("game", ["poker", "arena"])
async def test_every_chip_is_found_at_every_move(start_server, game):
    server = await start_server(admin_token="t", hand_pause_seconds=0)
    operator = Caller(server, {"authorization": "Bearer t"})
    table = await chip_table(server, game, players=3)
    assert (await chips_of(operator))["atTables"] == 300
    (await table.do(table.host, "add-bot")).ok()
    for move in range(60):
        if move == 5:
            (await table.do(table.users[0], "leave")).ok()
        await table.step()
        assert (await chips_of(operator))["unaccounted"] == 0


async def test_chips_that_appear_or_vanish_show(server, operator):
    await chip_table(server, players=1)
    [occupant] = server.core.tables.engine.index.get("T1").game.occupants.values()
    occupant.chips -= 7
    assert (await chips_of(operator))["unaccounted"] == 7
    occupant.chips += 10
    assert (await chips_of(operator))["unaccounted"] == -3


@pytest.mark.logs_errors
async def test_chips_at_a_table_that_is_set_aside_are_not_lost(server, operator):
    await chip_table(server, players=2, id="broken")
    await chip_table(server, players=1, id="sound")
    server.core.runtime.journal.put("table", "broken", b"\xc1")
    await server.core.runtime.journal.committed()
    await server.restart()
    assert await chips_of(operator) == {
        "issued": 5 * STARTING_CHIPS,
        "retired": 0,
        "inWallets": 5 * STARTING_CHIPS - 300,
        "atTables": 100,
        "setAside": 200,
        "rake": 0,
        "unaccounted": 0,
    }
    assert (await operator.get("/api/admin/tables")).ok()["setAside"] == ["broken"]


async def test_prometheus_reads_the_same_figures(server, operator):
    table = await chip_table(server, players=2)
    await table.step()
    for seconds in (0.0004, 0.05, 0.051, 60):
        server.core.runtime.metrics.loop_lag_seconds.observe(seconds)
    status, answer = (await operator.get(STATUS)).ok(), await operator.get("/metrics")
    families = text_string_to_metric_families(answer.body.decode())
    read = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert read["tableside_tables",] == read["tableside_moves_total",] == 1
    assert read["tableside_chips", "at_tables"] == status["chips"]["atTables"] > 0
    assert read["tableside_commit_seconds_count",] == status["commit"]["sinceStart"]["count"]
    bounds = ("0.0005", "0.025", "0.05", "0.1", "2.5", "+Inf")
    assert [read["tableside_loop_lag_seconds_bucket", le] for le in bounds] == [1, 1, 2, 3, 3, 4]
    assert read["tableside_loop_lag_max_seconds",] == 60
    assert read["process_resident_memory_bytes",] > 10**7


async def test_a_real_server_sees_its_sockets_its_files_and_one_pause(live_server):
    async with live_server(admin_token="t" * 16) as live:
        remote = Remote(live.url)
        operator = Caller(remote, {"authorization": f"Bearer {'t' * 16}"})
        wire = await remote.socket(await remote.guest())
        lag = live.core.runtime.metrics.loop_lag_seconds
        worst = lag.since_start().worst
        time.sleep(worst + 0.05)
        status = (await operator.get(STATUS)).ok()
        wire.close()
        before = lag.since_start()
        await trio.sleep(0.3)
        # A sampler would wake many times, and to wait is not to lag.
        assert lag.since_start().count - before.count < 40
    assert status["loopLag"]["recent"]["maxMs"] >= 1000 * worst + 50
    assert (status["sockets"], status["process"]["pid"]) == (1, os.getpid())
    assert status["process"]["dataBytes"] > 4096 and status["process"]["descriptors"] > 5


async def test_a_window_forgets_and_the_total_does_not(autojump_clock):
    timing = Timing()
    timing.observe(0.5)
    for _ in range(2 * LONGEST_WINDOW_SECONDS):
        await trio.sleep(1)
        timing.observe(0.002)
    assert (timing.recent(10).count, timing.recent(LONGEST_WINDOW_SECONDS).count) == (11, 301)
    assert (timing.recent(LONGEST_WINDOW_SECONDS).worst, timing.since_start().worst) == (0.002, 0.5)
    await trio.sleep(7 * DAY)
    assert (timing.recent(10).count, timing.recent(10).quantile(0.99)) == (0, 0)
    assert timing.since_start().count == 601


@pytest.mark.parametrize("seed", range(5))
async def test_a_percentile_is_rounded_up_by_at_most_a_half(seed):
    rng, timing = Random(seed), Timing()
    samples = sorted(10 ** rng.uniform(-4, 0.9) for _ in range(rng.randint(1, 500)))
    for seconds in samples:
        timing.observe(seconds)
    for share in (0.5, 0.99, 1):
        exact = samples[math.ceil(share * len(samples)) - 1]
        assert exact <= timing.since_start().quantile(share) <= 1.5 * exact
