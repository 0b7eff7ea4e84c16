"""Spades for a learner, under any house rules. Seats are in order from the observer."""

from collections.abc import Sequence
from typing import Final

from realtime.games.actions import Action
from realtime.games.encoding import Encoding, marks, squashed
from realtime.games.game import View
from realtime.games.spades.cards import (
    CARDS,
    DECKS,
    SEATS,
    SUITS,
    TEAMS,
    TRICKS,
    clockwise_from,
    team_of,
)
from realtime.games.spades.shapes import Card, ShownRules

_BIDS: Final = (*range(TRICKS + 1), "nil", "blind_nil")
_PHASES: Final = ("bidding", "blind_nil_exchange", "playing", "game_over")
FIRST_BID: Final = len(CARDS)
REVEAL: Final = FIRST_BID + len(_BIDS)

# Where each run of marks starts: the hand is first, and the rest have a part for each seat.
_PASSED: Final = len(CARDS)
_TRICK: Final = _PASSED + len(CARDS)
_PLAYED: Final = _TRICK + 4 * len(CARDS)
_VOIDS: Final = _PLAYED + 4 * len(CARDS)
_BID: Final = _VOIDS + 4 * len(SUITS)
_DEALER: Final = _BID + 4 * len(_BIDS)
_PHASE: Final = _DEALER + 4
_MARKS: Final = _PHASE + len(_PHASES)
_SIZE: Final = _MARKS + 24

_NUMBERS: Final = {
    jokers: {
        suit: {CARDS[n]["rank"]: n for n in deck if CARDS[n]["suit"] == suit} for suit in SUITS
    }
    for jokers, deck in DECKS.items()
}
_PLACES_FROM: Final = {
    name: {SEATS[other]: place for place, other in enumerate(clockwise_from(seat))}
    for seat, name in enumerate(SEATS)
}


def observe(view: View, picked: Sequence[Card]) -> list[float]:
    numbers, place_of = _NUMBERS[view["rules"]["jokers"]], _PLACES_FROM[view["mySeat"]]
    passed = (view["blindNilExchange"] or {}).get("cardsFromBlind") or picked
    ones = [numbers[card["suit"]][card["rank"]] for card in view.get("myHand", ())]
    ones += [_PASSED + numbers[card["suit"]][card["rank"]] for card in passed]
    tricks = [(_PLAYED, trick["plays"]) for trick in view["completedTricks"]]
    for start, plays in (*tricks, (_TRICK, view["currentTrick"])):
        for play in plays:
            card, place = play["card"], place_of[play["seat"]]
            ones.append(start + place * len(CARDS) + numbers[card["suit"]][card["rank"]])
            if card["suit"] != (led := plays[0]["card"]["suit"]):
                ones.append(_VOIDS + place * len(SUITS) + SUITS.index(led))
    for seat, bid in view["bids"].items():
        if bid is not None:
            ones.append(_BID + place_of[seat] * len(_BIDS) + _BIDS.index(bid))
    ones += (_DEALER + place_of[view["dealerSeat"]], _PHASE + _PHASES.index(view["phase"]))
    values = marks(_MARKS, ones)
    values += [view["tricksWon"][seat] / TRICKS for seat in place_of]
    values.append(view["spadesbroken"])
    mine = team_of(SEATS.index(view["mySeat"]))
    for team in (TEAMS[mine], TEAMS[1 - mine]):
        values += (
            (view["teamBids"][team] or 0) / TRICKS,
            squashed(view["scores"][team], view["rules"]["targetScore"]),
            squashed(view["bags"][team], view["rules"]["bagLimit"] or 10),
        )
    values += _rules(view["rules"], view["handNumber"])
    return values


def _rules(rules: ShownRules, hand_number: int) -> tuple[float, ...]:
    """A limit that is switched off is 0."""
    return (
        rules["bidding"] == "team",
        squashed(rules["targetScore"], 500),
        squashed(rules["losingScore"] or 0, 500),
        min(hand_number / rules["maxHands"], 1) if rules["maxHands"] else 0,
        squashed(rules["nilPoints"], 100),
        rules["blindNil"],
        rules["failedNilCounts"],
        squashed(rules["bagLimit"] or 0, 10),
        (rules["minimumBid"] or 0) / TRICKS,
        rules["tenFor200"],
        rules["firstTrickSpades"],
        rules["jokers"] != "none",
        rules["jokers"] == "deuce",
    )


def number(view: View, legal: Sequence[Action]) -> dict[int, Action]:
    """A card has one number, whether it is played or passed."""
    numbers, offered = _NUMBERS[view["rules"]["jokers"]], {}
    for action in legal:
        if card := action.get("card"):
            offered[numbers[card["suit"]][card["rank"]]] = action
        else:
            offered[FIRST_BID + _BIDS.index(action["bid"]) if "bid" in action else REVEAL] = action
    return offered


ENCODING: Final = Encoding(_SIZE, observe, REVEAL + 1, number)
