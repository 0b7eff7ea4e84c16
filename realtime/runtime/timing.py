"""How long something takes: since the start, and over the last few seconds."""

from bisect import bisect_left
from collections import deque
from itertools import accumulate
from typing import NamedTuple

import trio

LONGEST_WINDOW_SECONDS = 300

# Upper bounds in seconds, from 0.1 ms to 8 s. One more bucket takes all that is longer.
BOUNDS = tuple(
    float(f"{step}e{power}") for power in range(-4, 1) for step in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
)


class Spread:
    """Durations, counted in buckets."""

    __slots__ = ("buckets", "seconds", "worst")

    def __init__(self) -> None:
        self.buckets = [0] * (len(BOUNDS) + 1)
        self.seconds = 0.0
        self.worst = 0.0

    @property
    def count(self) -> int:
        return sum(self.buckets)

    def quantile(self, share: float) -> float:
        """Rounded up to its bucket's bound, so by at most a half."""
        bucket = bisect_left(list(accumulate(self.buckets)), share * self.count)
        return min(BOUNDS[bucket], self.worst) if bucket < len(BOUNDS) else self.worst

    def merge(self, other: "Spread") -> None:
        self.buckets = [a + b for a, b in zip(self.buckets, other.buckets, strict=True)]
        self.seconds += other.seconds
        self.worst = max(self.worst, other.worst)


class _Second(NamedTuple):
    start: float
    spread: Spread


class Timing:
    """Needs no task, and reading it resets nothing, so any number of readers agree."""

    def __init__(self) -> None:
        self._earlier = Spread()
        self._seconds = deque([_Second(float("-inf"), Spread())], maxlen=LONGEST_WINDOW_SECONDS + 1)

    def observe(self, seconds: float) -> None:
        now = trio.current_time()
        start, spread = self._seconds[-1]
        if now >= start + 1:
            self._earlier.merge(spread)
            spread = Spread()
            self._seconds.append(_Second(now, spread))
        spread.buckets[bisect_left(BOUNDS, seconds)] += 1
        spread.seconds += seconds
        if seconds > spread.worst:
            spread.worst = seconds

    def since_start(self) -> Spread:
        total = Spread()
        total.merge(self._earlier)
        total.merge(self._seconds[-1].spread)
        return total

    def recent(self, seconds: float) -> Spread:
        """All of the last `seconds`, and up to one second before them."""
        total, since = Spread(), trio.current_time() - seconds - 1
        for start, spread in reversed(self._seconds):
            if start <= since:
                break
            total.merge(spread)
        return total
