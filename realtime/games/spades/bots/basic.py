"""The basic bot: it bids its spades and otherwise plays at random."""

from collections.abc import Sequence
from random import Random

from realtime.games.actions import Action, random_action
from realtime.games.game import View
from realtime.games.spades.cards import SEATS, partner_of
from realtime.games.spades.moves import BID, NIL, REVEAL
from realtime.games.spades.shapes import Bid


def choose(view: View, legal: Sequence[Action], rng: Random) -> Action:
    if view["phase"] != "bidding":
        return random_action(legal, rng)
    if "myHand" not in view:
        return REVEAL
    spades = sum(card["suit"] == "spades" for card in view["myHand"])
    partners = partner_bid(view)
    if isinstance(partners, int) and view["rules"]["bidding"] == "team":
        spades += partners
    return nearest_number(view, legal, spades)


def nearest_number(view: View, legal: Sequence[Action], tricks: float) -> Action:
    """The legal bid that is nearest to `tricks`, and is no nil unless nothing else is left."""
    least = 1 if view["rules"]["bidding"] == "individual" else 0
    numbers = [
        one["bid"] for one in legal if isinstance(one.get("bid"), int) and one["bid"] >= least
    ]
    if not numbers:
        return NIL
    return BID[max(numbers[0], min(numbers[-1], round(tricks)))]


def partner_bid(view: View) -> Bid | None:
    bid: Bid | None = view["bids"][SEATS[partner_of(SEATS.index(view["mySeat"]))]]
    return bid
