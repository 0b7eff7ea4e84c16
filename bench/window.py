"""The figures of one stretch of play."""

from collections.abc import Iterable
from typing import Final, Literal

import msgspec

FLAT_OUT: Final = "max"
# Moves a second.
Load = int | Literal["max"]

RATE_TOLERANCE = 0.97
SATURATED = 0.85
BUSY_CORES = 0.25


class _Counts(msgspec.Struct, rename="camel"):
    """What the driver saw between two marks."""

    seconds: float
    moves: int
    games: int
    bytes: int
    p50_ms: float
    p99_ms: float
    max_ms: float
    driver_busy: float


class Window(_Counts):
    load: Load
    server_cores: float
    # CPU that went to neither the server nor the driver, or that the host withheld.
    other_cores: float
    resident_bytes: int

    @property
    def rate(self) -> float:
        return self.moves / self.seconds

    @property
    def cpu_us_per_move(self) -> float:
        return self.server_cores * 1e6 / self.rate

    @property
    def bytes_per_move(self) -> float:
        return self.bytes / self.moves

    @property
    def limited_by(self) -> str | None:
        """What held the rate down; None if it was as asked."""
        if self.load != FLAT_OUT and self.rate >= self.load * RATE_TOLERANCE:
            return None
        shares = {"server": self.server_cores, "driver": self.driver_busy}
        return " and ".join(who for who in shares if shares[who] >= SATURATED) or "waiting"


def busy_warning(windows: Iterable[Window]) -> list[str]:
    """A paragraph if other work shared the machine; else none."""
    worst = max((window.other_cores for window in windows), default=0.0)
    if worst < BUSY_CORES:
        return []
    return [f"**The machine was busy:** other work took up to {worst:.1f} cores."]
