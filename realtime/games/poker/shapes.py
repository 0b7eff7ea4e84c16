"""The view, the legal actions and the events of poker."""

from collections.abc import Sequence
from typing import Annotated, Any, Final, Literal, NotRequired, TypedDict

from msgspec import Meta

from realtime.games.cash_shapes import (
    CASH_EVENTS,
    CashPlace,
    CashView,
    FinalStack,
    SeatAmount,
    SeatNumber,
)
from realtime.games.events import EventType

Cards = Sequence[Annotated[str, Meta(pattern="^[2-9TJQKA][cdhs]$")]]
ActionType = Literal["fold", "check", "call", "raise"]
Street = Literal["preflop", "flop", "turn", "river"]
Phase = Literal["waiting", Street, "ended"]


class PlainAction(TypedDict):
    type: Literal["fold", "check", "call"]


class RaiseRange(TypedDict):
    """Send an `amount` from `min` to `max`: your total for the street."""

    type: Literal["raise"]
    min: int
    max: int


Legal = PlainAction | RaiseRange


class OpenPot(TypedDict):
    amount: int
    seats: list[int]


class WonPot(OpenPot):
    """`amount` is before the rake."""

    rake: int
    winners: list[SeatAmount]


class SeatCards(SeatNumber):
    cards: Cards


class ShownHand(SeatCards):
    hand: str


class Result(TypedDict):
    handNumber: int
    board: Cards
    pot: int
    rake: int
    returned: SeatAmount | None
    pots: list[WonPot]
    winners: list[int]
    shown: list[ShownHand]
    stacks: list[FinalStack]


class Place(CashPlace):
    """`cards` is null unless they are yours or shown down. `showing` is what its player showed."""

    cards: Cards | None
    showing: Cards
    bet: int
    folded: bool
    allIn: bool
    lastAction: ActionType | None
    waitingForBlind: bool
    postingBlind: bool


class Buttons(TypedDict):
    button: int | None
    smallBlindSeat: int | None
    bigBlindSeat: int | None


class PokerView(CashView, Buttons):
    """`pot` has this street's bets in it, and `pots` does not."""

    phase: Phase
    places: list[Place | None]
    board: Cards
    pot: int
    pots: list[OpenPot]
    bet: int
    toCall: int
    result: Result | None
    myHandName: str | None


class DealtIn(SeatNumber):
    """`posted` marks a big blind that was paid out of turn, to be dealt in. Old hands lack it."""

    startingStack: int
    ante: int
    bet: int
    stack: int
    posted: NotRequired[bool]


class HandStarted(Buttons):
    handNumber: int
    smallBlind: int
    bigBlind: int
    ante: int
    rakePercent: float
    rakeCap: int
    pot: int
    dealtIn: list[DealtIn]


class TurnStarted(SeatNumber):
    toCall: int


class PlayerActed(SeatNumber):
    action: ActionType
    paid: int
    bet: int
    stack: int
    pot: int


class BoardDealt(TypedDict):
    street: Street
    cards: Cards
    board: Cards
    pot: int


HAND_STARTED: Final = EventType("HAND_STARTED", HandStarted)
POSTING_BLIND: Final = EventType("POSTING_BLIND", SeatNumber)
HOLE_CARDS: Final = EventType("HOLE_CARDS", SeatCards)
TURN_STARTED: Final = EventType("TURN_STARTED", TurnStarted)
PLAYER_ACTED: Final = EventType("PLAYER_ACTED", PlayerActed)
BOARD_DEALT: Final = EventType("BOARD_DEALT", BoardDealt)
CARDS_SHOWN: Final = EventType("CARDS_SHOWN", SeatCards)
CARDS_REVEALED: Final = EventType("CARDS_REVEALED", SeatCards)
CARDS_MUCKED: Final = EventType("CARDS_MUCKED", SeatNumber)
HAND_ENDED: Final = EventType("HAND_ENDED", Result)

EVENTS: Final[tuple[EventType[Any], ...]] = (
    *CASH_EVENTS,
    HAND_STARTED,
    POSTING_BLIND,
    HOLE_CARDS,
    TURN_STARTED,
    PLAYER_ACTED,
    BOARD_DEALT,
    CARDS_SHOWN,
    CARDS_REVEALED,
    CARDS_MUCKED,
    HAND_ENDED,
)
