"""The worker processes, as the parent sees them."""

import contextlib
import subprocess
from collections.abc import Sequence

import msgspec
import trio

from realtime.runtime.refusal import OperatorError
from sim.findings import Findings
from sim.launching import python_command
from sim.load.messages import Bulletin, Durations, Job


class Crew:
    def __init__(self, jobs: Sequence[Job], findings: Findings) -> None:
        self._jobs = jobs
        self._findings = findings
        self._inputs: list[trio.abc.SendStream] = []
        self._latest: dict[int, Bulletin] = {}
        self.latency, self.recent_latency, self.lateness = Durations(), Durations(), Durations()
        self.peak_sockets = self.peak_tables = 0
        self.ready = trio.Event()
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

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        async with trio.open_nursery() as nursery:
            for number, job in enumerate(self._jobs):
                await nursery.start(self._run_worker, number, job)
            task_status.started()
        self.ready.set()
        self.done.set()

    async def begin(self) -> None:
        for stream in self._inputs:
            with contextlib.suppress(trio.BrokenResourceError, trio.ClosedResourceError):
                await stream.send_all(b"\n")

    async def halt(self) -> None:
        for stream in self._inputs:
            await stream.aclose()

    async def _run_worker(self, number: int, job: Job, task_status: trio.TaskStatus[None]) -> None:
        process = await trio.lowlevel.open_process(
            python_command("sim.load.worker", msgspec.json.encode(job).decode()),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the parent, which then halts its workers in good order.
            start_new_session=True,
        )
        assert process.stdin is not None and process.stdout is not None
        self._inputs.append(process.stdin)
        task_status.started()
        try:
            async with process.stdin, process.stdout:
                unread = b""
                async for data in process.stdout:
                    *lines, unread = (unread + data).split(b"\n")
                    for line in lines:
                        self._read(number, line)
                if status := await process.wait():
                    raise OperatorError(f"A process of bots ended with status {status}.")
        finally:
            process.kill()

    def _read(self, number: int, line: bytes) -> None:
        bulletin = self._latest[number] = msgspec.json.decode(line, type=Bulletin)
        self._findings.add(bulletin.findings)
        self.latency.add(bulletin.latency)
        self.recent_latency.add(bulletin.latency)
        self.lateness.add(bulletin.lateness)
        self.peak_sockets = max(self.peak_sockets, self.sockets)
        self.peak_tables = max(self.peak_tables, self.tables)
        if sum(latest.ready for latest in self._latest.values()) == len(self._jobs):
            self.ready.set()
