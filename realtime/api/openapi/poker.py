"""The view and the events of poker."""

from typing import Annotated, Any, Literal, TypedDict

from msgspec import Meta

from realtime.api.openapi.cash import CashView, FinalStack, Place, SeatAmount, SeatNumber
from realtime.games.poker.settings import PokerSettings

Cards = list[Annotated[str, Meta(pattern="^[2-9TJQKA][cdhs]$")]]
ActionType = Literal["fold", "check", "call", "raise"]


class Pot(TypedDict):
    amount: int
    seats: list[int]


class WonPot(Pot):
    """`amount` is before the rake."""

    rake: int
    winners: list[SeatAmount]


class SeatCards(SeatNumber):
    cards: Cards


class ShownHand(SeatCards):
    hand: str


class PokerResult(TypedDict):
    handNumber: int
    board: Cards
    pot: int
    rake: int
    returned: SeatAmount | None
    pots: list[WonPot]
    winners: list[int]
    shown: list[ShownHand]
    stacks: list[FinalStack]


class PokerPlace(Place):
    """`cards` is null unless they are yours or shown."""

    cards: Cards | None
    bet: int
    folded: bool
    allIn: bool
    lastAction: ActionType | None
    waitingForBlind: bool
    postingBlind: bool


class _Buttons(TypedDict):
    button: int | None
    smallBlindSeat: int | None
    bigBlindSeat: int | None


class PokerView(CashView, _Buttons):
    """`pot` has this street's bets in it, and `pots` does not."""

    gameType: Literal["poker"]
    settings: PokerSettings
    phase: Literal["waiting", "preflop", "flop", "turn", "river", "ended"]
    places: list[PokerPlace | None]
    board: Cards
    pots: list[Pot]
    bet: int
    toCall: int
    result: PokerResult | None


class Posted(SeatNumber):
    startingStack: int
    ante: int
    bet: int
    stack: int
    posted: bool


class PokerHandStarted(_Buttons):
    handNumber: int
    smallBlind: int
    bigBlind: int
    ante: int
    rakePercent: float
    rakeCap: int
    pot: int
    dealtIn: list[Posted]


class TurnStarted(SeatNumber):
    toCall: int


class PlayerActed(SeatNumber):
    action: ActionType
    paid: int
    bet: int
    stack: int
    pot: int


class BoardDealt(TypedDict):
    street: Literal["flop", "turn", "river"]
    cards: Cards
    board: Cards
    pot: int


EVENTS: dict[str, Any] = {
    "HAND_STARTED": PokerHandStarted,
    "POSTING_BLIND": SeatNumber,
    "HOLE_CARDS": SeatCards,
    "TURN_STARTED": TurnStarted,
    "PLAYER_ACTED": PlayerActed,
    "BOARD_DEALT": BoardDealt,
    "CARDS_SHOWN": SeatCards,
    "CARDS_MUCKED": SeatNumber,
    "HAND_ENDED": PokerResult,
}
