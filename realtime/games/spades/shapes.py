"""The views, the legal actions and the events of Spades."""

from typing import Any, Final, Literal, NotRequired, TypedDict

import msgspec

from realtime.games.events import EventType

Seat = Literal["north", "east", "south", "west"]
Team = Literal["ns", "ew"]
Suit = Literal["spades", "hearts", "clubs", "diamonds"]
PlainRank = Literal["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
# A joker is a spade in every way, so that is its suit.
Rank = Literal[PlainRank, "little_joker", "big_joker"]
Bidding = Literal["individual", "team"]
Jokers = Literal["none", "two", "deuce"]
Bid = int | Literal["nil", "blind_nil"]
Phase = Literal["bidding", "blind_nil_exchange", "playing", "game_over"]
ExchangeStep = Literal["blind_to_partner", "partner_to_blind"]


class Card(TypedDict):
    suit: Suit
    rank: Rank


class RevealAction(TypedDict):
    type: Literal["reveal"]


class BidAction(TypedDict):
    type: Literal["bid"]
    bid: Bid


class PlayAction(TypedDict):
    type: Literal["play"]
    card: Card


# Answered with `cards`: as many as `choose` says, out of `from`.
ExchangeChoice = TypedDict(
    "ExchangeChoice", {"type": Literal["exchange"], "choose": int, "from": list[Card]}
)
Legal = RevealAction | BidAction | PlayAction | ExchangeChoice


class PlayedCard(TypedDict):
    seat: Seat
    card: Card


class TakenTrick(TypedDict):
    winner: Seat
    plays: list[PlayedCard]


class ByTeam(TypedDict):
    ns: int
    ew: int


class ScoredHand(TypedDict):
    handNumber: int
    bids: dict[Seat, Bid | None]
    teamBids: dict[Team, int | None]
    tricksWon: dict[Seat, int]
    lastTrick: TakenTrick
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
    cardsFromBlind: list[Card] | None


class ShownRules(TypedDict):
    """The rules in force, under the names of the settings. Null is no limit."""

    bidding: Bidding
    targetScore: int
    losingScore: int | None
    maxHands: int | None
    nilPoints: int
    blindNil: bool
    failedNilCounts: bool
    bagLimit: int | None
    minimumBid: int | None
    tenFor200: bool
    firstTrickSpades: bool
    jokers: Jokers


class SpectatorView(TypedDict):
    rules: ShownRules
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


class OwnCards(TypedDict, total=False):
    myHand: list[Card]
    validCards: list[Card]


class PlayerView(SpectatorView, OwnCards):
    """`myHand` is withheld while blind nil is open to you. `validCards` comes on your turn."""

    mySeat: Seat
    gameOver: bool
    winner: Team | None
    biddingOrder: list[Seat]
    teamBids: dict[Team, int | None]
    blindNilEligible: bool
    handRevealedSeats: list[Seat]
    blindNilExchange: BlindNilExchange | None
    leadSeat: Seat | None
    completedTricks: list[TakenTrick]
    isFirstTrick: bool


class HandDealt(TypedDict):
    """For one seat alone."""

    dealer: Seat
    biddingOrder: list[Seat]
    blindNilEligible: bool
    myHand: NotRequired[list[Card]]


class HandRevealed(TypedDict):
    """For that seat alone."""

    seat: Seat
    myHand: list[Card]


class BidPlaced(TypedDict):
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


# Nearly every move is a card, and a Struct is quicker to build and encode than a dict.
class CardPlayed(msgspec.Struct, rename="camel", gc=False):
    seat: Seat
    card: Card
    current_trick: list[PlayedCard]
    next_player_seat: Seat | None
    spades_broken: bool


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


HAND_DEALT: Final = EventType("HAND_DEALT", HandDealt)
HAND_REVEALED: Final = EventType("HAND_REVEALED", HandRevealed)
BID_PLACED: Final = EventType("BID_PLACED", BidPlaced)
BLIND_NIL_EXCHANGE_PROMPT: Final = EventType("BLIND_NIL_EXCHANGE_PROMPT", ExchangePrompt)
TURN_CHANGED: Final = EventType("TURN_CHANGED", TurnChange)
CARD_PLAYED: Final = EventType("CARD_PLAYED", CardPlayed)
TRICK_COMPLETE: Final = EventType("TRICK_COMPLETE", TrickComplete)
HAND_SCORED: Final = EventType("HAND_SCORED", HandScored)
GAME_OVER: Final = EventType("GAME_OVER", GameOver)

EVENTS: Final[tuple[EventType[Any], ...]] = (
    HAND_DEALT,
    HAND_REVEALED,
    BID_PLACED,
    BLIND_NIL_EXCHANGE_PROMPT,
    TURN_CHANGED,
    CARD_PLAYED,
    TRICK_COMPLETE,
    HAND_SCORED,
    GAME_OVER,
)
