"""Cards and seats as small integers, and their spellings on the wire.

Cards count from 0 in the order that a hand is shown in: spades, hearts, clubs, diamonds, each from
the ace down. So within a suit the lower number wins.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Final, Literal, TypeVar

Bid = int | Literal["nil", "blind_nil"]
WireCard = dict[str, str]

_Value = TypeVar("_Value")

SEATS: Final = ("north", "east", "south", "west")
TEAMS: Final = ("ns", "ew")
SUITS: Final = ("spades", "hearts", "clubs", "diamonds")
RANKS: Final = ("A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2")

SPADES: Final = 0
TRICKS: Final = 13
DECK: Final = range(52)
SUIT_OF: Final = tuple(card // 13 for card in DECK)

# Every view, prompt and event shares these dicts: never change one.
CARDS: Final = tuple({"suit": suit, "rank": rank} for suit in SUITS for rank in RANKS)
PLAYS: Final[tuple[tuple[dict[str, Any], ...], ...]] = tuple(
    tuple({"seat": seat, "card": card} for card in CARDS) for seat in SEATS
)
_NUMBERS: Final = {(card["suit"], card["rank"]): number for number, card in enumerate(CARDS)}
_CLOCKWISE: Final = tuple(tuple((first + step) % 4 for step in range(4)) for first in range(4))


def card_number(card: WireCard) -> int:
    return _NUMBERS[card["suit"], card["rank"]]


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


def playable(hand: list[int], trick: Sequence[int], *, first: bool, broken: bool) -> list[int]:
    """The cards of `hand` that may go on `trick`. This may be `hand` itself."""
    if trick:
        led = SUIT_OF[trick[0]]
        following = [card for card in hand if SUIT_OF[card] == led]
        if following or not first:
            return following or hand
    elif broken:
        return hand
    return [card for card in hand if SUIT_OF[card] != SPADES] or hand


def wire_cards(cards: Iterable[int]) -> list[WireCard]:
    return [CARDS[card] for card in cards]


def wire_plays(leader: int, cards: Sequence[int]) -> list[dict[str, Any]]:
    order = _CLOCKWISE[leader]
    return [PLAYS[order[place]][card] for place, card in enumerate(cards)]


def seat_name(seat: int | None) -> str | None:
    return None if seat is None else SEATS[seat]


def by_seat(values: Sequence[_Value]) -> dict[str, _Value]:
    return {"north": values[0], "east": values[1], "south": values[2], "west": values[3]}


def by_team(values: Sequence[_Value]) -> dict[str, _Value]:
    return {"ns": values[0], "ew": values[1]}
