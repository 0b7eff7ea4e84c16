"""The strong bot without its search: it bids from a valuation, and plays by rules of thumb."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

from realtime.games.actions import Action
from realtime.games.game import View
from realtime.games.spades.bots.basic import nearest_number, partner_bid
from realtime.games.spades.bots.card_sets import TRUMPS, card_set, from_wire, height, members
from realtime.games.spades.bots.position import Position
from realtime.games.spades.bots.tactics import pick_card
from realtime.games.spades.bots.valuation import expected_tricks, nil_chance
from realtime.games.spades.cards import SEATS, TEAMS, team_of
from realtime.games.spades.moves import BLIND_NIL, NIL, PLAY, REVEAL, exchange
from realtime.games.spades.rules import read_rules

# A missed target costs far more than a bag, so the team bids below what it expects.
_CAUTION = 0.8
_BLIND_NIL_DEFICIT = 150


def choose(view: View, legal: Sequence[Action], rng: Random) -> Action:
    if view["phase"] == "playing":
        return legal[0] if len(legal) == 1 else PLAY[pick_card(Position.seen_in(view))]
    if view["phase"] == "blind_nil_exchange":
        return _pass_cards(view)
    if "myHand" in view:
        return _bid(view, legal)
    return BLIND_NIL if BLIND_NIL in legal and _must_gamble(view) else REVEAL


def _must_gamble(view: View) -> bool:
    seat = SEATS.index(view["mySeat"])
    ours, theirs = (view["scores"][TEAMS[team_of(side)]] for side in (seat, seat + 1))
    return theirs - ours >= _BLIND_NIL_DEFICIT and partner_bid(view) != "nil"


def _bid(view: View, legal: Sequence[Action]) -> Action:
    rules = read_rules(view["rules"])
    hand = from_wire(view["myHand"], rules.jokers)
    partners = partner_bid(view)
    tricks = expected_tricks(hand, rules.jokers)
    if isinstance(partners, str):
        return nearest_number(view, legal, tricks)
    if NIL in legal and _nil_pays(nil_chance(hand, rules.jokers), tricks, rules.nil_points):
        return NIL
    if rules.bidding == "individual":
        return nearest_number(view, legal, tricks - _CAUTION / 2)
    return nearest_number(view, legal, tricks if partners is None else tricks + partners - _CAUTION)


def _nil_pays(chance: float, tricks: float, stake: int) -> bool:
    """A nil must win more than the tricks that it gives up, of which there is always about one."""
    return stake * (2 * chance - 1) >= 10 * max(tricks, 1)


def _pass_cards(view: View) -> Action:
    jokers = view["rules"]["jokers"]
    hand = from_wire(view["myHand"], jokers)
    if view["blindNilExchange"]["step"] == "blind_to_partner":
        pairs = combinations(members(hand), 2)
        return exchange(max(pairs, key=lambda pair: nil_chance(hand & ~card_set(pair), jokers)))
    return exchange(
        sorted(members(hand), key=lambda card: (bool(TRUMPS >> card & 1), height(card)))[:2]
    )
