"""The facts of one decision, read from a seat's view, and the moves that can follow."""

from collections.abc import Sequence
from typing import Any

from realtime.games.actions import Action
from realtime.games.game import View
from realtime.games.poker.positions import clockwise_after
from realtime.games.poker.ranking import bits_of

Place = dict[str, Any]

# A raise that takes this much of a stack could not be folded afterwards, so it takes all.
_COMMITTED = 0.4


class Spot:
    def __init__(self, view: View, legal: Sequence[Action]) -> None:
        places, seat = view["places"], view["mySeat"]
        dealt_in = [place["seat"] for place in places if place and place["dealtIn"]]
        self._legal = legal
        self.me: Place = places[seat]
        self.cards, self.board = bits_of(self.me["cards"]), bits_of(view["board"])
        self.big_blind: int = view["settings"]["bigBlind"]
        self.bet: int = view["bet"]
        self.to_call: int = view["toCall"]
        self.opening_order = clockwise_after(view["bigBlindSeat"], dealt_in)
        live = [s for s in clockwise_after(view["button"], dealt_in) if not places[s]["folded"]]
        self.rivals: list[Place] = [places[other] for other in live if other != seat]
        self.acts_last = live[-1] == seat
        # Chips beyond what both sides have can be neither won nor lost.
        mine = _reach(self.me)
        self.reach = min(mine, max(map(_reach, self.rivals)))
        self.pot: int = view["pot"] - sum(max(0, rival["bet"] - mine) for rival in self.rivals)
        self.earlier_pot: int = view["pot"] - sum(places[other]["bet"] for other in dealt_in)

    @property
    def price(self) -> float:
        """The share of the pot that a call must win to break even."""
        return self.to_call / (self.pot + self.to_call)

    @property
    def call_ends_betting(self) -> bool:
        return self.bet >= self.reach

    def give_up(self) -> Action:
        return {"type": "fold" if self.to_call else "check"}

    def stay(self) -> Action:
        return {"type": "call" if self.to_call else "check"}

    def raise_to(self, total: float) -> Action:
        """The nearest raise that is allowed, or else a call."""
        entry = self._legal[-1]
        if entry["type"] != "raise":
            return self.stay()
        if total >= _COMMITTED * self.reach:
            total = self.reach
        return {"type": "raise", "amount": max(entry["min"], min(round(total), entry["max"]))}

    def raise_by_pot(self, share: float) -> Action:
        return self.raise_to(self.bet + share * (self.pot + self.to_call))


def _reach(place: Place) -> int:
    """The most that a player can have bet by the end of this street."""
    return int(place["bet"] + place["stack"])
