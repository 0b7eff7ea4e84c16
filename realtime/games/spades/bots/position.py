"""A hand in play as one seat knows it. A search fills in the other hands and plays on."""

from dataclasses import dataclass

from realtime.games.game import View
from realtime.games.spades.bots.card_sets import (
    ALL_CARDS,
    BEATING,
    DECK_SETS,
    SUIT_WITH,
    TRUMPS,
    from_wire,
)
from realtime.games.spades.cards import SEATS, TEAMS, TRICKS, card_number
from realtime.games.spades.rules import Rules, read_rules
from realtime.games.spades.shapes import Bid


@dataclass(slots=True)
class Position:
    rules: Rules
    hands: list[int]
    bids: list[Bid | None]
    targets: list[int]
    turn: int
    won: list[int]
    # Whether each seat bid nil and has taken no trick yet.
    on_nil: list[bool]
    # For each seat, the suits that it has failed to follow.
    lacks: list[int]
    # The cards that are played, or were never in this deck.
    gone: int
    tricks_left: int = TRICKS
    spades_broken: bool = False
    # The trick in progress: how many cards are down, the suit led, and who is winning with what.
    down: int = 0
    led: int = 0
    best_card: int = 0
    best_seat: int = 0

    @classmethod
    def seen_in(cls, view: View) -> "Position":
        """Replay the cards on the table. Only the viewer's own hand is filled in."""
        rules, bids = read_rules(view["rules"]), [view["bids"][seat] for seat in SEATS]
        position = cls(
            rules=rules,
            hands=[0] * 4,
            bids=bids,
            targets=[view["teamBids"][team] or 0 for team in TEAMS],
            turn=SEATS.index(view["biddingOrder"][0]),
            won=[0] * 4,
            on_nil=[isinstance(bid, str) for bid in bids],
            lacks=[0] * 4,
            gone=ALL_CARDS & ~DECK_SETS[rules.jokers],
        )
        for _, card in cards_played(view):
            position.play(card)
        position.hands[SEATS.index(view["mySeat"])] = from_wire(view["myHand"], rules.jokers)
        return position

    def with_hands(self, hands: list[int]) -> "Position":
        return Position(
            self.rules,
            hands[:],
            self.bids,
            self.targets,
            self.turn,
            self.won[:],
            self.on_nil[:],
            self.lacks[:],
            self.gone,
            self.tricks_left,
            self.spades_broken,
            self.down,
            self.led,
            self.best_card,
            self.best_seat,
        )

    def playable(self) -> int:
        hand = self.hands[self.turn]
        if self.down and hand & self.led:
            return hand & self.led
        if self.spades_broken or (self.down and self._trumping_is_open()):
            return hand
        return hand & ~TRUMPS or hand

    def play(self, card: int) -> None:
        seat = self.turn
        bit = 1 << card
        self.hands[seat] &= ~bit
        self.gone |= bit
        if bit & TRUMPS and self._trumping_is_open():
            self.spades_broken = True
        if not self.down:
            self.led = SUIT_WITH[card]
            self.best_card, self.best_seat = card, seat
        else:
            if not bit & self.led:
                self.lacks[seat] |= self.led
            if bit & BEATING[self.best_card]:
                self.best_card, self.best_seat = card, seat
        if self.down < 3:
            self.down += 1
            self.turn = (seat + 1) % 4
        else:
            self.down = 0
            self.turn = self.best_seat
            self.won[self.best_seat] += 1
            self.on_nil[self.best_seat] = False
            self.tricks_left -= 1

    def _trumping_is_open(self) -> bool:
        return self.tricks_left < TRICKS or self.rules.first_trick_spades


def cards_played(view: View) -> list[tuple[int, int]]:
    """Who has played what in this hand, in order."""
    plays = [play for trick in view["completedTricks"] for play in trick["plays"]]
    return [
        (SEATS.index(play["seat"]), card_number(play["card"], view["rules"]["jokers"]))
        for play in plays + view["currentTrick"]
    ]
