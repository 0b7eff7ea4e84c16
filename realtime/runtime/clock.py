"""Time, passed in so that a test can drive it."""

import time

import trio


class Clock:
    """The wall clock, for instants that are stored or shown. Short timers use Trio's own."""

    def now(self) -> float:
        return time.time()


class SimulatedClock(Clock):
    """A wall clock that follows Trio's, and so `MockClock`. Change `offset` to make it jump."""

    def __init__(self, start: float = 1_800_000_000.0) -> None:
        self.offset = start - trio.current_time()

    def now(self) -> float:
        return self.offset + trio.current_time()
