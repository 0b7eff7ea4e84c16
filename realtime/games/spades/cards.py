"""Cards and seats as small integers, and their spellings on the wire.

Cards count from 0 in the order that a hand is shown in: spades, hearts, clubs, diamonds, each from
the top down. So within a suit the lower number wins. The two of spades has two numbers, one above
the ace and one below the three, and a deck holds only one of them.
"""

from collections.abc import Iterable, Sequence
from operator import getitem
from typing import Final, TypeVar, get_args

from realtime.games.spades.shapes import (
    ByTeam,
    Card,
    Jokers,
    PlainRank,
    PlayedCard,
    Rank,
    Seat,
    Suit,
    Team,
)

_Value = TypeVar("_Value")

SEATS: Final[tuple[Seat, ...]] = ("north", "east", "south", "west")
TEAMS: Final[tuple[Team, ...]] = ("ns", "ew")
SUITS: Final[tuple[Suit, ...]] = ("spades", "hearts", "clubs", "diamonds")
RANKS: Final[tuple[Rank, ...]] = get_args(PlainRank)[::-1]

SPADES: Final = 0
TRICKS: Final = 13
BIG_JOKER, LITTLE_JOKER, HIGH_DEUCE, ACE_OF_SPADES = range(4)

# Every view, prompt and event shares these dicts: never change one.
CARDS: Final[tuple[Card, ...]] = (
    {"suit": "spades", "rank": "big_joker"},
    {"suit": "spades", "rank": "little_joker"},
    {"suit": "spades", "rank": "2"},
    *(Card(suit=suit, rank=rank) for suit in SUITS for rank in RANKS),
)
SUIT_OF: Final = tuple(SUITS.index(card["suit"]) for card in CARDS)

_PLAIN: Final = range(ACE_OF_SPADES, len(CARDS))


def _without_twos(*suits: Suit) -> list[int]:
    return [
        card for card in _PLAIN if CARDS[card]["rank"] != "2" or CARDS[card]["suit"] not in suits
    ]


DECKS: Final[dict[Jokers, tuple[int, ...]]] = {
    "none": tuple(_PLAIN),
    "two": (BIG_JOKER, LITTLE_JOKER, *_without_twos("clubs", "diamonds")),
    "deuce": (BIG_JOKER, LITTLE_JOKER, HIGH_DEUCE, *_without_twos("spades", "clubs", "diamonds")),
}

_PLAYS: Final[tuple[tuple[PlayedCard, ...], ...]] = tuple(
    tuple({"seat": seat, "card": card} for card in CARDS) for seat in SEATS
)
_NUMBERS: Final = {
    jokers: {(CARDS[card]["suit"], CARDS[card]["rank"]): card for card in deck}
    for jokers, deck in DECKS.items()
}
_CLOCKWISE: Final = tuple(tuple((first + step) % 4 for step in range(4)) for first in range(4))
_PLAYS_IN_TURN: Final = tuple(tuple(_PLAYS[seat] for seat in order) for order in _CLOCKWISE)


def card_number(card: Card, jokers: Jokers = "none") -> int:
    """The number of a card that is in that deck."""
    return _NUMBERS[jokers][card["suit"], card["rank"]]


def team_of(seat: int) -> int:
    return seat % 2


def partner_of(seat: int) -> int:
    return (seat + 2) % 4


def clockwise_from(seat: int) -> tuple[int, ...]:
    return _CLOCKWISE[seat]


def beats(card: int, best: int) -> bool:
    """Whether `card` takes a trick from the card that was winning it."""
    return card < best and SUIT_OF[card] in (SPADES, SUIT_OF[best])


def winning_place(trick: Sequence[int]) -> int:
    """The position of the card that is winning a whole or part trick."""
    best = trick[0]
    for card in trick:
        if beats(card, best):
            best = card
    return trick.index(best)


def playable(hand: list[int], trick: Sequence[int], *, may_trump: bool, broken: bool) -> list[int]:
    """The cards of `hand` that may go on `trick`. This may be `hand` itself."""
    if trick:
        led = SUIT_OF[trick[0]]
        following = [card for card in hand if SUIT_OF[card] == led]
        if following or may_trump:
            return following or hand
    elif broken:
        return hand
    return [card for card in hand if SUIT_OF[card] != SPADES] or hand


def wire_cards(cards: Iterable[int]) -> list[Card]:
    return [CARDS[card] for card in cards]


def wire_plays(leader: int, cards: Sequence[int]) -> list[PlayedCard]:
    return list(map(getitem, _PLAYS_IN_TURN[leader], cards))


def seat_name(seat: int | None) -> Seat | None:
    return None if seat is None else SEATS[seat]


def by_seat(values: Sequence[_Value]) -> dict[Seat, _Value]:
    return {"north": values[0], "east": values[1], "south": values[2], "west": values[3]}


def by_team(values: Sequence[int]) -> ByTeam:
    return {"ns": values[0], "ew": values[1]}
