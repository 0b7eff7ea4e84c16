"""One deal, from the first bid to the last trick. Its methods trust that a move is legal."""

from collections.abc import Sequence

import msgspec

from realtime.games.spades.cards import (
    SPADES,
    SUIT_OF,
    TRICKS,
    clockwise_from,
    partner_of,
    playable,
    team_of,
    winning_place,
)
from realtime.games.spades.rules import Rules
from realtime.games.spades.shapes import Bid, Phase


class Trick(msgspec.Struct, frozen=True, gc=False):
    leader: int
    cards: tuple[int, ...]
    winner: int


class Deal(msgspec.Struct, kw_only=True):
    """With its defaults, this stands for the time before the first deal."""

    number: int = 0
    phase: Phase = "bidding"
    # None once the last card is down.
    turn: int | None = None
    hands: list[list[int]] = msgspec.field(default_factory=lambda: [[], [], [], []])
    # The team that is far enough behind to bid blind nil. It cannot be both.
    blind_team: int | None = None
    revealed: list[int] = []
    bids: list[Bid | None] = msgspec.field(default_factory=lambda: [None] * 4)
    # The blind bidder's cards, face down until the partner has passed too.
    passed: list[int] = []
    leader: int | None = None
    trick: list[int] = []
    tricks: list[Trick] = []
    tricks_won: list[int] = msgspec.field(default_factory=lambda: [0] * 4)
    spades_broken: bool = False

    @classmethod
    def from_deck(cls, number: int, deck: Sequence[int], blind_team: int | None) -> "Deal":
        hands = [sorted(deck[seat * TRICKS : (seat + 1) * TRICKS]) for seat in range(4)]
        deal = cls(number=number, hands=hands, blind_team=blind_team)
        deal.turn = deal.opener
        return deal

    @property
    def dealer(self) -> int:
        return (self.number - 1) % 4

    @property
    def opener(self) -> int:
        """The dealer's left, who bids first and leads first."""
        return self.number % 4

    @property
    def blind_bidder(self) -> int:
        return self.bids.index("blind_nil")

    def withheld(self, seat: int) -> bool:
        """Whether `seat` may not see its own cards."""
        return (
            self.phase == "bidding"
            and team_of(seat) == self.blind_team
            and seat not in self.revealed
        )

    def may_reveal(self, seat: int) -> bool:
        return self.withheld(seat) and self.bids[seat] is None

    def may_bid_blind(self, seat: int) -> bool:
        return self.withheld(seat) and "blind_nil" not in self.bids

    def playable(self, seat: int, rules: Rules) -> list[int]:
        may_trump = rules.first_trick_spades or bool(self.tricks)
        return playable(
            self.hands[seat], self.trick, may_trump=may_trump, broken=self.spades_broken
        )

    def bid(self, seat: int, bid: Bid) -> None:
        self.bids[seat] = bid
        if seat != self.dealer:
            self.turn = (seat + 1) % 4
        elif "blind_nil" in self.bids:
            self.phase = "blind_nil_exchange"
            self.turn = self.blind_bidder
        else:
            self._start_play()

    def pass_cards(self, seat: int, cards: list[int]) -> None:
        partner = partner_of(seat)
        self.hands[seat] = [card for card in self.hands[seat] if card not in cards]
        if not self.passed:
            self.passed = cards
            self.turn = partner
            return
        self.hands[seat] = sorted(self.hands[seat] + self.passed)
        self.hands[partner] = sorted(self.hands[partner] + cards)
        self.passed = []
        self._start_play()

    def play(self, seat: int, card: int, rules: Rules) -> Trick | None:
        """Play a card, and return the trick if it completes one."""
        self.hands[seat].remove(card)
        self.trick.append(card)
        if SUIT_OF[card] == SPADES and (self.tricks or rules.first_trick_spades):
            self.spades_broken = True
        self.turn = left = (seat + 1) % 4
        if left != self.leader:
            return None
        winner = clockwise_from(left)[winning_place(self.trick)]
        finished = Trick(left, tuple(self.trick), winner)
        self.tricks.append(finished)
        self.tricks_won[winner] += 1
        self.trick = []
        self.leader = winner
        self.turn = winner if len(self.tricks) < TRICKS else None
        return finished

    def _start_play(self) -> None:
        self.phase = "playing"
        self.turn = self.leader = self.opener
