"""Growth over a soak, set against what would explain it."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from sim import invariants
from sim.findings import Findings
from sim.invariants.secrecy import Json

KILOBYTE = 1024
MEGABYTE = 1024 * KILOBYTE
# Until then caches are still filling.
SHORTEST_SECONDS = 60


class Sample(NamedTuple):
    seconds: float
    moves: int
    status: Json


class Gauge(NamedTuple):
    key: str
    name: str
    unit: int
    read: Callable[[Sample], float]
    # How much of it the things that are rightly there may take.
    explained: Callable[[Sample], float]
    noise: float


def _held(sample: Sample) -> int:
    counts = sample.status["counts"]
    return int(counts["tables"] + counts["lobbies"] + sample.status["sockets"])


GAUGES = (
    Gauge(
        "memoryMb",
        "Memory, MB",
        MEGABYTE,
        lambda sample: sample.status["process"]["rssBytes"],
        lambda sample: 64 * KILOBYTE * _held(sample),
        6 * MEGABYTE,
    ),
    # Each of the bots' HTTP connections has a few, and a socket has none.
    Gauge("tasks", "Tasks", 1, lambda sample: sample.status["tasks"], lambda sample: 0, 100),
    Gauge(
        "descriptors",
        "Descriptors",
        1,
        lambda sample: sample.status["process"]["descriptors"],
        lambda sample: sample.status["sockets"],
        40,
    ),
    # Finished hands are kept for 30 days, and SQLite's log may reach 8 MB.
    Gauge(
        "dataMb",
        "Data folder, MB",
        MEGABYTE,
        lambda sample: sample.status["process"]["dataBytes"],
        lambda sample: 400 * sample.moves,
        8 * MEGABYTE,
    ),
)


def check_growth(findings: Findings, samples: Sequence[Sample]) -> dict[str, float]:
    """Compare the second quarter of a soak with the last, and return each gauge's growth."""
    quarter = len(samples) // 4
    early, late = samples[quarter : 2 * quarter], samples[-quarter:]

    def rise(read: Callable[[Sample], float]) -> float:
        return median(map(read, late)) - median(map(read, early))

    for gauge in GAUGES:
        allowed = gauge.noise + max(0, rise(gauge.explained))
        if (grown := rise(gauge.read)) > allowed:
            findings.violate(
                invariants.NO_GROWTH,
                f"{gauge.name} grew by {grown / gauge.unit:.1f}, "
                f"of which {allowed / gauge.unit:.1f} is explained.",
            )
    return {gauge.key: round(rise(gauge.read) / gauge.unit, 1) for gauge in GAUGES}
