"""The bidding and scoring of one match of Goofspiel."""

from collections import Counter
from typing import Final

import msgspec

from realtime.games.arena.shapes import Bid, Result, Round, Score

CARDS: Final = range(1, 14)


class Bidder(msgspec.Struct):
    # A sealed bid stays among these until it is revealed, so they are no secret.
    cards: list[int] = []
    bid: int | None = None
    score: int = 0


class Match(msgspec.Struct, kw_only=True):
    number: int
    bidders: dict[int, Bidder]
    cycle: int = 0
    prizes: list[int] = []  # The first is face up. Empty between cycles and after the match.
    rounds: list[Round] = []  # Of this cycle. Views share these and `result`: never change one.
    lost_in_a_row: int = 0
    result: Result | None = None

    def renew(self, prizes: list[int]) -> None:
        self.cycle += 1
        self.prizes = prizes
        self.rounds = []
        for bidder in self.bidders.values():
            bidder.cards = list(CARDS)

    def yet_to_bid(self) -> list[int]:
        if not self.prizes:
            return []
        return [seat for seat, bidder in self.bidders.items() if bidder.bid is None]

    def reveal(self) -> Round:
        """Open the bids. The highest card that nobody else bid scores the prize."""
        bids: list[Bid] = []
        for seat, bidder in self.bidders.items():
            assert bidder.bid is not None
            bids.append({"seat": seat, "card": bidder.bid})
            bidder.cards.remove(bidder.bid)
            bidder.bid = None
        times_bid = Counter(bid["card"] for bid in bids)
        alone = {bid["card"]: bid["seat"] for bid in bids if times_bid[bid["card"]] == 1}
        prize, winner = self.prizes.pop(0), alone[max(alone)] if alone else None
        if winner is None:
            self.lost_in_a_row += 1
        else:
            self.lost_in_a_row = 0
            self.bidders[winner].score += prize
        self.rounds.append({"prize": prize, "bids": bids, "winner": winner})
        return self.rounds[-1]

    def finish(self, result: Result) -> None:
        """End the match. Bids that are still sealed are never opened."""
        self.result = result
        self.prizes = []
        for bidder in self.bidders.values():
            bidder.bid = None

    def scores(self) -> list[Score]:
        return [{"seat": seat, "score": bidder.score} for seat, bidder in self.bidders.items()]
