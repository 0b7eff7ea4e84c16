"""What the views and events of poker and arena have in common."""

from typing import Any, Final, TypedDict

from realtime.games.events import EventType
from realtime.games.settings import PublicSettings


class SeatNumber(TypedDict):
    seat: int


class SeatAmount(SeatNumber):
    amount: int


class Stack(SeatNumber):
    """`stack` leaves out the pot, and `topUp`, which waits for the hand to end."""

    stack: int
    topUp: int


class FinalStack(SeatNumber):
    stack: int
    net: int


class CashPlace(Stack):
    sittingOut: bool
    leaving: bool
    dealtIn: bool


class CashView(TypedDict):
    mySeat: int | None
    settings: PublicSettings
    handNumber: int
    toAct: list[int]


class ChipsAdded(Stack):
    amount: int


class TopUpApplied(ChipsAdded):
    returned: int


class SittingOut(SeatNumber):
    sittingOut: bool


class CashedOut(SeatAmount):
    """`vacates` is false while an arena stake is still in play."""

    vacates: bool


CHIPS_ADDED: Final = EventType("CHIPS_ADDED", ChipsAdded)
TOP_UP_APPLIED: Final = EventType("TOP_UP_APPLIED", TopUpApplied)
SITTING_OUT: Final = EventType("SITTING_OUT", SittingOut)
TIMED_OUT: Final = EventType("TIMED_OUT", SeatNumber)
LEAVING: Final = EventType("LEAVING", SeatNumber)
CASHED_OUT: Final = EventType("CASHED_OUT", CashedOut)

CASH_EVENTS: Final[tuple[EventType[Any], ...]] = (
    CHIPS_ADDED,
    TOP_UP_APPLIED,
    SITTING_OUT,
    TIMED_OUT,
    LEAVING,
    CASHED_OUT,
)
