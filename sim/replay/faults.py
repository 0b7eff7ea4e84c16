"""How bad the world is. The seed draws the rates too, so that runs differ in character."""

from dataclasses import dataclass
from random import Random

from realtime.runtime.instants import HOUR, MINUTE

LONGEST_DELAY_SECONDS = 1.0
LONGEST_COMMIT_SECONDS = 0.5
# How far out the wall clock may be. A run draws one of these.
FURTHEST_CLOCK_SECONDS = (5 * MINUTE, 12 * HOUR)


@dataclass(frozen=True)
class Faults:
    # The chance for each message or request.
    delay: float = 0.0
    drop: float = 0.0
    repeat: float = 0.0
    cut: float = 0.0
    # The chance for each commit.
    slow_commit: float = 0.0
    # The chance for each crash or restart that the server stays down for days.
    long_outage: float = 0.0
    # How many to expect in the whole run.
    crashes: float = 0.0
    clock_jumps: float = 0.0
    clock_seconds: float = 0.0

    @classmethod
    def drawn_from(cls, rng: Random) -> "Faults":
        def up_to(most: float) -> float:
            return 0.0 if rng.random() < 0.2 else most * rng.random()

        return cls(
            delay=up_to(0.1),
            drop=up_to(0.05),
            repeat=up_to(0.1),
            cut=up_to(0.005),
            slow_commit=up_to(0.1),
            long_outage=up_to(0.4),
            crashes=rng.uniform(1, 6),
            clock_jumps=up_to(8),
            clock_seconds=up_to(rng.choice(FURTHEST_CLOCK_SECONDS)),
        )
