"""The interface of a game that is played for chips, with players who come and go."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from realtime.games.actions import IllegalAction
from realtime.games.events import Event
from realtime.games.game import Game, Outcome


class Payout(NamedTuple):
    """Chips that leave the table for a seat's owner, and whether the seat is now free."""

    seat: int
    chips: int
    vacates: bool


class ChipGame(Game, kw_only=True):
    """A game with no end, whose seats are numbered.

    Chips enter by `buy_in` and leave by `take_payouts` and `take_rake`. At any other moment they
    are all counted by `chips_of`.
    """

    # The numbers among its settings that a host may change between hands, as clients spell them.
    changeable_settings: ClassVar[Sequence[str]] = ()

    @classmethod
    def sample_settings(cls) -> dict[str, Any]:
        """Valid settings, as a client would send them, for simulations and as a form's start."""
        raise NotImplementedError

    def as_one_match(self) -> Game | None:
        """A new game with every seat staked, which has an outcome; or None if it never ends."""
        return None

    def stake_unit(self) -> int:
        """The amount that winnings are measured in, such as the big blind."""
        raise NotImplementedError

    def outcome(self) -> Outcome | None:
        return None

    def hosted_only(self) -> bool:
        """Whether only the server's own bots may sit."""
        return False

    def buy_in_range(self, seat: int) -> tuple[int, int]:
        """The least and most that `seat` may bring now. The range is empty if it may bring none."""
        raise NotImplementedError

    def buy_in(self, seat: int, amount: int) -> list[Event]:
        """Seat a new player, or top a stack up, with an amount from `buy_in_range`."""
        raise NotImplementedError

    def stack(self, seat: int) -> int:
        """The chips in front of `seat`, with any top-up that waits for the hand to end."""
        raise NotImplementedError

    def chips_of(self, seat: int) -> int:
        """The stack, and what the seat has put into the pot that is still to be won."""
        raise NotImplementedError

    def set_sitting_out(self, seat: int, sitting_out: bool) -> list[Event]:
        raise NotImplementedError

    def post_blind(self, seat: int) -> list[Event]:
        """Pay to be dealt in now rather than wait. Does nothing for a seat that owes nothing."""
        return []

    def note_return(self, seat: int) -> None:
        """Called after `buy_in` when the newcomer left this table within the hour."""

    def show_cards(self, seat: int, cards: Sequence[str]) -> list[Event]:
        """Show everybody some of the cards that `seat` held in the hand that has just ended."""
        raise IllegalAction("This game has no cards to show.", untimely=True)

    def leave(self, seat: int) -> list[Event]:
        """Give the seat up: at once, or when its hand ends. This may itself end the hand.

        Until the payout, the table applies `default_action` whenever the seat is due.
        """
        raise NotImplementedError

    def next_players(self) -> Sequence[int]:
        """Between hands: the seats that `deal` would deal in. Empty if no hand can start."""
        raise NotImplementedError

    def mid_match(self) -> bool:
        """Between hands: whether a pot is still open, so that play must go on."""
        return False

    def take_payouts(self) -> list[Payout]:
        """Hand over, once, the stacks of leavers and any part of a top-up that did not fit."""
        raise NotImplementedError

    def take_rake(self) -> int:
        """Hand over, once, the rake gathered since the last call."""
        raise NotImplementedError
