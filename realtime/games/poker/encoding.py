"""Poker for a learner. Amounts are in big blinds, and players in order from the observer."""

from collections.abc import Sequence
from typing import Any, Final

from realtime.games.actions import Action
from realtime.games.encoding import Encoding, marks, squashed
from realtime.games.game import View
from realtime.games.poker.ranking import CATEGORIES, DECK, RANKS

FOLD, STAY, LEAST_RAISE, ALL_IN = 0, 1, 2, 6
# By action number: the raise, as a share of the pot after a call.
POT_SHARES: Final = {3: 0.5, 4: 1.0, 5: 2.0}

_MOST_PLAYERS: Final = 9
_PER_PLAYER: Final = 9
_SIZE: Final = 2 * len(DECK) + 4 + len(CATEGORIES) + 7 + _MOST_PLAYERS * _PER_PLAYER
# These many big blinds are observed as 0.5.
_HALF_BET, _HALF_STACK = 10, 100

_CARD: Final = {card: place for place, card in enumerate(DECK)}
_RANK: Final = {card: RANKS.index(card[0]) / (len(RANKS) - 1) for card in DECK}
_STREET: Final = {size: marks(4, [place]) for place, size in enumerate((0, 3, 4, 5))}
_CATEGORY: Final = {name: marks(len(CATEGORIES), [n]) for n, name in enumerate(CATEGORIES)}
_LAST_ACTION: Final = {"check": (1, 0, 0), "call": (0, 1, 0), "raise": (0, 0, 1)}


def observe(view: View, picked: Sequence[Any]) -> list[float]:
    me, places, board = view["mySeat"], view["places"], view["board"]
    big_blind = view["settings"]["bigBlind"]
    half_bet, half_stack = _HALF_BET * big_blind, _HALF_STACK * big_blind
    first, second = places[me]["cards"]
    pot, to_call = view["pot"], view["toCall"] if me in view["toAct"] else 0
    values = [
        *marks(len(DECK), (_CARD[first], _CARD[second])),
        *marks(len(DECK), map(_CARD.__getitem__, board)),
        *_STREET[len(board)],
        *_CATEGORY[view["myHandName"]],
        max(_RANK[first], _RANK[second]),
        min(_RANK[first], _RANK[second]),
        first[1] == second[1],
        squashed(pot, half_bet),
        squashed(view["bet"], half_bet),
        squashed(to_call, half_bet),
        to_call and to_call / (pot + to_call),
    ]
    for place in places[me:] + places[:me]:
        if place and place["dealtIn"]:
            stack, bet = place["stack"], place["bet"]
            values += (
                1.0,
                place["folded"],
                place["allIn"],
                place["seat"] == view["button"],
                stack / (stack + half_stack),
                bet / (bet + half_bet),
                *_LAST_ACTION.get(place["lastAction"], (0, 0, 0)),
            )
    return values + [0.0] * (_SIZE - len(values))


def number(view: View, legal: Sequence[Action]) -> dict[int, Action]:
    """No two numbers stand for the same raise."""
    fold, stay, *raises = legal
    offered = {FOLD: fold, STAY: stay}
    for entry in raises:
        least, most = entry["min"], entry["max"]
        amounts = {most: ALL_IN}
        amounts.setdefault(least, LEAST_RAISE)
        for action_number, share in POT_SHARES.items():
            amount = view["bet"] + int(share * (view["pot"] + view["toCall"]))
            if least < amount < most:
                amounts.setdefault(amount, action_number)
        for amount, action_number in amounts.items():
            offered[action_number] = {"type": "raise", "amount": amount}
    return offered


ENCODING: Final = Encoding(_SIZE, observe, ALL_IN + 1, number)
