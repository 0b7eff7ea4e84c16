"""What the views and events of poker and arena have in common."""

from typing import Any, TypedDict

from realtime.api.openapi.frame import InPlay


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


class Place(Stack):
    sittingOut: bool
    leaving: bool
    dealtIn: bool


class CashView(InPlay):
    handNumber: int
    toAct: list[int]
    pot: int


class ChipsAdded(Stack):
    amount: int


class TopUpApplied(ChipsAdded):
    returned: int


class SittingOut(SeatNumber):
    sittingOut: bool


class CashedOut(SeatAmount):
    """`vacates` is false while an arena stake is still in play."""

    vacates: bool


EVENTS: dict[str, Any] = {
    "CHIPS_ADDED": ChipsAdded,
    "TOP_UP_APPLIED": TopUpApplied,
    "SITTING_OUT": SittingOut,
    "TIMED_OUT": SeatNumber,
    "LEAVING": SeatNumber,
    "CASHED_OUT": CashedOut,
}
