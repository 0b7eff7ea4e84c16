"""Why a move is refused. A move made at the wrong moment is untimely; any other is just wrong."""

from typing import Any

from realtime.games.actions import Action, IllegalAction
from realtime.games.spades.bidding import open_bids, team_target
from realtime.games.spades.cards import (
    CARDS,
    SEATS,
    SUIT_OF,
    SUITS,
    TRICKS,
    card_number,
    partner_of,
    team_of,
    wire_cards,
)
from realtime.games.spades.deal import Deal
from realtime.games.spades.rules import BLIND_NIL_DEFICIT, CARDS_PASSED, Rules
from realtime.games.spades.shapes import Phase

_PHASE_OF: dict[str, Phase] = {
    "bid": "bidding",
    "reveal": "bidding",
    "exchange": "blind_nil_exchange",
    "play": "playing",
}
_NOW: dict[Phase, str] = {
    "bidding": "the table is bidding.",
    "blind_nil_exchange": "cards are being passed for a blind nil.",
    "playing": "the hand is being played.",
    "game_over": "the game is over.",
}
_NOT_BEHIND = f"Blind nil is open only to a team that is {BLIND_NIL_DEFICIT} or more points behind."
_CARD_SHAPE = 'A card looks like {"suit": "spades", "rank": "10"}.'


def objection_to(deal: Deal, seat: int, action: Action, rules: Rules) -> IllegalAction:
    kind = action.get("type")
    if not isinstance(kind, str) or kind not in _PHASE_OF:
        return IllegalAction("An action's type is bid, reveal, exchange or play.")
    if deal.phase != _PHASE_OF[kind]:
        return IllegalAction(f"You cannot {kind} now: {_NOW[deal.phase]}", untimely=True)
    if deal.turn is None:
        return IllegalAction("Wait for the next deal.", untimely=True)
    if kind == "reveal":
        if team_of(seat) == deal.blind_team and deal.bids[seat] is not None:
            return IllegalAction("You have already bid.", untimely=True)
        reason = None if deal.withheld(seat) else "Your cards are not being withheld."
    elif seat != deal.turn:
        # The protocol counts a pass by the wrong player as a bad request, not as a conflict.
        due = SEATS[deal.turn].title()
        return IllegalAction(f"It is {due}'s turn to {kind}.", untimely=kind != "exchange")
    elif kind == "bid":
        reason = _fault_in_bid(deal, seat, action.get("bid"), rules)
    elif kind == "exchange":
        reason = _fault_in_pass(deal, seat, action.get("cards"))
    else:
        reason = _fault_in_play(deal, seat, action.get("card"), rules)
    return IllegalAction(reason or "That action has a field that does not belong in it.")


def _fault_in_bid(deal: Deal, seat: int, bid: Any, rules: Rules) -> str | None:
    if isinstance(bid, bool) or bid not in (*range(TRICKS + 1), "nil", "blind_nil"):
        return 'A bid is a whole number from 0 to 13, "nil" or "blind_nil".'
    if bid in open_bids(deal, seat, rules):
        return None
    if bid == "blind_nil" and (fault := _fault_in_going_blind(deal, seat, rules)):
        return fault
    bid = bid if isinstance(bid, str) else int(bid)
    target = team_target(deal.bids[partner_of(seat)], bid, rules) or 0
    limit = f"at most {TRICKS}" if target > TRICKS else f"at least {rules.minimum_bid}"
    return f"That makes your team's bid {target}. It must be {limit}."


def _fault_in_going_blind(deal: Deal, seat: int, rules: Rules) -> str | None:
    if not rules.blind_nil:
        return "This table plays without blind nil."
    if team_of(seat) != deal.blind_team:
        return _NOT_BEHIND
    if seat in deal.revealed:
        return "You cannot bid blind nil after seeing your cards."
    return None if deal.may_bid_blind(seat) else "Your partner has already bid blind nil."


def _fault_in_pass(deal: Deal, seat: int, cards: Any) -> str | None:
    if not isinstance(cards, list) or len(cards) != CARDS_PASSED:
        return "Pass a list of exactly two cards."
    for card in cards:
        if fault := _fault_in_card(deal, seat, card):
            return fault
    return "Pass two different cards." if cards[0] == cards[1] else None


def _fault_in_play(deal: Deal, seat: int, card: Any, rules: Rules) -> str | None:
    if fault := _fault_in_card(deal, seat, card):
        return fault
    allowed = deal.playable(seat, rules)
    if card_number(card, rules.jokers) in allowed:
        return None
    if deal.trick and SUIT_OF[allowed[0]] == SUIT_OF[deal.trick[0]]:
        return f"You must follow suit: play {SUITS[SUIT_OF[allowed[0]]]}."
    if not deal.tricks and not rules.first_trick_spades:
        return "No spade may be played on the first trick."
    return "Spades cannot be led until one has been played."


def _fault_in_card(deal: Deal, seat: int, card: Any) -> str | None:
    if card not in CARDS:
        return _CARD_SHAPE
    if card not in wire_cards(deal.hands[seat]):
        rank = card["rank"].replace("_", " ")
        name = rank if "joker" in rank else f"{rank} of {card['suit']}"
        return f"You do not hold the {name}."
    return None
