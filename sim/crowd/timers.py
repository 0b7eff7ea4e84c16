"""Calls at set times, for all the bots of a process, from one task."""

import heapq
import itertools
import math
from collections.abc import Callable
from typing import NoReturn

import trio

Call = Callable[[], object]

# Calls between two turns of the other tasks.
SLICE = 64


class Timers:
    """Nearly every timer here is cancelled, or is the next one due. Neither wakes the task, which
    in `replay` would cost more than the move itself.
    """

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._live: dict[Call, int] = {}
        self._queue: list[tuple[float, int, Call]] = []
        self._asleep = trio.CancelScope()
        self._wake_at = math.inf

    def set(self, call: Call, when: float) -> None:
        """This replaces any earlier time for the same call."""
        number = self._live[call] = next(self._numbers)
        heapq.heappush(self._queue, (when, number, call))
        self._aim()

    def cancel(self, call: Call) -> None:
        if self._live.pop(call, None) is not None:
            self._aim()

    async def run(self) -> NoReturn:
        while True:
            with self._asleep:
                await trio.sleep_forever()
            self._asleep, self._wake_at = trio.CancelScope(), math.inf
            self._aim()
            now = trio.current_time()
            for _ in range(SLICE):
                if self._wake_at > now:
                    break
                call = self._queue[0][2]
                self.cancel(call)
                call()

    def _aim(self) -> None:
        queue = self._queue
        while queue and self._live.get(queue[0][2]) != queue[0][1]:
            heapq.heappop(queue)
        when = queue[0][0] if queue else math.inf
        if when != self._wake_at:
            self._wake_at = self._asleep.deadline = when
