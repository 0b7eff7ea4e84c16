"""How bad the world is. The seed draws the rates too, so that runs differ in character."""

from dataclasses import dataclass
from random import Random

# Together they stay under the five seconds within which the relay repairs writes that crossed.
LONGEST_DELAY_SECONDS = 1.0
LONGEST_COMMIT_SECONDS = 0.5
# Twice this is under an hour, so that no jump may end a table that is in play.
FURTHEST_CLOCK_SECONDS = 20 * 60


@dataclass(frozen=True)
class Faults:
    # The chance for each message or request.
    delay: float = 0.0
    drop: float = 0.0
    repeat: float = 0.0
    cut: float = 0.0
    # The chance for each commit.
    slow_commit: float = 0.0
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
            crashes=rng.uniform(1, 6),
            clock_jumps=up_to(8),
            clock_seconds=up_to(FURTHEST_CLOCK_SECONDS),
        )
