"""Arena for a learner. Players are in order from the observer."""

from collections.abc import Sequence
from typing import Any, Final

from realtime.games.actions import Action
from realtime.games.arena.match import CARDS
from realtime.games.encoding import Encoding, marks, squashed
from realtime.games.game import View

_MOST_PLAYERS: Final = 8
_SIZE: Final = 2 * len(CARDS) + 2 + _MOST_PLAYERS * (2 + len(CARDS))


def observe(view: View, picked: Sequence[Any]) -> list[float]:
    me, places, target = view["mySeat"], view["places"], view["settings"]["scoreTarget"]
    values = [
        *_cards([view["prize"]] if view["prize"] else []),
        *_cards([played["prize"] for played in view["rounds"]]),
        view["lostInARow"] / len(CARDS),
        squashed(target, sum(CARDS)),
    ]
    for place in places[me:] + places[:me]:
        if place and place["dealtIn"]:
            values += (1, min(place["score"] / target, 1), *_cards(place["cards"]))
    return values + [0.0] * (_SIZE - len(values))


def number(view: View, legal: Sequence[Action]) -> dict[int, Action]:
    return {action["card"] - 1: action for action in legal}


def _cards(cards: Sequence[int]) -> list[float]:
    return marks(len(CARDS), [card - 1 for card in cards])


ENCODING: Final = Encoding(_SIZE, observe, len(CARDS), number)
