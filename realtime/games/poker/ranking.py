"""Cards, and the strength of the best five among five to seven of them."""

from collections.abc import Iterable
from typing import Final

RANKS: Final = "23456789TJQKA"
DECK: Final = tuple(rank + suit for suit in "cdhs" for rank in RANKS)
# A set of cards is the sum of their bits: thirteen for each suit, with the ace highest.
BIT_OF: Final = {card: 1 << index for index, card in enumerate(DECK)}

CATEGORIES: Final = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
)
# A strength is a category, then the ranks that make it, then the kickers.
_PAIR, _TWO_PAIR, _TRIPS, _STRAIGHT, _FLUSH, _FULL_HOUSE, _QUADS, _STRAIGHT_FLUSH = (
    index << 26 for index in range(1, 9)
)
_SUIT: Final = (1 << 13) - 1


def bits_of(cards: Iterable[str]) -> int:
    return sum(map(BIT_OF.__getitem__, cards))


def category(hand_strength: int) -> str:
    return CATEGORIES[hand_strength >> 26]


def strength(cards: int) -> int:
    """Rank a set of cards from `bits_of`. Higher wins, and equal hands are equal."""
    a, b, c, d = cards & _SUIT, cards >> 13 & _SUIT, cards >> 26 & _SUIT, cards >> 39
    # Seven cards that hold a flush have no room for a full house or four of a kind.
    for suit in (a, b, c, d):
        if suit.bit_count() >= 5:
            top = _top_of_straight(suit)
            return _STRAIGHT_FLUSH | top if top else _FLUSH | _highest(suit, 5)
    ranks = a | b | c | d
    twice = a & b | c & d | (a | b) & (c | d)
    thrice = a & b & (c | d) | c & d & (a | b)
    if quads := a & b & c & d:
        return _QUADS | quads << 13 | _highest(ranks ^ quads, 1)
    if thrice and twice.bit_count() > 1:
        trips = _highest(thrice, 1)
        return _FULL_HOUSE | trips << 13 | _highest(twice ^ trips, 1)
    if top := _top_of_straight(ranks):
        return _STRAIGHT | top
    if thrice:
        return _TRIPS | thrice << 13 | _highest(ranks ^ thrice, 2)
    if twice.bit_count() > 1:
        pairs = _highest(twice, 2)
        return _TWO_PAIR | pairs << 13 | _highest(ranks ^ pairs, 1)
    if twice:
        return _PAIR | twice << 13 | _highest(ranks ^ twice, 3)
    return _highest(ranks, 5)


def _highest(ranks: int, count: int) -> int:
    while ranks.bit_count() > count:
        ranks &= ranks - 1
    return ranks


def _top_of_straight(ranks: int) -> int:
    """0 for no straight, 1 for five-high, and so on up to 10."""
    ranks = ranks << 1 | ranks >> 12  # The ace also plays low.
    return (ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4).bit_length()
