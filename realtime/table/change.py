"""What goes into a table, and what comes out."""

import math
from random import Random
from typing import ClassVar, NamedTuple

import msgspec

from realtime.games.actions import Action
from realtime.games.events import Event, event
from realtime.table.effects import Effect
from realtime.table.events import TableEvent
from realtime.table.state import Ending, Move, Table
from realtime.table.stream import Secret, Update

# A timer for this instant runs in the same commit as the change that set it.
AT_ONCE = -math.inf


class Command(msgspec.Struct, gc=False):
    """Something that happens to a table. It carries whatever it needs to know from elsewhere."""

    # False for a command that usually changes nothing which must outlive the process.
    is_stored: ClassVar[bool] = True

    def apply(self, table: Table, change: "Change") -> None:
        """Change the table and fill in `change`, or raise `Refusal` having changed nothing."""
        raise NotImplementedError


class PlayerCommand(Command):
    """A command that a player sent, which shows that they are there."""

    player_id: str


class SentBy(PlayerCommand):
    """A command that is the same whoever gives it, such as a host's, when a player has sent it."""

    command: Command

    def apply(self, table: Table, change: "Change") -> None:
        self.command.apply(table, change)


class Timer(NamedTuple):
    at: float
    command: Command


class Change(msgspec.Struct, gc=False):
    """One command's outcome. The command fills in the first part, and `step` the rest."""

    now: float
    wall_time: float
    rng: Random

    events: list[Event | Secret] = []
    effects: list[Effect] = []
    # Whether the events belong in the history of the hand under way.
    of_hand: bool = False
    # The move that was made, if any. It is all that is stored, unless `needs_snapshot`.
    move: Move | None = None
    action: Action | None = None
    dealt: bool = False
    needs_snapshot: bool = False
    ending: Ending | None = None
    # Every client gets a whole view next, so new deadlines need no update of their own.
    starts_afresh: bool = False
    # Their sockets are put out of the room: a leaver's before this change is sent, and a kicked
    # player's after it.
    leavers: tuple[str, ...] = ()
    kicked: str | None = None

    # The events, numbered and addressed. None if there is nothing to tell.
    update: Update | None = None
    # When the next turn times out.
    turn_due: float | None = None
    # The table's next timer of any other kind. None after a plain move, which brings none forward.
    timer: Timer | None = None
    server_is_due: bool = False
    bot_is_searching: bool = False

    def announce(self, payload: TableEvent) -> None:
        self.events.append(event(payload.type, payload))
