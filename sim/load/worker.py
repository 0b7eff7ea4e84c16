"""One process of bots. It says a `Bulletin` every second."""

import gc
import itertools
import math
import time
from functools import partial
from random import Random

import psutil
import trio

from sim.crowd.parties import calm_party, sockets_for
from sim.crowd.stage import Stage
from sim.durations import Durations
from sim.findings import Findings
from sim.load.messages import BEGIN, HALT, Bulletin, Job
from sim.running import CLEAR_UP_SECONDS, TOO_SLOW
from sim.scripts import Repertoire, Script, Style
from sim.spread.inside import listen, say, shipped
from sim.target import open_network, require_descriptors

BULLETIN_SECONDS = 1.0
RAMP_BULLETIN_SECONDS = 0.05


class _Worker:
    def __init__(self, job: Job, stage: Stage) -> None:
        self._job = job
        self._stage = stage
        self._orders = listen()
        stage.on_move = self._record
        self._latency, self._lateness = Durations(), Durations()
        self._parties = len(range(*job.table_numbers))
        self._cpu_from: float | None = None
        self._cpu_seconds = 0.0
        self._halted_at = math.inf
        self._memory_limit = math.inf

    async def run(self, games: Repertoire) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._stage.run)
            nursery.start_soon(self._report_forever)
            async with trio.open_nursery() as parties:
                nursery.start_soon(self._obey, parties.cancel_scope)
                for number in range(*self._job.table_numbers):
                    parties.start_soon(self._party, games.at(number))
            if parties.cancel_scope.cancelled_caught:
                self._stage.findings.error(TOO_SLOW)
            self._report(is_last=True)
            nursery.cancel_scope.cancel()

    async def _party(self, script: Script | None) -> None:
        await calm_party(self._stage, script, self._job.spectators, self._job.endless)
        self._parties -= 1

    async def _obey(self, parties: trio.CancelScope) -> None:
        """Anything but the order to begin ends play, and so does the parent's death."""
        next_order = partial(next, self._orders, HALT)
        while await trio.to_thread.run_sync(next_order, abandon_on_cancel=True) == BEGIN:
            self._memory_limit = 2 * psutil.Process().memory_info().rss
            self._cpu_from = time.process_time()
            self._stage.begin()
        self._read_cpu()
        self._cpu_from, self._halted_at = None, trio.current_time()
        self._stage.halt()
        parties.deadline = trio.current_time() + CLEAR_UP_SECONDS

    def _record(self, due: float, sent: float) -> None:
        # Closing thousands of sockets takes a while, and that wait is not the server's.
        self._latency.record(min(trio.current_time(), self._halted_at) - due)
        self._lateness.record(sent - due)

    @property
    def _ready(self) -> bool:
        return self._stage.tables_open >= self._parties

    async def _report_forever(self) -> None:
        while not self._stage.begun.is_set():
            self._report()
            with trio.move_on_after(RAMP_BULLETIN_SECONDS):
                await self._stage.begun.wait()
        # By the clock, since the parent counts on one bulletin between each two of its samples.
        for due in itertools.count(trio.current_time() + BULLETIN_SECONDS, BULLETIN_SECONDS):
            await trio.sleep_until(due)
            self._report()
            self._collect_if_swollen()

    def _collect_if_swollen(self) -> None:
        """Even a young collection stops 10,000 sockets for a quarter of a second, so do few."""
        if (memory := psutil.Process().memory_info().rss) > self._memory_limit:
            gc.collect()
            self._memory_limit = 1.25 * memory

    def _read_cpu(self) -> None:
        if self._cpu_from is not None:
            self._cpu_seconds = time.process_time() - self._cpu_from

    def _report(self, *, is_last: bool = False) -> None:
        stage = self._stage
        self._read_cpu()
        bulletin = Bulletin(
            self._job.number,
            is_last,
            stage.findings.take(),
            self._latency.take(),
            self._lateness.take(),
            stage.tables_open,
            stage.sockets,
            self._ready,
            self._cpu_seconds,
        )
        say(bulletin)


async def _main(job: Job, games: Repertoire) -> None:
    async with open_network(job.url) as network:
        stage = Stage(
            network,
            Random(job.seed),
            Findings(),
            style=Style.CALM,
            think_seconds=job.think_seconds,
            patience=0,
        )
        await _Worker(job, stage).run(games)


def work(job: Job) -> None:
    gc.disable()
    games = Repertoire.of([shipped(word) for word in job.games])
    games = games.played_with(job.settings, job.bot and shipped(job.bot))
    numbers = range(*job.table_numbers)
    sockets = sum(sockets_for(games.at(number), job.spectators) for number in numbers)
    require_descriptors(sockets, ", or use more --workers")
    trio.run(_main, job, games)
