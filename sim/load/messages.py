"""What `load` and its worker processes tell each other."""

import msgspec
from hdrh.histogram import HdrHistogram

from sim.findings import Findings

_LONGEST_MICROSECONDS = 3600 * 10**6


class Job(msgspec.Struct):
    url: str
    games: list[str]
    # The arguments of a range.
    table_numbers: tuple[int, int]
    think_seconds: float
    spectators: int
    endless: bool
    seed: int


class Bulletin(msgspec.Struct):
    """The findings and the histograms cover only the time since the last one."""

    findings: Findings
    # From when a move was due until its update came, and until it was sent.
    latency: bytes
    lateness: bytes
    tables: int
    sockets: int
    # Every table is open, or has failed.
    ready: bool
    # While play lasted.
    cpu_seconds: float


class Durations:
    """An HdrHistogram of microseconds, to three digits."""

    def __init__(self) -> None:
        self._histogram = HdrHistogram(1, _LONGEST_MICROSECONDS, 3, b64_wrap=False)

    def __bool__(self) -> bool:
        return bool(self._histogram.get_total_count())

    def record(self, seconds: float) -> None:
        self._histogram.record_value(min(int(max(seconds, 0) * 1e6), _LONGEST_MICROSECONDS))

    def take(self) -> bytes:
        if not self:
            return b""
        encoded = bytes(self._histogram.encode())
        self._histogram.reset()
        return encoded

    def add(self, encoded: bytes) -> None:
        if encoded:
            self._histogram.decode_and_add(encoded)

    def milliseconds(self) -> dict[str, float]:
        found = self._histogram.get_percentile_to_value_dict([50, 99, 100])
        names = {"p50": 50, "p99": 99, "max": 100}
        return {name: round(found.get(rank, 0) / 1000, 2) for name, rank in names.items()}
