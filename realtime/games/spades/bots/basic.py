"""The basic bot: it bids its spades and otherwise plays at random."""

from collections.abc import Sequence
from random import Random

from realtime.games.actions import Action, random_action
from realtime.games.game import View
from realtime.games.spades.cards import SEATS, TRICKS, partner_of
from realtime.games.spades.moves import BID, REVEAL
from realtime.games.spades.shapes import Bid


def choose(view: View, legal: Sequence[Action], rng: Random) -> Action:
    if view["phase"] != "bidding":
        return random_action(legal, rng)
    if "myHand" not in view:
        return REVEAL
    spades = sum(card["suit"] == "spades" for card in view["myHand"])
    partners = partner_bid(view)
    return BID[min(TRICKS, spades + (partners if isinstance(partners, int) else 0))]


def partner_bid(view: View) -> Bid | None:
    bid: Bid | None = view["bids"][SEATS[partner_of(SEATS.index(view["mySeat"]))]]
    return bid
