"""Which bids are open to a seat, and the contracts that the bids make."""

from collections.abc import Sequence

from realtime.games.spades.cards import TRICKS, clockwise_from, partner_of
from realtime.games.spades.deal import Deal
from realtime.games.spades.rules import Rules
from realtime.games.spades.shapes import Bid


def as_recorded(bid: Bid, rules: Rules) -> Bid:
    return "nil" if bid == 0 and rules.bidding == "individual" else bid


def team_target(first: Bid | None, second: Bid | None, rules: Rules) -> int | None:
    """The tricks that a team must take, from its bids in order. None for a double nil."""
    if not isinstance(first, int):
        return second if isinstance(second, int) else None
    if not isinstance(second, int):
        return first
    return first + second if rules.bidding == "individual" else second


def team_targets(bids: Sequence[Bid | None], opener: int, rules: Rules) -> list[int | None]:
    """Each team's target. Both are None until all four have bid."""
    targets: list[int | None] = [None, None]
    if None not in bids:
        for seat in clockwise_from(opener)[:2]:
            targets[seat % 2] = team_target(bids[seat], bids[partner_of(seat)], rules)
    return targets


def open_bids(deal: Deal, seat: int, rules: Rules) -> list[Bid]:
    """A team's first bid is free. Its second must bring the target within the limits."""
    bids: list[Bid] = [*range(TRICKS + 1), "nil"]
    if deal.may_bid_blind(seat):
        bids.append("blind_nil")
    first = deal.bids[partner_of(seat)]
    if first is None:
        return bids
    least = rules.minimum_bid or 0
    return [bid for bid in bids if least <= (team_target(first, bid, rules) or 0) <= TRICKS]
