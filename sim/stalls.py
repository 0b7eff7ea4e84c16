"""Finds the times when the server answers nothing.

Latencies hide them: a table that waits sends no moves, so a long stall spoils very few samples.
"""

import contextlib
from collections.abc import Iterator, Mapping
from typing import NoReturn

import trio

from realtime.client.errors import ClientError
from realtime.client.session import Session
from sim.network import Link, Network

PING_SECONDS = 0.05
# A wait of this long counts in `stalledPercent`.
STALL_SECONDS = 0.25
# If this process sleeps longer than this, the rest is its own fault and not the server's.
LONGEST_STEP_SECONDS = 0.5
FIGURES = ("longestStallMs", "stalledPercent")


class StallWatch:
    """Keeps one PING on its way. Like a move's, its answer waits for the loop and the disk."""

    def __init__(self) -> None:
        self._link: Link | None = None
        self._connection = trio.CancelScope()
        self._watched = self._stalled = self._longest = 0.0
        # For the answer that is due, if one is.
        self._waited: float | None = 0.0
        self._counted_until = 0.0
        self._is_outage = self._is_excused = False

    async def run(
        self, network: Network, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED
    ) -> None:
        session = await Session.guest(network, patience=0)
        self._counted_until = trio.current_time()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._stay_connected, network, session.headers)
            task_status.started()
            try:
                while True:
                    await trio.sleep(PING_SECONDS)
                    self._count()
                    if self._waited is None:
                        self._ping()
            finally:
                self._end_wait()

    @contextlib.contextmanager
    def planned_outage(self) -> Iterator[None]:
        """Nothing counts from the start of the block until the first answer after it."""
        self._end_wait()
        self._is_outage = self._is_excused = True
        try:
            yield
        finally:
            self._is_outage, self._link = False, None
            # The old socket may lead to a server that will never answer.
            self._connection.cancel()

    def figures(self) -> dict[str, float]:
        """Once `run` has been cancelled."""
        return {
            "longestStallMs": round(1000 * self._longest),
            "stalledPercent": round(100 * self._stalled / (self._watched or 1), 1),
        }

    def opened(self, link: Link) -> None:
        self._link = link
        self._ping()

    def received(self, text: bytes) -> None:
        if self._link and text.startswith(b'{"type":"PONG"'):
            self._end_wait()
            self._is_excused = self._is_outage

    async def _stay_connected(self, network: Network, headers: Mapping[str, str]) -> NoReturn:
        while True:
            with trio.CancelScope() as self._connection, contextlib.suppress(ClientError):
                await network.talk("/", headers, self)
            self._link = None
            await trio.sleep(PING_SECONDS)

    def _ping(self) -> None:
        self._count()
        self._waited = self._waited or 0.0
        if self._link:
            self._link.send(b'{"type":"PING"}')

    def _count(self) -> None:
        now = trio.current_time()
        step, self._counted_until = min(now - self._counted_until, LONGEST_STEP_SECONDS), now
        if not self._is_excused:
            self._watched += step
            if self._waited is not None:
                self._waited += step

    def _end_wait(self) -> None:
        self._count()
        waited, self._waited = self._waited or 0.0, None
        self._longest = max(self._longest, waited)
        if waited >= STALL_SECONDS:
            self._stalled += waited
