"""The basic bot: it bids its spades and otherwise plays at random."""

from collections.abc import Sequence
from random import Random

from realtime.games.actions import Action, random_action
from realtime.games.game import View
from realtime.games.spades.cards import SEATS, TRICKS, partner_of
from realtime.games.spades.moves import BID, REVEAL


def choose(view: View, legal: Sequence[Action], rng: Random) -> Action:
    if view["phase"] != "bidding":
        return random_action(legal, rng)
    if "myHand" not in view:
        return REVEAL
    spades = sum(card["suit"] == "spades" for card in view["myHand"])
    partner_bid = view["bids"][SEATS[partner_of(SEATS.index(view["mySeat"]))]]
    return BID[min(TRICKS, spades + (partner_bid if isinstance(partner_bid, int) else 0))]
