"""The worker processes, as the parent sees them."""

import contextlib
from collections.abc import Callable, Sequence

import trio

from sim.durations import Durations
from sim.findings import Findings
from sim.load.messages import BEGIN, HALT, Bulletin, Job
from sim.load.worker import work
from sim.spread import Lost, Spread


class Crew:
    def __init__(self, spread: Spread, jobs: Sequence[Job], findings: Findings) -> None:
        self._spread = spread
        self._jobs = jobs
        self._findings = findings
        self._latest: dict[int, Bulletin] = {}
        # Jobs whose last bulletin has come, or never will.
        self._ended = 0
        self._all_heard = trio.Event()
        self.latency, self.recent_latency, self.lateness = Durations(), Durations(), Durations()
        self.peak_sockets = self.peak_tables = 0
        self.ready = trio.Event()
        # Every worker has ended, or one is lost.
        self.done = trio.Event()

    @property
    def sockets(self) -> int:
        return sum(bulletin.sockets for bulletin in self._latest.values())

    @property
    def tables(self) -> int:
        return sum(bulletin.tables for bulletin in self._latest.values())

    @property
    def busiest_cpu_seconds(self) -> float:
        return max((bulletin.cpu_seconds for bulletin in self._latest.values()), default=0.0)

    async def run(self) -> None:
        token = trio.lowlevel.current_trio_token()

        def pass_on(bulletin: Bulletin) -> None:
            with contextlib.suppress(trio.RunFinishedError):
                token.run_sync_soon(self._read, bulletin)

        self._spread.on_message = pass_on
        results = self._spread.together(work, self._jobs)
        for _ in self._jobs:
            if isinstance(result := await _in_thread(lambda: next(results)), Lost):
                # With part of the crowd gone, the figures would be of another test.
                self._findings.error(f"A process of bots {result.reason}.")
                self.ready.set()
                self.done.set()
                self._note_end()
        # On a cluster, a last bulletin may come after its job's result.
        await self._all_heard.wait()
        self.ready.set()
        self.done.set()

    async def begin(self) -> None:
        await _in_thread(lambda: self._spread.tell(BEGIN))

    async def halt(self) -> None:
        await _in_thread(lambda: self._spread.tell(HALT))

    def _read(self, bulletin: Bulletin) -> None:
        self._latest[bulletin.job_number] = bulletin
        self._findings.add(bulletin.findings)
        self.latency.add(bulletin.latency)
        self.recent_latency.add(bulletin.latency)
        self.lateness.add(bulletin.lateness)
        self.peak_sockets = max(self.peak_sockets, self.sockets)
        self.peak_tables = max(self.peak_tables, self.tables)
        if sum(latest.ready for latest in self._latest.values()) == len(self._jobs):
            self.ready.set()
        if bulletin.is_last:
            self._note_end()

    def _note_end(self) -> None:
        self._ended += 1
        if self._ended >= len(self._jobs):
            self._all_heard.set()


async def _in_thread(call: Callable[[], object]) -> object:
    return await trio.to_thread.run_sync(call, abandon_on_cancel=True)
