"""How long the event loop goes without looking at its sockets and timers."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

import trio

from realtime.runtime.timing import Timing


class _TurnTimer(trio.abc.Instrument):
    """Times every turn of the loop. A task that sampled would miss pauses and wake an idle CPU."""

    def __init__(self, lag: Timing) -> None:
        self._lag = lag
        self._due = self._woke = perf_counter()

    def before_io_wait(self, timeout: float) -> None:
        now = perf_counter()
        self._lag.observe(now - self._woke)
        self._due = now + timeout

    def after_io_wait(self, timeout: float) -> None:
        # Oversleeping is lag too: a thread held the GIL, or the system ran something else.
        self._woke = min(perf_counter(), self._due)


@contextmanager
def watch_loop(lag: Timing) -> Iterator[None]:
    timer = _TurnTimer(lag)
    trio.lowlevel.add_instrument(timer)
    try:
        yield
    finally:
        trio.lowlevel.remove_instrument(timer)
