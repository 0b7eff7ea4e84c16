"""How a game looks to a learner: numbers for a view, and a number for each action.

It works from a seat's view and legal actions alone, so it serves training and a seat at a server
alike, and cannot give a hidden card away.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from realtime.games.actions import Action


class Encoding(NamedTuple):
    """Keep both sizes the same whatever the settings, so that one policy fits every table.

    An entry that asks for several cards is decided a card at a time. `number` gets it as one
    entry for each `card` that is left, and `observe` gets the cards that are picked so far.
    """

    observation_size: int
    # From a view and the picked cards, to that many values from -1 to 1.
    observe: Callable[[dict[str, Any], Sequence[Any]], Sequence[float]]
    action_count: int
    # From a view and its legal actions, to the actions on offer, by numbers below that count.
    number: Callable[[dict[str, Any], Sequence[Action]], Mapping[int, Action]]


def marks(size: int, places: Iterable[int]) -> list[float]:
    """`size` zeros, with a one at each of `places`."""
    values = [0.0] * size
    for place in places:
        values[place] = 1.0
    return values


def squashed(value: float, half: float) -> float:
    """Brings any amount between -1 and 1. `half` is the amount that gives 0.5."""
    return value / (abs(value) + half)
