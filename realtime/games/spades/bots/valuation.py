"""What thirteen cards are worth: in tricks, and as a nil.

The count of tricks follows Cohensius, Meir, Oved and Stern, "Bidding in Spades" (arXiv 1912.11323).
"""

from math import comb
from typing import Final

from realtime.games.spades.bots.card_sets import (
    BEATING,
    DECK_SETS,
    SIDE_SUITS,
    TRUMPS,
    height,
    members,
)
from realtime.games.spades.shapes import Jokers


def _both_follow(length: int, rounds: int) -> float:
    """The chance that both opponents follow `rounds` times to a suit of which we hold `length`."""
    out = 13 - length
    ways = sum(
        comb(13, left) * comb(13, right) * comb(13, out - left - right)
        for left in range(rounds, out + 1)
        for right in range(rounds, out - left + 1)
    )
    return ways / comb(39, out)


# By the length of a side suit: the chance that nobody can trump its first, second and third round.
UNTRUMPED: Final = tuple(
    tuple(_both_follow(length, rounds) for rounds in (1, 2, 3)) for length in range(14)
)

# These weights are fitted to hands that `tactics` played out.
_SIDE_HONOURS: Final = (1.04, 0.92, 0.71)
_SPADE_HONOURS: Final = (1.31, 1.16, 0.88, 0.78)
_SMALL_SPADE: Final = 0.28
_LONG_SPADE: Final = 0.8
# What a small spade gains if it can trump the first, second or third round of a side suit.
_RUFFS: Final = (0.59, 0.59, 0.31)
_BASE: Final = -0.3
# With jokers every hand holds more trumps, and there are still thirteen tricks.
_BASE_WITH_JOKERS: Final = -0.75
# The danger to a nil of an ace that is the lowest card of its side suit, the second lowest, ...
_NIL_RISKS: Final = (0.76, 0.65, 0.4, 0.06)
_NIL_RISK_OF_LONG_SPADE: Final = 0.6


def _trump_places(hand: int, jokers: Jokers) -> list[int]:
    """For each trump of a hand, from the top down, how many cards of the deck beat it."""
    return [(DECK_SETS[jokers] & BEATING[card]).bit_count() for card in members(hand & TRUMPS)]


def expected_tricks(hand: int, jokers: Jokers) -> float:
    spades = _trump_places(hand, jokers)
    tricks = (_BASE if jokers == "none" else _BASE_WITH_JOKERS) + _LONG_SPADE * len(spades[4:])
    small = 0
    for own_above, above in enumerate(spades[:4]):
        guards = len(spades) - own_above - 1
        if above < len(_SPADE_HONOURS) and guards >= above - own_above:
            tricks += _SPADE_HONOURS[above]
        else:
            small += 1
    ruffs: list[float] = []
    for suit in SIDE_SUITS:
        length = (hand & suit).bit_count()
        ace = suit & -suit
        for place, weight in enumerate(_SIDE_HONOURS[:length]):
            if hand & ace << place:
                tricks += weight * UNTRUMPED[length][place]
        ruffs += _RUFFS[length:]
    return tricks + _SMALL_SPADE * small + sum(sorted(ruffs, reverse=True)[:small])


def nil_chance(hand: int, jokers: Jokers) -> float:
    """The chance of taking no trick. A high card is safe behind enough small ones."""
    spades = _trump_places(hand, jokers)
    bottom = (DECK_SETS[jokers] & TRUMPS).bit_count() - 1
    chance = (1 - _NIL_RISK_OF_LONG_SPADE) ** len(spades[3:])
    for above in spades[:3]:
        chance *= 1 - (1 - above / bottom) ** 7
    for suit in SIDE_SUITS:
        for risk, card in zip(_NIL_RISKS, reversed(members(hand & suit)), strict=False):
            chance *= 1 - risk * (height(card) / 12) ** 6
    return chance
