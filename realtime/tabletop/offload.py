"""Work on large JSON runs in a worker process, so that it holds up no other table."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import trio

from realtime.runtime.workers import Busy, Workers
from realtime.tabletop.errors import Fault

Args = TypeVarTuple("Args")
Result = TypeVar("Result")

WAITING_JOBS = 64
RETRY_SECONDS = 0.05


class Offload:
    """One job at a time, in order of arrival, which leaves room in the pool for the bots."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._turn = trio.StrictFIFOLock()

    def check_room(self) -> None:
        if self._turn.statistics().tasks_waiting >= WAITING_JOBS:
            raise Fault("server_full", "Too many large tables are waiting. Try again shortly.")

    async def run(self, large: bool, function: Callable[[*Args], Result], *args: *Args) -> Result:
        """A small job runs at once, with no checkpoint."""
        if not large:
            return function(*args)
        async with self._turn:
            while True:
                try:
                    return await self._workers.in_process(function, *args)
                except Busy:
                    await trio.sleep(RETRY_SECONDS)
