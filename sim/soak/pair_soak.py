"""A soak of two servers on PostgreSQL, through a number of faults."""

import itertools
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple, NoReturn

import trio

from realtime.runtime.refusal import OperatorError
from sim import invariants
from sim.crowd.parties import punctual_party
from sim.crowd.stage import Stage
from sim.options import Shared
from sim.pair import faults
from sim.pair.database import ReplicatedDatabase
from sim.pair.servers import Pair, open_pair
from sim.running import Trial, run_trial
from sim.soak.soaking import PATIENCE_SECONDS, Soak
from sim.target import note_problems, server_arguments

# Between two faults, and after the last.
PLAY_SECONDS = (0.5, 1.5)
SILENCE_BEFORE_RESET_SECONDS = 1.0
# Some outlast a short turn.
HICCUP_SECONDS = (4.0, 9.0)


class _Kind(NamedTuple):
    # In each round of faults. Those that outlast the lease are rarer, since they take so long.
    times: int
    strike: Callable[[Pair, ReplicatedDatabase, Random], AbstractContextManager[None]]


KINDS = {
    "kill": _Kind(2, lambda pair, *_: faults.kill(pair)),
    "freeze": _Kind(1, lambda pair, *_: faults.freeze(pair)),
    "deploy": _Kind(2, lambda pair, *_: faults.deploy(pair)),
    "reset": _Kind(
        2, lambda pair, _, rng: faults.reset(pair, rng.uniform(0, SILENCE_BEFORE_RESET_SECONDS))
    ),
    "silence": _Kind(1, lambda pair, *_: faults.silence(pair)),
    "hiccup": _Kind(1, lambda pair, _, rng: faults.hiccup(pair, rng.uniform(*HICCUP_SECONDS))),
    "proxy": _Kind(1, lambda pair, *_: faults.restart_proxy(pair)),
    "database": _Kind(
        2, lambda pair, data, rng: faults.restart_database(pair, data, crash=rng.random() < 0.5)
    ),
    "promotion": _Kind(1, lambda pair, data, _: faults.promote_replica(pair, data)),
}
FAULT_FIGURES = (
    "faults",
    *(f"{figure}.{kind}" for figure in ("faultsByKind", "longestFaultSeconds") for kind in KINDS),
)


def schedule(kinds: Sequence[str], rng: Random) -> Iterator[str]:
    """Each kind once, so that a short run meets them all, and then shuffled rounds."""
    names = list(dict.fromkeys(kinds))
    while True:
        yield from rng.sample(names, len(names))
        names = [name for name in dict.fromkeys(kinds) for _ in range(KINDS[name].times)]


def soak_pair(
    shared: Shared, count: int, kinds: Sequence[str], tables: int, think_seconds: float
) -> NoReturn:
    with (
        ReplicatedDatabase() as database,
        open_pair(database.ports, database.primary.password, server_arguments(shared)) as pair,
    ):

        async def run(trial: Trial) -> None:
            plan = list(itertools.islice(schedule(kinds, Random(shared.seed)), count))
            await _PairSoak(trial, pair, database, plan).run(tables, think_seconds)

        token = pair.active.server.admin_token
        run_trial("soak", replace(shared, url=pair.url, admin_token=token), run)


class _PairSoak(Soak):
    def __init__(
        self, trial: Trial, pair: Pair, database: ReplicatedDatabase, plan: Sequence[str]
    ) -> None:
        super().__init__(trial, math.inf, None)
        self._pair, self._database, self._plan = pair, database, plan
        self._is_server_ours = True
        self._outages: dict[str, list[float]] = defaultdict(list)

    async def run(self, tables: int, think_seconds: float) -> None:
        try:
            await super().run(tables, think_seconds)
        finally:
            for server in self._pair.servers:
                note_problems(server, self._report.findings)

    async def _play(self, stage: Stage, tables: int) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(super()._play, stage, tables)
            for script in self._trial.games.scripts:
                if script.other_turn_timers:
                    nursery.start_soon(punctual_party, stage, script)

    async def _disturb(self, stage: Stage) -> None:
        try:
            await self._see_play()
            for kind in self._plan:
                stage.note_outage(PATIENCE_SECONDS)
                stage.standstills.expect(math.inf)
                with self._stalls.planned_outage():
                    await trio.to_thread.run_sync(partial(self._strike, kind))
                stage.standstills.expect(0)
                await self._see_play()
        except OperatorError as error:
            self._report.findings.failed(error)

    async def _see_play(self) -> None:
        """A fault proves nothing unless moves are under way."""
        findings = self._report.findings
        moves = findings.moves
        with trio.move_on_after(PATIENCE_SECONDS):
            while findings.moves == moves:
                await trio.sleep(0.1)
            await trio.sleep(self._rng.uniform(*PLAY_SECONDS))
            return
        findings.violate(invariants.NOT_STUCK, f"Nobody moved for {PATIENCE_SECONDS:.0f} s.")

    def _strike(self, kind: str) -> None:
        began = time.monotonic()
        try:
            with KINDS[kind].strike(self._pair, self._database, self._rng):
                self._outages[kind].append(time.monotonic() - began)
            self._pair.settle()
        except OperatorError as error:
            raise OperatorError(f"After the fault {kind}: {error}") from None

    def _faults_so_far(self) -> str:
        return f"{sum(map(len, self._outages.values()))} of {len(self._plan)} faults"

    def _fault_figures(self) -> dict[str, object]:
        outages = sorted(self._outages.items())
        return {
            "faults": sum(len(each) for _, each in outages),
            "faultsByKind": {kind: len(each) for kind, each in outages},
            "longestFaultSeconds": {kind: round(max(each), 1) for kind, each in outages},
        }
