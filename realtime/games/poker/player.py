"""One seat's part in one hand."""

import msgspec

from realtime.games.poker.shapes import ActionType


class Player(msgspec.Struct, gc=False):
    seat: int
    stack: int
    # Empty only when replaying a record that hides them. Such a hand loses to any other.
    cards: tuple[str, ...]
    bet: int = 0  # On this street.
    put_in: int = 0  # In the whole hand, with the ante.
    folded: bool = False
    shown: bool = False
    # The bet that stood after this player last acted on this street.
    acted_at: int | None = None
    last_action: ActionType | None = None

    def pay(self, chips: int) -> int:
        """Put `chips` in, as far as the stack goes, and return how many went."""
        chips = min(chips, self.stack)
        self.stack -= chips
        self.put_in += chips
        return chips

    def bet_to(self, total: int) -> int:
        chips = self.pay(total - self.bet)
        self.bet += chips
        return chips
