"""The journal of a server that another process may replace at any moment."""

import logging
from typing import NoReturn

import trio

from realtime.runtime.clock import Clock
from realtime.runtime.journal import Journal
from realtime.runtime.metrics import Metrics
from realtime.runtime.shared.database import RENEW_SECONDS, Deposed, Unreachable
from realtime.runtime.store import Changes, Store
from realtime.runtime.workers import Workers

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.1
# What waits for a commit is held in memory, so the wait must end somewhere.
PATIENCE_SECONDS = 60.0
# With no commit for this long, players can hear nothing, and their clocks stop.
STALL_SECONDS = 2 * RENEW_SECONDS


class FencedJournal(Journal):
    """Every batch passes the fence before anything is sent, even one that writes nothing.

    So a process that wakes up late cannot show anybody an old table. `run` raises `Deposed`.
    """

    def __init__(
        self, store: Store, workers: Workers, clock: Clock, metrics: Metrics, owned_bytes: int
    ) -> None:
        super().__init__(store, workers, clock, metrics, owned_bytes)
        self._stalls_at = trio.current_time() + STALL_SECONDS
        self._stalled_seconds = 0.0

    def running_time(self) -> float:
        return min(self._trio_time(), self._stalls_at) - self._stalled_seconds

    async def committed(self) -> None:
        await self._batch().released.wait()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._renew_forever)
            await super().run()

    async def _renew_forever(self) -> NoReturn:
        """From the loop, so that a server whose loop is stuck loses its lease."""
        while True:
            await self.committed()
            await trio.sleep(RENEW_SECONDS)

    async def _write(self, changes: Changes) -> None:
        gives_up_at, has_waited = trio.current_time() + PATIENCE_SECONDS, False
        while True:
            try:
                await self._workers.in_thread(self.store.write, changes)
                break
            except Unreachable as error:
                if trio.current_time() > gives_up_at:
                    raise Deposed("The database has been out of reach for too long.") from error
                if not has_waited:
                    log.warning("Moves are waiting for the database: %s", error)
                has_waited = True
            await trio.sleep(RETRY_SECONDS)
        if has_waited:
            log.info("The database is back, and play goes on.")
        now = trio.current_time()
        self._stalled_seconds += max(0.0, now - self._stalls_at)
        self._stalls_at = now + STALL_SECONDS
