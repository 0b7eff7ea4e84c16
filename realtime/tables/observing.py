"""Coming to a table to watch it."""

import trio

from realtime.games.events import event
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.tables.access import Access
from realtime.tables.directory import Directory
from realtime.tables.faults import command
from realtime.tables.referee import Referee
from realtime.tables.table import Table

MAX_OBSERVERS = 20
# They are remembered for the table's life.
MAX_SPECTATORS_ONLY = 1000


def check_observer_slot(table: Table) -> None:
    if len(table.observers) >= MAX_OBSERVERS:
        raise Refusal(409, "OBSERVERS_FULL", f"This table has its {MAX_OBSERVERS} observers.")


def check_spectating(table: Table) -> None:
    if not table.spectating:
        raise Refusal(403, "SPECTATING_OFF", "This table does not allow spectators.")


class Observing:
    def __init__(
        self, runtime: Runtime, directory: Directory, access: Access, referee: Referee
    ) -> None:
        self._clock = runtime.clock
        self._directory = directory
        self._access = access
        self._referee = referee
        self.recover = referee.recover

    def check_arrival(self, table: Table, player_id: str, *, linked: bool = False) -> None:
        """The host, an invitee and the holder of a link get in whatever the table's settings."""
        if not (linked or player_id == table.host_id or self._access.is_invited(table, player_id)):
            check_spectating(table)
            known = player_id in table.admitted or player_id in table.spectators_only
            if not known and not self._access.may_spectate(table, player_id):
                raise Refusal(403, "FORBIDDEN", "This table takes a link or an invite.")
        check_observer_slot(table)
        self._directory.check_room_for(player_id, table.id)

    @command
    def arrive(
        self, table: Table, player_id: str, *, linked: bool = False, passing: bool = False
    ) -> None:
        if table.holds(player_id):
            self._stay(table, player_id)
            return
        self.check_arrival(table, player_id, linked=linked)
        if passing:
            table.passing.append(player_id)
        self._add(table, player_id)

    @command
    def arrive_as_spectator(self, table: Table, player_id: str) -> None:
        check_spectating(table)
        if table.holds(player_id):
            self._stay(table, player_id)
            return
        self.check_arrival(table, player_id, linked=True)
        if player_id not in table.spectators_only and player_id != table.host_id:
            if len(table.spectators_only) >= MAX_SPECTATORS_ONLY:
                message = f"This table has had its {MAX_SPECTATORS_ONLY} spectators by link."
                raise Refusal(409, "OBSERVERS_FULL", message)
            table.spectators_only.append(player_id)
        self._add(table, player_id)

    def _stay(self, table: Table, player_id: str) -> None:
        if player_id in table.passing:
            table.passing.remove(player_id)
            self._referee.save(table)

    def _add(self, table: Table, player_id: str) -> None:
        table.observers[player_id] = self._clock.now()
        table.looked_at = trio.current_time()
        self._referee.publish(table, [event("OBSERVER_JOINED", {"playerId": player_id})])
