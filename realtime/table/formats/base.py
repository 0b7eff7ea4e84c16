"""The interface between a table and the way that its game is run."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import msgspec

from realtime.games.actions import Action
from realtime.games.events import Event
from realtime.runtime.instants import DAY
from realtime.table.change import Change, Timer
from realtime.table.state import DepartureReason, Ending, Status, Table

GAME_KEPT_SECONDS = 7 * DAY
SOLO_GAME_KEPT_SECONDS = DAY


class Stakes(msgspec.Struct, rename="camel", gc=False):
    """What a player who leaves now is sure to get, and what they have in the open pot."""

    chips: int
    at_stake: int


class Format(msgspec.Struct, tag=True, omit_defaults=True):
    """A format's fields are stored with its table. The defaults suit a game without chips."""

    # Whether a bot plays for somebody who is away. If not, they get the game's default action.
    bot_stands_in: ClassVar[bool]
    # Whether a pause stops play at once. If not, it only holds the next deal back.
    pause_stops_turns: ClassVar[bool]
    # Whether clocks run even while nobody at this table is waiting.
    plays_on_unwatched: ClassVar[bool] = False

    # Whether somebody may give their seat up. If not, they can only sit out.
    may_be_left: ClassVar[bool] = True

    game_id: str | None = None

    def status(self) -> Status:
        raise NotImplementedError

    def is_under_way(self, table: Table) -> bool:
        """Whether something is being played, or is about to be."""
        raise NotImplementedError

    def opened(self, table: Table, change: Change) -> None:
        """The table has just been created."""

    def reopened(self, table: Table, now: float) -> None:
        """The table has been read back from disk."""

    def seats_people(self, table: Table) -> bool:
        """False at a table that is for bots alone."""
        return True

    def check_seats_may_change(self) -> None:
        """Refuse unless people may now sit, stand and change seats as they please."""
        raise NotImplementedError

    def rearrange(self, table: Table, change: Change, order: Sequence[int]) -> None:
        """Give seat `n` the occupant of seat `order[n]`, or refuse."""
        raise NotImplementedError

    def awaits_start(self, table: Table) -> bool:
        raise NotImplementedError

    def obstacle_to_start(self, table: Table) -> str | None:
        raise NotImplementedError

    def start(self, table: Table, change: Change) -> None:
        raise NotImplementedError

    def wanting_another_game(self) -> Sequence[str]:
        return ()

    def pending_settings(self) -> dict[str, Any]:
        return {}

    def seat_bot(self, table: Table, change: Change, seat: int, level: str) -> None:
        raise NotImplementedError

    def seat_taken(self, table: Table, change: Change, seat: int) -> None:
        raise NotImplementedError

    def give_up_seat(
        self, table: Table, change: Change, seat: int, reason: DepartureReason | None
    ) -> None:
        """The seat's occupant goes now: kicked, or for any other `reason` by choice."""
        raise NotImplementedError

    def observer_left(self, table: Table, change: Change, player_id: str) -> None:
        """An observer has gone, who may have been the host."""

    def has_stake(self, table: Table, seat: int) -> bool:
        """Whether the seat has chips in a hand or match that is not over."""
        return False

    def awaits_payout(self, table: Table, seat: int) -> bool:
        """Whether somebody who is leaving has chips still to come."""
        return False

    def stakes(self, table: Table, seat: int) -> Stakes | None:
        return None

    def chips_by_seat(self, table: Table) -> list[int]:
        """What each seat would get back if the table ended now."""
        return []

    def chips_by_player(self, table: Table) -> dict[str, int]:
        held = zip(table.seat_ids(), self.chips_by_seat(table), strict=False)
        return {player_id: chips for player_id, chips in held if player_id}

    def nets(self, table: Table) -> dict[str, int]:
        """What each seated player has won or lost here."""
        held = self.chips_by_player(table).items()
        return {player_id: table.account(player_id).net(chips) for player_id, chips in held}

    def set_sitting_out(self, table: Table, change: Change, seat: int, sitting_out: bool) -> None:
        """Skip the seat in later deals, or stop doing so, where the format allows it."""

    def note_look(self, now: float) -> None:
        """Somebody without a socket has looked at the table."""

    def note_ready(self, player_id: str) -> None:
        """The next deal need not wait for this player's screen."""

    def players_to_deal(self, table: Table) -> Sequence[int]:
        raise NotImplementedError

    def time_out(self, table: Table, seat: int, action: Action) -> list[Event]:
        raise NotImplementedError

    def settle(self, table: Table, change: Change) -> list[int]:
        """After any change but a plain move, pay what is owed. Returns the seats that come free."""
        return []

    def hand_ended(self, table: Table, change: Change) -> None:
        raise NotImplementedError

    def table_ended(self, table: Table, change: Change, ending: Ending) -> None:
        raise NotImplementedError

    def idle_seconds(self, table: Table) -> float:
        """How long the table lasts with nothing happening and nobody connected."""
        raise NotImplementedError

    def timers(self, table: Table, now: float) -> Iterator[Timer]:
        """What the format will do unasked, such as the next deal."""
        raise NotImplementedError


def kept_seconds(table: Table) -> float:
    """How long a game under way waits for people who have all gone."""
    has_company = sum(1 for _ in table.humans()) > 1
    kept = GAME_KEPT_SECONDS if has_company else SOLO_GAME_KEPT_SECONDS
    return max(kept, table.game.turn_seconds() or 0)
