"""Poker for a learner. Amounts are in big blinds, and players in order from the observer."""

from collections.abc import Sequence
from typing import Any, Final

from realtime.games.actions import Action
from realtime.games.encoding import Encoding, marks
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
_LAST_ACTION: Final = {
    action: [float(action == marked) for marked in ("check", "call", "raise")]
    for action in (None, "fold", "check", "call", "raise")
}
_NO_CARDS: Final = [0.0] * (2 * len(DECK))


def observe(view: View, picked: Sequence[Any]) -> list[float]:
    """Only floats, which are quicker to pack than bools and ints."""
    me, places, board = view["mySeat"], view["places"], view["board"]
    big_blind = view["settings"]["bigBlind"]
    half_bet, half_stack = _HALF_BET * big_blind, _HALF_STACK * big_blind
    first, second = places[me]["cards"]
    pot, to_call = view["pot"], view["toCall"] if me in view["toAct"] else 0
    high, low = (first, second) if _RANK[first] > _RANK[second] else (second, first)
    values = _NO_CARDS.copy()
    values[_CARD[first]] = values[_CARD[second]] = 1.0
    for card in board:
        values[len(DECK) + _CARD[card]] = 1.0
    values += _STREET[len(board)]
    values += _CATEGORY[view["myHandName"]]
    values += (
        _RANK[high],
        _RANK[low],
        1.0 if first[1] == second[1] else 0.0,
        pot / (pot + half_bet),
        view["bet"] / (view["bet"] + half_bet),
        to_call / (to_call + half_bet),
        to_call / (pot + to_call) if to_call else 0.0,
    )
    button = view["button"]
    for place in places[me:] + places[:me]:
        if place and place["dealtIn"]:
            stack, bet = place["stack"], place["bet"]
            values += (
                1.0,
                1.0 if place["folded"] else 0.0,
                1.0 if place["allIn"] else 0.0,
                1.0 if place["seat"] == button else 0.0,
                stack / (stack + half_stack),
                bet / (bet + half_bet),
            )
            values += _LAST_ACTION[place["lastAction"]]
    values += [0.0] * (_SIZE - len(values))
    return values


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
