"""A hand in play as one seat knows it. A search fills in the other hands and plays on."""

from dataclasses import dataclass

from realtime.games.game import View
from realtime.games.spades.bots.card_sets import BEATING, SUIT_WITH, TRUMPS, from_wire
from realtime.games.spades.cards import SEATS, TEAMS, TRICKS, card_number
from realtime.games.spades.shapes import Bid


@dataclass(slots=True)
class Position:
    hands: list[int]
    bids: list[Bid | None]
    targets: list[int]
    turn: int
    won: list[int]
    # Whether each seat bid nil and has taken no trick yet.
    on_nil: list[bool]
    # For each seat, the suits that it has failed to follow.
    lacks: list[int]
    gone: int = 0
    tricks_left: int = TRICKS
    spades_broken: bool = False
    # The trick in progress: how many cards are down, the suit led, and who is winning with what.
    down: int = 0
    led: int = 0
    best_card: int = 0
    best_seat: int = 0

    @classmethod
    def opening(
        cls, hands: list[int], bids: list[Bid | None], targets: list[int], leader: int
    ) -> "Position":
        on_nil = [isinstance(bid, str) for bid in bids]
        return cls(hands, bids, targets, leader, [0] * 4, on_nil, [0] * 4)

    @classmethod
    def seen_in(cls, view: View) -> "Position":
        """Replay the cards on the table. Only the viewer's own hand is filled in."""
        position = cls.opening(
            hands=[0] * 4,
            bids=[view["bids"][seat] for seat in SEATS],
            targets=[view["teamBids"][team] or 0 for team in TEAMS],
            leader=SEATS.index(view["biddingOrder"][0]),
        )
        for _, card in cards_played(view):
            position.play(card)
        position.hands[SEATS.index(view["mySeat"])] = from_wire(view["myHand"])
        return position

    def with_hands(self, hands: list[int]) -> "Position":
        return Position(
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
        if self.tricks_left < TRICKS and (self.down or self.spades_broken):
            return hand
        return hand & ~TRUMPS or hand

    def play(self, card: int) -> None:
        seat = self.turn
        bit = 1 << card
        self.hands[seat] &= ~bit
        self.gone |= bit
        if bit & TRUMPS and self.tricks_left < TRICKS:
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


def cards_played(view: View) -> list[tuple[int, int]]:
    """Who has played what in this hand, in order."""
    plays = [play for trick in view["completedTricks"] for play in trick["plays"]]
    return [
        (SEATS.index(play["seat"]), card_number(play["card"]))
        for play in plays + view["currentTrick"]
    ]
