"""Coming to a table to watch it."""

from typing import ClassVar

from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.access import Visitor
from realtime.table.change import Change, Command
from realtime.table.events import ObserverJoined
from realtime.table.state import Table, without

MAX_OBSERVERS = 20
# They are remembered for the table's life.
MAX_SPECTATORS_ONLY = 1000


class Arrive(Command):
    visitor: Visitor
    # Whether they go again when their last socket in the room closes.
    by_socket: bool = False

    def apply(self, table: Table, change: Change) -> None:
        if not table.holds(self.visitor.id):
            check_arrival(table, self.visitor)
        _observe(table, change, self.visitor.id)
        if self.by_socket:
            table.socket_observers.append(self.visitor.id)


class ArriveBySpectatorLink(Command):
    visitor: Visitor

    def apply(self, table: Table, change: Change) -> None:
        player_id = self.visitor.id
        access.check_spectating(table)
        if not table.holds(player_id):
            access.check_not_barred(table, self.visitor)
            check_observer_slot(table)
            if player_id not in (table.host_id, *table.spectators_only):
                if len(table.spectators_only) >= MAX_SPECTATORS_ONLY:
                    message = f"This table has had its {MAX_SPECTATORS_ONLY} spectators by link."
                    raise Refusal(409, "OBSERVERS_FULL", message)
                table.spectators_only.append(player_id)
        _observe(table, change, player_id)


class Look(Command):
    """Somebody who polls the table's state is watching it too."""

    is_stored: ClassVar[bool] = False
    viewer_id: str

    def apply(self, table: Table, change: Change) -> None:
        table.format.note_look(change.now)
        if self.viewer_id in table.observers:
            table.observers[self.viewer_id] = change.now


def check_arrival(table: Table, visitor: Visitor) -> None:
    """The host, an invitee and the holder of a join link get in whatever the table's settings."""
    access.check_not_barred(table, visitor)
    if not visitor.has_pass and visitor.id != table.host_id:
        access.check_spectating(table)
        known = visitor.id in table.admitted or visitor.id in table.spectators_only
        if not known and not access.may_spectate(table, visitor):
            raise Refusal(403, "FORBIDDEN", "This table takes a link or an invite.")
    check_observer_slot(table)


def check_observer_slot(table: Table) -> None:
    if len(table.observers) >= MAX_OBSERVERS:
        raise Refusal(409, "OBSERVERS_FULL", f"This table has its {MAX_OBSERVERS} observers.")


def _observe(table: Table, change: Change, player_id: str) -> None:
    table.socket_observers = without(table.socket_observers, player_id)
    if not table.holds(player_id):
        table.observers[player_id] = change.now
        table.format.note_look(change.now)
        change.announce(ObserverJoined(player_id))
