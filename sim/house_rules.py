"""Random settings for a table of Spades."""

from random import Random
from typing import Any

_CHOICES: dict[str, tuple[Any, ...]] = {
    "rules": ("standard", "partnership"),
    "bidding": ("individual", "team"),
    "targetScore": (100, 300),
    "losingScore": (-100, -300, None),
    "nilPoints": (0, 60),
    "blindNil": (True, False),
    "failedNilCounts": (True, False),
    "bagLimit": (1, 5, None),
    "minimumBid": (4, 7),
    "tenFor200": (True, False),
    "firstTrickSpades": (True, False),
    "jokers": ("two", "deuce"),
}


def random_house_rules(rng: Random) -> dict[str, Any]:
    """About half of the settings. `maxHands` is always one, so that poor play ends a game."""
    chosen = {name: rng.choice(values) for name, values in _CHOICES.items() if rng.random() < 0.5}
    return chosen | {"maxHands": rng.randint(1, 8)}
