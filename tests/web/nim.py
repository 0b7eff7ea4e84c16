"""A plug-in with no cards and numbered seats, whose moves take an amount."""

from typing import ClassVar, Literal

from realtime.games.events import event
from realtime.games.game import Game, Outcome
from realtime.games.settings import Settings


class NimSettings(Settings, kw_only=True, frozen=True):
    stones: int = 20
    last_stone: Literal["wins", "loses"] = "wins"


class Nim(Game, kw_only=True):
    name: ClassVar[str] = "nim"

    settings: NimSettings
    pile: int | None = None
    turn: int = 0

    def seat_names(self):
        return range(2)

    def deal(self, rng):
        self.pile = self.settings.stones
        return []

    def to_act(self):
        return [self.turn] if self.pile else []

    def legal(self, seat):
        if seat not in self.to_act():
            return []
        return [{"type": "take", "min": 1, "max": min(9, self.pile)}, {"type": "resign"}]

    def apply(self, seat, action):
        self.pile -= action.get("amount", self.pile)
        self.turn = 1 - seat
        return [event("TAKEN", {"seat": seat})]

    def view(self, seat):
        return {"pile": self.pile, "lastStone": self.settings.last_stone}

    def outcome(self):
        last_wins = self.settings.last_stone == "wins"
        return Outcome([self.turn ^ last_wins]) if self.pile == 0 else None
