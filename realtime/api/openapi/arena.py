"""The view and the events of arena."""

from typing import Any, Literal, TypedDict

from realtime.api.openapi.cash import CashView, FinalStack, Place, SeatNumber, Stack
from realtime.games.arena.settings import ArenaSettings


class ArenaBid(SeatNumber):
    card: int


class Score(SeatNumber):
    score: int


class Round(TypedDict):
    """`winner` is null for a prize that was lost."""

    prize: int
    bids: list[ArenaBid]
    winner: int | None


class MatchResult(TypedDict):
    reason: Literal["target", "lastPlayer", "stalemate"]
    winner: int | None
    pot: int
    rake: int


class ArenaPlace(Place):
    """A sealed bid stays among `cards`."""

    score: int
    cards: list[int]
    hasBid: bool


class ArenaView(CashView):
    gameType: Literal["arena"]
    settings: ArenaSettings
    phase: Literal["waiting", "bidding", "renewing", "ended"]
    places: list[ArenaPlace | None]
    matchNumber: int
    cycle: int
    prize: int | None
    rounds: list[Round]
    lostInARow: int
    myBid: int | None
    result: MatchResult | None


class _Progress(TypedDict):
    handNumber: int
    matchNumber: int
    cycle: int
    scores: list[Score]


class CycleStarted(_Progress):
    stake: int
    pot: int
    scoreTarget: int
    dealtIn: list[Stack]


class PrizeTurned(TypedDict):
    round: int
    prize: int


class BidsRevealed(Round):
    scores: list[Score]


class CycleEnded(_Progress):
    result: None


class MatchEnded(_Progress):
    result: MatchResult
    stacks: list[FinalStack]


EVENTS: dict[str, Any] = {
    "HAND_STARTED": CycleStarted,
    "PRIZE_TURNED": PrizeTurned,
    "BID_PLACED": SeatNumber,
    "BID_SEALED": ArenaBid,
    "BIDS_REVEALED": BidsRevealed,
    "HAND_ENDED": CycleEnded,
    "MATCH_ENDED": MatchEnded,
}
