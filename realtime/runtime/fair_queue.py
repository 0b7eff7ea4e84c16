"""Fair shares of threads and worker processes."""

from collections import Counter, deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Generic, NoReturn, TypeVar

import outcome
import trio

from realtime.runtime.time_shares import TimeShares
from realtime.runtime.workers import Busy

Result = TypeVar("Result")


class _Task(Generic[Result]):
    result: outcome.Outcome[Result]

    def __init__(self, address: str, job: Callable[[], Awaitable[Result]]) -> None:
        self.address = address
        self.job = job
        self.done = trio.Event()


class FairQueue:
    """Runs `slots` jobs at a time, first those of the address that has used the least time.

    An address that has a job running leaves the last slot free for the others.
    """

    def __init__(self, time: TimeShares, slots: int) -> None:
        self._time = time
        self._slots = slots
        self._waiting: dict[str, deque[_Task[Any]]] = {}
        self._running: Counter[str] = Counter()
        self._idle = trio.lowlevel.ParkingLot()

    async def do(
        self, address: str, job: Callable[[], Awaitable[Result]], *, most_waiting: int
    ) -> Result:
        """Raise `Busy` if the address has so many jobs waiting already.

        If this is cancelled, a job that has begun still keeps its slot, and is charged.
        """
        line = address if self._time.enabled else ""
        if len(self._waiting.get(line, ())) >= most_waiting:
            raise Busy
        task = _Task(line, job)
        self._waiting.setdefault(line, deque()).append(task)
        self._idle.unpark()
        try:
            await task.done.wait()
        except trio.Cancelled:
            with suppress(KeyError, ValueError):
                self._take_out(task)
            raise
        return task.result.unwrap()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            for _ in range(self._slots):
                nursery.start_soon(self._work_forever)

    async def _work_forever(self) -> NoReturn:
        while True:
            while not (addresses := self._may_start()):
                await self._idle.park()
            await self._work_on(self._waiting[min(addresses, key=self._time.used)][0])

    def _may_start(self) -> list[str]:
        last_slot = self._time.enabled and self._running.total() == self._slots - 1
        return [address for address in self._waiting if not (last_slot and self._running[address])]

    async def _work_on(self, task: _Task[Any]) -> None:
        self._take_out(task)
        self._running[task.address] += 1
        started = trio.current_time()
        try:
            task.result = outcome.Value(await task.job())
        except Exception as error:
            task.result = outcome.Error(error)
        self._time.add(task.address, trio.current_time() - started)
        self._running -= Counter([task.address])
        task.done.set()

    def _take_out(self, task: _Task[Any]) -> None:
        self._waiting[task.address].remove(task)
        if not self._waiting[task.address]:
            del self._waiting[task.address]
