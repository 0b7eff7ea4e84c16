"""When a fault kept the server from playing, so that players' clocks rightly stood still."""

import itertools

import trio


class Standstills:
    def __init__(self) -> None:
        # From when until when, in order, and never overlapping.
        self._spans: list[tuple[float, float]] = []

    def expect(self, seconds: float) -> None:
        """Play stands still for this long from now, whatever was expected before."""
        now = began = trio.current_time()
        if self._spans and self._spans[-1][1] > now:
            began = self._spans.pop()[0]
        self._spans.append((began, now + seconds))

    def running_seconds_since(self, moment: float) -> float:
        now = trio.current_time()
        recent = itertools.takewhile(lambda span: span[1] > moment, reversed(self._spans))
        return now - moment - sum(min(end, now) - max(began, moment) for began, end in recent)
