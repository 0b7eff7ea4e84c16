"""The services that every part of one server shares."""

import uuid
from random import Random

from opentelemetry.trace import NoOpTracer, Tracer

from realtime.config import Config
from realtime.runtime.clock import Clock
from realtime.runtime.hub import Hub
from realtime.runtime.journal import Journal
from realtime.runtime.metrics import Metrics
from realtime.runtime.rate_limit import RateLimit
from realtime.runtime.store import Store
from realtime.runtime.workers import Workers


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
        self.journal = Journal(store, workers, clock, self.metrics)
        self.hub = Hub(self.journal)
        self.stopping = False

    def new_id(self) -> str:
        """An unguessable UUID."""
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))

    def rate_limit(self, count: int, seconds: float, what: str) -> RateLimit:
        return RateLimit(count, seconds, what, enabled=self.config.rate_limits)


def as_uuid(text: str) -> str | None:
    """The usual spelling of a UUID that may have been typed or pasted, or None for other text."""
    typed = text.strip().lower()
    try:
        return typed if str(uuid.UUID(typed)) == typed else None
    except ValueError:
        return None
