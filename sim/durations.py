"""A histogram of durations. Those of several processes add up exactly, unlike percentiles."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate

import msgspec

_PERCENTS = {"p50": 50, "p99": 99, "max": 100}


def figures_of(name: str) -> list[str]:
    """What `--fail-if` calls the parts of a figure that `milliseconds` gave."""
    return [f"{name}.{part}" for part in _PERCENTS]


class Durations:
    """How often each duration came up, in microseconds to three digits."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def __bool__(self) -> bool:
        return bool(self._counts)

    def record(self, seconds: float) -> None:
        microseconds = int(max(seconds, 0) * 1e6)
        self._counts[round(microseconds, 3 - len(str(microseconds)))] += 1

    def take(self) -> bytes:
        counts, self._counts = self._counts, Counter()
        return msgspec.msgpack.encode(counts) if counts else b""

    def add(self, encoded: bytes) -> None:
        if encoded:
            self._counts.update(msgspec.msgpack.decode(encoded, type=dict[int, int]))

    def milliseconds(self) -> dict[str, float]:
        durations = sorted(self._counts) or [0]
        so_far = list(accumulate(self._counts[duration] for duration in durations))
        return {
            name: round(durations[bisect_left(so_far, so_far[-1] * percent / 100)] / 1000, 2)
            for name, percent in _PERCENTS.items()
        }
