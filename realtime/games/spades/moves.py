"""The actions that a seat may take. Prompts share these dicts: never change one."""

from collections.abc import Iterable
from typing import Final

from realtime.games.actions import Action
from realtime.games.spades.bidding import open_bids
from realtime.games.spades.cards import CARDS, TRICKS, wire_cards
from realtime.games.spades.deal import Deal
from realtime.games.spades.rules import CARDS_PASSED, Rules
from realtime.games.spades.shapes import Bid, BidAction, Legal, PlayAction, RevealAction

REVEAL: Final[RevealAction] = {"type": "reveal"}
BID: Final[tuple[BidAction, ...]] = tuple({"type": "bid", "bid": bid} for bid in range(TRICKS + 1))
NIL: Final[BidAction] = {"type": "bid", "bid": "nil"}
BLIND_NIL: Final[BidAction] = {"type": "bid", "bid": "blind_nil"}
_BID_ACTIONS: Final[dict[Bid, BidAction]] = {one["bid"]: one for one in (*BID, NIL, BLIND_NIL)}
PLAY: Final[tuple[PlayAction, ...]] = tuple({"type": "play", "card": card} for card in CARDS)


def exchange(cards: Iterable[int]) -> Action:
    return {"type": "exchange", "cards": wire_cards(cards)}


def legal_moves(deal: Deal, seat: int, rules: Rules) -> list[Legal]:
    if seat != deal.turn:
        return [REVEAL] if deal.may_reveal(seat) else []
    if deal.phase == "playing":
        return [PLAY[card] for card in deal.playable(seat, rules)]
    if deal.phase == "blind_nil_exchange":
        return [{"type": "exchange", "choose": CARDS_PASSED, "from": wire_cards(deal.hands[seat])}]
    moves: list[Legal] = [_BID_ACTIONS[bid] for bid in open_bids(deal, seat, rules)]
    if deal.may_reveal(seat):
        moves.append(REVEAL)
    return moves
