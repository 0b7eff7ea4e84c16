"""Sets of cards as bit masks, which a search can afford. Bit n is card n, so low bits rank high."""

from collections.abc import Iterable
from typing import Final

from realtime.games.spades.cards import (
    ACE_OF_SPADES,
    CARDS,
    DECKS,
    SPADES,
    SUIT_OF,
    beats,
    card_number,
)
from realtime.games.spades.shapes import Card, Jokers


def card_set(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


def from_wire(cards: Iterable[Card], jokers: Jokers) -> int:
    return card_set(card_number(card, jokers) for card in cards)


_EVERY: Final = range(len(CARDS))
ALL_CARDS: Final = card_set(_EVERY)
DECK_SETS: Final = {jokers: card_set(deck) for jokers, deck in DECKS.items()}
SUIT_SETS: Final = tuple(
    card_set(card for card in _EVERY if SUIT_OF[card] == suit) for suit in range(4)
)
TRUMPS: Final = SUIT_SETS[SPADES]
SIDE_SUITS: Final = SUIT_SETS[1:]

# For each card: its suit, the cards that take a trick from it, and those of its suit below it.
SUIT_WITH: Final = tuple(SUIT_SETS[SUIT_OF[card]] for card in _EVERY)
BEATING: Final = tuple(card_set(other for other in _EVERY if beats(other, card)) for card in _EVERY)
BELOW: Final = tuple(SUIT_WITH[card] & ~BEATING[card] & ~(1 << card) for card in _EVERY)


def members(cards: int) -> list[int]:
    """The cards of a set, each suit from the top down."""
    found = []
    while cards:
        found.append(highest(cards))
        cards &= cards - 1
    return found


def highest(cards: int) -> int:
    """The top card of a set that is all of one suit."""
    return (cards & -cards).bit_length() - 1


def lowest(cards: int) -> int:
    """The bottom card of a set that is all of one suit."""
    return cards.bit_length() - 1


def height(card: int) -> int:
    """0 for a two, up to 12 for an ace, and more for the trumps above it."""
    above_ace = ACE_OF_SPADES + 13 * SUIT_OF[card] - card
    return 12 + above_ace
