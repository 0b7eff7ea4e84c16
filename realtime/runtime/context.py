"""The services that every part of one server shares."""

import math
import uuid
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Literal, TypeVar, TypeVarTuple

import trio
from opentelemetry.trace import NoOpTracer, Tracer

from realtime.config import Config
from realtime.runtime.clock import Clock
from realtime.runtime.fair_queue import FairQueue
from realtime.runtime.hub import Hub
from realtime.runtime.journal import Journal
from realtime.runtime.metrics import Metrics
from realtime.runtime.pool import MIB, Pool
from realtime.runtime.rate_limit import RateLimit
from realtime.runtime.shared.fenced_journal import FencedJournal
from realtime.runtime.shared.local_copy import LocalCopy
from realtime.runtime.store import Store
from realtime.runtime.time_shares import TimeShares
from realtime.runtime.workers import Workers

Args = TypeVarTuple("Args")
Result = TypeVar("Result")

BUFFER_BYTES = 256 * MIB
BUFFER_BYTES_PER_ADDRESS = 64 * MIB
JOBS_WAITING_PER_ADDRESS = 256


class Runtime:
    """Time, chance, storage and workers come from outside, so that a simulator can supply them.

    A real server's `rng` is `SystemRandom`: ids, tokens and deals all come from it.
    """

    def __init__(
        self,
        config: Config,
        store: Store,
        workers: Workers,
        clock: Clock,
        rng: Random,
        tracer: Tracer | None = None,
    ) -> None:
        self.config = config
        self.workers = workers
        self.clock = clock
        self.rng = rng
        self.tracer = tracer or NoOpTracer()
        self.metrics = Metrics()
        journal = FencedJournal if isinstance(store, LocalCopy) else Journal
        self.journal = journal(store, workers, clock, self.metrics, config.history_bytes)
        self.hub = Hub(self.journal)
        self.time = TimeShares(self.journal, enabled=self.shares("time"))
        # What is on its way in or out: bodies, answers and messages.
        self.buffers = self.pool(
            "bytes in transit", share=BUFFER_BYTES_PER_ADDRESS, total=BUFFER_BYTES
        )
        self._processes = FairQueue(self.time, workers.processes)
        self.stopping = False

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            for part in (self.journal, self.time, self._processes):
                nursery.start_soon(part.run)

    async def in_process(
        self,
        address: str,
        function: Callable[[*Args], Result],
        *args: *Args,
        most_waiting: int = JOBS_WAITING_PER_ADDRESS,
    ) -> Result:
        """Call a pure function in a worker process, in the address's turn, or raise `Busy`."""
        job = partial(self.workers.in_process, function, *args)
        return await self._processes.do(address, job, most_waiting=most_waiting)

    def pool(self, what: str, *, share: int, total: float = math.inf) -> Pool:
        """A pool whose holders are addresses."""
        return Pool(what, share=share if self.shares("space") else math.inf, total=total)

    def new_id(self) -> str:
        """An unguessable UUID."""
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))

    def rate_limit(self, count: int, seconds: float, what: str) -> RateLimit:
        return RateLimit(count, seconds, what, enabled=self.config.rate_limits)

    def shares(self, kind: Literal["time", "space"]) -> bool:
        """Whether one address gets only its share of that."""
        return self.config.rate_limits and self.config.unshared != kind


def as_uuid(text: str) -> str | None:
    """The usual spelling of a UUID that may have been typed or pasted, or None for other text."""
    typed = text.strip().lower()
    try:
        return typed if str(uuid.UUID(typed)) == typed else None
    except ValueError:
        return None
