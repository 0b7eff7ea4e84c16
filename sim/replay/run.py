"""One seed: play under faults, heal them, finish every game, and let everything expire."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random

import msgspec
import trio
import trio.testing
from trio._core import _run as scheduler

from realtime.api.native.admin.chips import count_chips
from realtime.config import Config
from realtime.runtime.instants import DAY, HOUR, MINUTE
from sim import invariants
from sim.competing.parties import competing_parties
from sim.crowd.parties import churning_parties
from sim.crowd.stage import Stage
from sim.findings import Findings
from sim.invariants.chips import check_ledger
from sim.invariants.lifetimes import check_counts
from sim.replay.faults import Faults
from sim.replay.host import DOWNTIMES_SECONDS, Host
from sim.replay.network import InlineNetwork
from sim.replay.pair import Pair
from sim.replay.trace import Trace
from sim.scripts import Repertoire, Style

PATIENCE_SECONDS = 10 * MINUTE
FINISH_SECONDS = 6 * HOUR
# With `faults_to_the_end`: about how long the last games take, and when to heal all the same.
LAST_GAMES_SECONDS = 4 * MINUTE
LAST_FAULT_SECONDS = 20 * MINUTE
SAMPLES = 60
# A guest can be kept for an empty table, and that table's history is kept after it.
MONTHS_TO_FORGET = 3
# Stored once, however many come and go.
_PERMANENT_RECORDS = ("ledger", "signing_key", "log")


@dataclass(frozen=True)
class Plan:
    games: Repertoire
    tables: int
    hours: float
    think_seconds: float
    competitions: int = 0
    only_format: str | None = None
    # The faults go on after `hours`, while the last games are played out.
    faults_to_the_end: bool = False
    # Of the seeds, those with two processes on one database.
    pair_share: float = 0.25


@dataclass
class Run:
    seed: int
    trace: Trace
    findings: Findings = field(default_factory=Findings)
    reached: Counter[str] = field(default_factory=Counter)
    # Until the last game ended. The idle months after that are not counted.
    played_seconds: float = 0.0
    # (simulated seconds, moves so far, faults so far)
    samples: list[tuple[float, int, int]] = field(default_factory=list)


def run_seed(plan: Plan, seed: int, on_progress: Callable[[Run], object] = lambda run: None) -> Run:
    clock = trio.testing.MockClock(autojump_threshold=0)
    run = Run(seed, Trace(clock.current_time))
    with seeded_scheduler(seed), logged_errors_into(run.findings):
        try:
            trio.run(lambda: _World(plan, run, on_progress).live(), clock=clock)
        except* Exception as group:
            run.findings.failed(group)
    return run


class _World:
    def __init__(self, plan: Plan, run: Run, on_progress: Callable[[Run], object]) -> None:
        self._plan = plan
        self._run = run
        self._on_progress = on_progress
        self._findings = run.findings
        rng = Random(run.seed)
        faults = Faults.drawn_from(rng)
        config = Config(rate_limits=False, game_files=plan.games.files)
        is_pair = Random(f"pair {run.seed}").random() < plan.pair_share
        self._host = (Pair if is_pair else Host)(config, rng, faults, run.trace)
        self._network = InlineNetwork(self._host, rng, run.trace, self._stop_if_failed)
        self._stage = Stage(
            self._network,
            rng,
            run.findings,
            style=Style.WILD,
            think_seconds=plan.think_seconds,
            patience=PATIENCE_SECONDS,
            time_is_simulated=True,
            # On a mock clock nothing would otherwise coincide, or share a commit.
            beat_seconds=plan.think_seconds / 5,
        )
        run.reached = self._stage.reached
        self._host.on_outage.append(lambda: self._stage.note_outage(max(DOWNTIMES_SECONDS)))
        self._host.on_standstill.append(self._stage.standstills.expect)
        self._host.on_clock_jump.append(self._stage.note_clock_jump)
        self._furthest_jump = 2 * faults.clock_seconds
        self._everything = trio.CancelScope()

    async def live(self) -> None:
        with self._everything:
            async with trio.open_nursery() as nursery:
                for task in (self._host.run, self._network.deliveries.run):
                    nursery.start_soon(task)
                async with trio.open_nursery() as bots:
                    bots.start_soon(self._stage.run)
                    await self._play()
                    bots.cancel_scope.cancel()
                await self._wait_out_every_lifetime()
                nursery.cancel_scope.cancel()
        self._host.store.close()

    def _stop_if_failed(self) -> None:
        if not self._findings.ok:
            self._run.trace.frozen = True
            self._everything.cancel()

    async def _play(self) -> None:
        plan, stage, seconds = self._plan, self._stage, self._plan.hours * HOUR
        stage.begin()
        async with trio.open_nursery() as nursery:
            healing = await nursery.start(self._cause_faults)
            async with trio.open_nursery() as parties:
                parties.start_soon(churning_parties, stage, plan.games, plan.tables)
                parties.start_soon(
                    competing_parties, stage, plan.games, plan.competitions, plan.only_format
                )
                for sample in range(1, SAMPLES + 1):
                    await trio.sleep_until(seconds * sample / SAMPLES)
                    self._sample()
                stage.style, stage.last_round = Style.HASTY, True
                healing.deadline = seconds + LAST_FAULT_SECONDS * plan.faults_to_the_end
                parties.cancel_scope.deadline = healing.deadline + FINISH_SECONDS
            healing.cancel()
        if parties.cancel_scope.cancelled_caught:
            self._findings.violate(invariants.NOT_STUCK, "Some games never ended.")
        self._sample()

    async def _cause_faults(self, task_status: trio.TaskStatus[trio.CancelScope]) -> None:
        """Until the scope that it starts with is cancelled."""
        seconds = self._plan.hours * HOUR + LAST_GAMES_SECONDS * self._plan.faults_to_the_end
        async with trio.open_nursery() as faults:
            faults.start_soon(self._host.crash_now_and_then, seconds)
            faults.start_soon(self._host.jump_now_and_then, seconds)
            task_status.started(faults.cancel_scope)
        self._host.heal()

    def _sample(self) -> None:
        run = self._run
        run.played_seconds = trio.current_time()
        run.samples.append((run.played_seconds, self._findings.moves, run.trace.faults.total()))
        self._on_progress(run)
        self._stop_if_failed()
        if (core := self._host.core) is not None:
            ledger = count_chips(core.players.wallets, core.tables.engine.index)
            check_ledger(self._findings, msgspec.to_builtins(ledger))

    async def _wait_out_every_lifetime(self) -> None:
        await trio.sleep(4 * HOUR + self._furthest_jump)
        # Counted before any probe, since a look-up does the work of a reaper that has not.
        assert self._host.core is not None
        short_lived = ("tables", "links", "invites", "lobbies", "online")
        counts = self._host.core.statistics()
        check_counts(self._findings, counts, dict.fromkeys(short_lived, 0), "hours after play")
        await self._stage.lifetimes.probe()
        for _ in range(MONTHS_TO_FORGET):
            self._host.clock.offset += 31 * DAY
            await trio.sleep(2 * HOUR)
        stored = self._host.store.counts()
        counts = self._host.core.statistics() | {
            f"stored {kind}": stored[kind] for kind in stored if kind not in _PERMANENT_RECORDS
        }
        check_counts(self._findings, counts, dict.fromkeys(counts, 0), "months after play")


@contextmanager
def seeded_scheduler(seed: int) -> Iterator[None]:
    """Trio shuffles the tasks that are ready. These private names make it do so from our seed."""
    names = vars(scheduler)
    before = names["_ALLOW_DETERMINISTIC_SCHEDULING"], names["_r"]
    names["_ALLOW_DETERMINISTIC_SCHEDULING"], names["_r"] = True, Random(seed)
    try:
        yield
    finally:
        names["_ALLOW_DETERMINISTIC_SCHEDULING"], names["_r"] = before


@contextmanager
def logged_errors_into(findings: Findings) -> Iterator[None]:
    """The server contains a fault by logging it."""

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            findings.error(f"The server logged: {self.format(record)}")

    logger, handler = logging.getLogger("realtime"), Handler(logging.ERROR)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
