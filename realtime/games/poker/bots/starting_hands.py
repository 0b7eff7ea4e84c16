"""All 1,326 starting hands, best first. A range is the best so many of them."""

from itertools import combinations
from typing import Final

from realtime.games.poker.ranking import DECK, RANKS, bits_of

_ACE: Final = RANKS.index("A")


def _merit(cards: tuple[str, str]) -> float:
    """Points for high cards, and for what can become a set, a flush or a straight."""
    low, high = sorted(RANKS.index(card[0]) for card in cards)
    if low == high:
        return 28 + 2 * high
    suited = 4 if cards[0][1] == cards[1][1] else 0
    connected = max(0, 4 - (high - low)) * (1.5 if suited and high < _ACE - 2 else 0.7)
    ace = 1 + low / 4 if high == _ACE else 0
    return 2 * high + low + suited + connected + ace


BEST_FIRST: Final = tuple(map(bits_of, sorted(combinations(DECK, 2), key=_merit, reverse=True)))
# For each hand, the share of hands that come before it: 0 for aces.
TOP_SHARE: Final = {hand: place / len(BEST_FIRST) for place, hand in enumerate(BEST_FIRST)}
