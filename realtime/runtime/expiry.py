"""One reaper task over a queue of deadlines."""

import heapq
import itertools
import logging
import math
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, NoReturn, TypeVar

import trio

from realtime.runtime.instants import HOUR
from realtime.runtime.pacing import Pacer

log = logging.getLogger(__name__)
Key = TypeVar("Key", bound=Hashable)

# The wall clock can jump while we sleep, so look at it again now and then.
LONGEST_SLEEP = HOUR
# A float cannot hold a finer step of the wall clock; a shorter sleep might not move it.
SHORTEST_SLEEP = 1e-6
# Enough to read what thousands of sockets sent while the process stood still.
LONGEST_CATCH_UP = 1.0


class Deadlines(Generic[Key]):
    """Calls `expire(key)` once each key's deadline has come, on the clock that `now` reads.

    Putting a deadline off costs one dict write. The reaper may be late, so a look-up must still
    check the deadline itself.

    With `read_seconds`, it waits that long past a deadline, and longer after the process has stood
    still, so that whatever reached a socket in time is read first.
    """

    def __init__(
        self, now: Callable[[], float], expire: Callable[[Key], object], read_seconds: float = 0
    ) -> None:
        self._now = now
        self._read_seconds = read_seconds
        self._expire = expire
        self._due: dict[Key, float] = {}
        self._queue: list[tuple[float, int, Key]] = []
        self._order = itertools.count()
        self._asleep = trio.CancelScope()

    def __len__(self) -> int:
        return len(self._due)

    def __contains__(self, key: Key) -> bool:
        return key in self._due

    def set(self, key: Key, deadline: float) -> None:
        previous = self._due.get(key, math.inf)
        self._due[key] = deadline
        if deadline < previous:
            if not self._queue or deadline < self._queue[0][0]:
                self._asleep.cancel()
            heapq.heappush(self._queue, (deadline, next(self._order), key))
            self._drop_dead_entries()

    def cancel(self, key: Key) -> None:
        if self._due.pop(key, None) is not None:
            self._drop_dead_entries()

    async def run(self, after_each: Callable[[], Awaitable[None]] | None = None) -> NoReturn:
        while True:
            overslept = await self._until_one_is_due()
            due_by = self._now()
            if self._read_seconds:
                await trio.sleep(self._read_seconds + min(overslept, LONGEST_CATCH_UP))
            pacer = Pacer()
            while self._queue and self._queue[0][0] <= due_by:
                self._reap_first(due_by)
                if after_each:
                    await after_each()
                await pacer.step()

    async def _until_one_is_due(self) -> float:
        """Returns how much later than it asked for the task was woken."""
        overslept = 0.0
        await trio.lowlevel.checkpoint()
        while not self._queue or (wait := self._queue[0][0] - self._now()) > 0:
            with trio.CancelScope() as self._asleep:
                if not self._queue:
                    await trio.sleep_forever()
                wake_at = trio.current_time() + min(max(wait, SHORTEST_SLEEP), LONGEST_SLEEP)
                await trio.sleep_until(wake_at)
                overslept = trio.current_time() - wake_at
        return overslept

    def _reap_first(self, due_by: float) -> None:
        _, _, key = heapq.heappop(self._queue)
        deadline = self._due.get(key)
        if deadline is None:
            return
        if deadline > due_by:
            heapq.heappush(self._queue, (deadline, next(self._order), key))
            return
        del self._due[key]
        try:
            self._expire(key)
        except Exception:
            log.exception("A reaper failed")

    def _drop_dead_entries(self) -> None:
        if len(self._queue) > 2 * len(self._due) + 64:
            self._queue = [(when, next(self._order), key) for key, when in self._due.items()]
            heapq.heapify(self._queue)
