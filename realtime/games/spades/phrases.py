"""The phrases of Spades. A comment gives each one's arguments; seats and cards go by number."""

from typing import Any, Final

from realtime.games.events import EventType
from realtime.games.shorthand import Shorthand, arg, each, viewed
from realtime.games.spades import shapes
from realtime.games.spades.cards import CARDS, SEATS

SHORTHAND: Final = Shorthand(cards=CARDS, seats=SEATS)
_phrase = SHORTHAND.phrase


def _seat(number: int) -> Any:
    return arg(number, "seats")


def _set(**values: Any) -> list[Any]:
    return [["set", [key], value] for key, value in values.items()]


def _event(kind: EventType[Any], **payload: Any) -> Any:
    return {"type": kind.name, "payload": payload}


def _hand_dealt(**hand: Any) -> Any:
    order, withheld = viewed("biddingOrder"), viewed("blindNilEligible")
    facts = {"dealer": viewed("dealerSeat"), "biddingOrder": order, "blindNilEligible": withheld}
    return _event(shapes.HAND_DEALT, **facts, **hand)


_CARDS = each(arg(0), arg(0, "cards"))
_TRICK = viewed("currentTrick")
_NEXT_PLAYER = _event(shapes.TURN_CHANGED, activeSeat=viewed("currentPlayerSeat"), phase="playing")

# The hand's number, and the dealer.
NEW_HAND: Final = _phrase(
    *_set(handNumber=arg(0), dealerSeat=_seat(1), spadesbroken=False),
    *_set(bids=dict.fromkeys(SEATS), tricksWon=dict.fromkeys(SEATS, 0)),
)
# The order of bidding.
NEW_HAND_FOR_PLAYERS: Final = _phrase(
    *_set(biddingOrder=each(arg(0), _seat(0)), teamBids={"ns": None, "ew": None}),
    *_set(handRevealedSeats=[], leadSeat=None, completedTricks=[], isFirstTrick=True),
)
_HAND = _set(myHand=_CARDS, blindNilEligible=False)
# The cards.
HAND: Final = _phrase(*_HAND)
DEALT: Final = _phrase(*_HAND, _hand_dealt(myHand=viewed("myHand")))
WITHHELD: Final = _phrase(["drop", ["myHand"]], *_set(blindNilEligible=True), _hand_dealt())
# The phase, the seat that is due, and that seat again as the bidder or the player.
TURN: Final = _phrase(
    *_set(phase=arg(0), currentBidderSeat=_seat(2), currentPlayerSeat=_seat(3)),
    _event(shapes.TURN_CHANGED, activeSeat=_seat(1), phase=arg(0)),
)

# The bids.
MAY_BID: Final = _phrase(["set", ["prompt", "legal"], each(arg(0), {"type": "bid", "bid": arg(0)})])
# The seat, and its number of tricks.
BID: Final = _phrase(
    ["set", ["bids", _seat(0)], arg(1)],
    _event(shapes.BID_PLACED, seat=_seat(0), bidType="number", bid=arg(1)),
)
TEAM_BIDS: Final = _phrase(*_set(teamBids={"ns": arg(0), "ew": arg(1)}))

# The cards.
MAY_PLAY: Final = _phrase(
    *_set(validCards=_CARDS),
    ["set", ["prompt", "legal"], each(viewed("validCards"), {"type": "play", "card": arg(0)})],
)
# The card's place in the hand.
LEAVES_HAND: Final = _phrase(["drop", ["myHand", arg(0)]], ["drop", ["validCards"]])
_PLAYED = {"seat": _seat(0), "card": arg(1, "cards")}
_CARD = (
    ["add", ["currentTrick"], _PLAYED],
    *_set(currentPlayerSeat=_seat(2)),
    _event(
        shapes.CARD_PLAYED,
        **_PLAYED,
        currentTrick=_TRICK,
        nextPlayerSeat=_seat(2),
        spadesBroken=viewed("spadesbroken"),
    ),
)
# The seat, the card, and the next seat.
CARD: Final = _phrase(*_CARD)
CARD_AND_TURN: Final = _phrase(*_CARD, _NEXT_PLAYER)
BREAKING_CARD: Final = _phrase(*_set(spadesbroken=True), *_CARD)
BREAKING_CARD_AND_TURN: Final = _phrase(*_set(spadesbroken=True), *_CARD, _NEXT_PLAYER)

# The winner, and how many tricks that makes.
TRICK: Final = _phrase(
    ["set", ["tricksWon", _seat(0)], arg(1)],
    _event(shapes.TRICK_COMPLETE, winnerSeat=_seat(0), plays=_TRICK, tricksWon=viewed("tricksWon")),
)
# The winner.
TRICK_FOR_PLAYERS: Final = _phrase(
    ["add", ["completedTricks"], {"winner": _seat(0), "plays": _TRICK}],
    *_set(leadSeat=_seat(0), isFirstTrick=False),
)
NEXT_TRICK: Final = _phrase(*_set(currentTrick=[]), _NEXT_PLAYER)

SCORE_KEYS: Final = ("teamBids", "scoreDelta", "newBags", "bagPenalty", "scoresAfter", "bagsAfter")
_SCORE = {key: {"ns": arg(2 * n), "ew": arg(2 * n + 1)} for n, key in enumerate(SCORE_KEYS)}
_SCORED_HAND = {
    **{key: viewed(key) for key in ("handNumber", "bids", "tricksWon")},
    "lastTrick": {"winner": _seat(2 * len(SCORE_KEYS)), "plays": _TRICK},
    "scoresBefore": viewed("scores"),
    "bagsBefore": viewed("bags"),
    **_SCORE,
}
# Two numbers for each of SCORE_KEYS, and the winner of the last trick.
SCORE: Final = _phrase(
    ["add", ["handHistory"], _SCORED_HAND],
    *_set(scores=_SCORE["scoresAfter"], bags=_SCORE["bagsAfter"], currentTrick=[]),
    _event(
        shapes.HAND_SCORED,
        scoreDelta=_SCORE["scoreDelta"],
        newTotals=viewed("scores"),
        bags=viewed("bags"),
    ),
)
