"""The view and the events of Spades."""

from typing import Any, Literal, NotRequired, TypedDict

from realtime.api.openapi.frame import InPlay
from realtime.games.spades.cards import Bid
from realtime.games.spades.deal import Phase

Seat = Literal["north", "east", "south", "west"]
Team = Literal["ns", "ew"]
ExchangeStep = Literal["blind_to_partner", "partner_to_blind"]


class SpadesCard(TypedDict):
    suit: Literal["spades", "hearts", "clubs", "diamonds"]
    rank: Literal["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


class PlayedCard(TypedDict):
    seat: Seat
    card: SpadesCard


class Trick(TypedDict):
    winner: Seat
    plays: list[PlayedCard]


class ByTeam(TypedDict):
    ns: int
    ew: int


class ScoredHand(TypedDict):
    handNumber: int
    bids: dict[Seat, Bid]
    teamBids: dict[Team, int | None]
    tricksWon: dict[Seat, int]
    lastTrick: Trick
    scoreDelta: ByTeam
    newBags: ByTeam
    bagPenalty: ByTeam
    scoresBefore: ByTeam
    bagsBefore: ByTeam
    scoresAfter: ByTeam
    bagsAfter: ByTeam


class BlindNilExchange(TypedDict):
    pending: list[Seat]
    currentBlindNilSeat: Seat
    step: ExchangeStep
    cardsFromBlind: list[SpadesCard] | None


class _ForPlayers(TypedDict, total=False):
    gameOver: bool
    winner: Team | None
    biddingOrder: list[Seat]
    teamBids: dict[Team, int | None]
    blindNilEligible: bool
    handRevealedSeats: list[Seat]
    blindNilExchange: BlindNilExchange | None
    leadSeat: Seat | None
    completedTricks: list[Trick]
    isFirstTrick: bool
    myHand: list[SpadesCard]
    validCards: list[SpadesCard]


class SpadesView(InPlay, _ForPlayers):
    """A spectator gets the required keys. `myHand` is withheld while blind nil is open to you."""

    gameType: Literal["spades"]
    phase: Phase
    handNumber: int
    dealerSeat: Seat
    scores: ByTeam
    bags: ByTeam
    bids: dict[Seat, Bid | None]
    tricksWon: dict[Seat, int]
    currentTrick: list[PlayedCard]
    currentBidderSeat: Seat | None
    currentPlayerSeat: Seat | None
    spadesbroken: bool
    handHistory: list[ScoredHand]


class HandDealt(TypedDict):
    """For one seat alone."""

    dealer: Seat
    biddingOrder: list[Seat]
    blindNilEligible: bool
    myHand: NotRequired[list[SpadesCard]]


class HandRevealed(TypedDict):
    """For that seat alone."""

    seat: Seat
    myHand: list[SpadesCard]


class SpadesBid(TypedDict):
    seat: Seat
    bidType: Literal["number", "nil", "blindNil"]
    bid: NotRequired[int]


class ExchangePrompt(TypedDict):
    """For the blind bidder and the partner alone."""

    direction: Literal["send", "receive"]
    count: int
    step: ExchangeStep
    currentBlindNilSeat: Seat


class TurnChange(TypedDict):
    activeSeat: Seat
    phase: Phase


class CardPlayed(PlayedCard):
    currentTrick: list[PlayedCard]
    nextPlayerSeat: Seat | None
    spadesBroken: bool


class TrickComplete(TypedDict):
    winnerSeat: Seat
    plays: list[PlayedCard]
    tricksWon: dict[Seat, int]


class HandScored(TypedDict):
    scoreDelta: ByTeam
    newTotals: ByTeam
    bags: ByTeam


class GameOver(TypedDict):
    winningTeam: Team
    finalScores: ByTeam


EVENTS: dict[str, Any] = {
    "HAND_DEALT": HandDealt,
    "HAND_REVEALED": HandRevealed,
    "BID_PLACED": SpadesBid,
    "BLIND_NIL_EXCHANGE_PROMPT": ExchangePrompt,
    "TURN_CHANGED": TurnChange,
    "CARD_PLAYED": CardPlayed,
    "TRICK_COMPLETE": TrickComplete,
    "HAND_SCORED": HandScored,
    "GAME_OVER": GameOver,
}
