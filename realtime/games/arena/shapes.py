"""The view, the legal actions and the events of arena."""

from typing import Any, Final, Literal, TypedDict

from realtime.games.cash_shapes import (
    CASH_EVENTS,
    CashPlace,
    CashView,
    FinalStack,
    SeatNumber,
    Stack,
)
from realtime.games.events import EventType

Phase = Literal["waiting", "bidding", "renewing", "ended"]
Ending = Literal["target", "lastPlayer", "stalemate"]


class BidAction(TypedDict):
    type: Literal["bid"]
    card: int


class Bid(SeatNumber):
    card: int


class Score(SeatNumber):
    score: int


class Round(TypedDict):
    """`winner` is null for a prize that was lost."""

    prize: int
    bids: list[Bid]
    winner: int | None


class Result(TypedDict):
    reason: Ending
    winner: int | None
    pot: int
    rake: int


class Place(CashPlace):
    """A sealed bid stays among `cards`."""

    score: int
    cards: list[int]
    hasBid: bool


class ArenaView(CashView):
    phase: Phase
    places: list[Place | None]
    matchNumber: int
    cycle: int
    pot: int
    prize: int | None
    rounds: list[Round]
    lostInARow: int
    myBid: int | None
    result: Result | None


class Progress(TypedDict):
    handNumber: int
    matchNumber: int
    cycle: int
    scores: list[Score]


class CycleStarted(Progress):
    stake: int
    pot: int
    scoreTarget: int
    dealtIn: list[Stack]


class PrizeTurned(TypedDict):
    round: int
    prize: int


class BidsRevealed(Round):
    scores: list[Score]


class CycleEnded(Progress):
    """`result` is null while the match goes on."""

    result: Result | None


class MatchEnded(Progress):
    result: Result
    stacks: list[FinalStack]


HAND_STARTED: Final = EventType("HAND_STARTED", CycleStarted)
PRIZE_TURNED: Final = EventType("PRIZE_TURNED", PrizeTurned)
BID_PLACED: Final = EventType("BID_PLACED", SeatNumber)
BID_SEALED: Final = EventType("BID_SEALED", Bid)
BIDS_REVEALED: Final = EventType("BIDS_REVEALED", BidsRevealed)
HAND_ENDED: Final = EventType("HAND_ENDED", CycleEnded)
MATCH_ENDED: Final = EventType("MATCH_ENDED", MatchEnded)

EVENTS: Final[tuple[EventType[Any], ...]] = (
    *CASH_EVENTS,
    HAND_STARTED,
    PRIZE_TURNED,
    BID_PLACED,
    BID_SEALED,
    BIDS_REVEALED,
    HAND_ENDED,
    MATCH_ENDED,
)
