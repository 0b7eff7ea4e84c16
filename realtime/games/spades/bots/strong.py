"""The strong bot without its search: it bids from a valuation, and plays by rules of thumb."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

from realtime.games.actions import Action
from realtime.games.game import View
from realtime.games.spades.bots.basic import partner_bid
from realtime.games.spades.bots.card_sets import TRUMPS, card_set, from_wire, height, members
from realtime.games.spades.bots.position import Position
from realtime.games.spades.bots.tactics import pick_card
from realtime.games.spades.bots.valuation import expected_tricks, nil_chance
from realtime.games.spades.cards import SEATS, TEAMS, TRICKS, team_of
from realtime.games.spades.moves import BID, BLIND_NIL, NIL, PLAY, REVEAL, exchange

# A missed target costs far more than a bag, so the team bids below what it expects.
_CAUTION = 0.8
_NIL_CHANCE_NEEDED = 0.6
_BLIND_NIL_DEFICIT = 150


def choose(view: View, legal: Sequence[Action], rng: Random) -> Action:
    if view["phase"] == "playing":
        return legal[0] if len(legal) == 1 else PLAY[pick_card(Position.seen_in(view))]
    if view["phase"] == "blind_nil_exchange":
        return _pass_cards(view)
    if "myHand" in view:
        return _bid(view)
    return BLIND_NIL if BLIND_NIL in legal and _must_gamble(view) else REVEAL


def _must_gamble(view: View) -> bool:
    seat = SEATS.index(view["mySeat"])
    ours, theirs = (view["scores"][TEAMS[team_of(side)]] for side in (seat, seat + 1))
    return theirs - ours >= _BLIND_NIL_DEFICIT and partner_bid(view) != "nil"


def _bid(view: View) -> Action:
    hand = from_wire(view["myHand"])
    partners = partner_bid(view)
    tricks = expected_tricks(hand)
    if isinstance(partners, str):
        return BID[_whole(tricks)]
    # A nil also gives up the tricks that the hand could have taken.
    if nil_chance(hand) >= _NIL_CHANCE_NEEDED + 0.1 * max(tricks - 1, 0):
        return NIL
    if partners is None:
        return BID[_whole(tricks)]
    return BID[_whole(tricks + partners - _CAUTION)]


def _whole(tricks: float) -> int:
    return max(0, min(TRICKS, round(tricks)))


def _pass_cards(view: View) -> Action:
    hand = from_wire(view["myHand"])
    if view["blindNilExchange"]["step"] == "blind_to_partner":
        pairs = combinations(members(hand), 2)
        return exchange(max(pairs, key=lambda pair: nil_chance(hand & ~card_set(pair))))
    return exchange(
        sorted(members(hand), key=lambda card: (bool(TRUMPS >> card & 1), height(card)))[:2]
    )
