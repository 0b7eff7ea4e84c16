"""What a host decides about the table as a whole."""

from realtime.games.events import event
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.tables.access import policies_for
from realtime.tables.faults import command
from realtime.tables.referee import Referee
from realtime.tables.seating import make_host, seat_event
from realtime.tables.table import Table, Visibility


class Hosting:
    def __init__(self, runtime: Runtime, referee: Referee) -> None:
        self._runtime = runtime
        self._referee = referee
        self.recover = referee.recover

    @command
    def transfer_host(self, table: Table, player_id: str) -> int:
        seat = table.seat_of(player_id)
        if player_id == table.host_id:
            raise Refusal(400, "INVALID_PLAYER", "You are the host already.")
        if seat is None or table.occupant(seat).bot:
            raise Refusal(400, "INVALID_PLAYER", "The new host must be a person who is seated.")
        self._referee.publish(table, [make_host(table, seat)])
        return seat

    @command
    def set_visibility(self, table: Table, visibility: Visibility) -> None:
        old, table.visibility = table.visibility, visibility
        if table.join_policy not in policies_for(visibility):
            table.join_policy = policies_for(visibility)[0]
        payload = {
            "tableId": table.id,
            "visibility": visibility,
            "oldVisibility": old,
            "joinPolicy": table.join_policy,
        }
        self._referee.publish(table, [event("TABLE_VISIBILITY_CHANGED", payload)])

    @command
    def rematch(self, table: Table) -> None:
        if not table.finished:
            raise Refusal(409, "NOT_FINISHED", "A rematch needs a game that has ended.")
        table.game = type(table.game)(settings=table.game.settings)
        self._referee.start_game(table)

    @command
    def terminate(self, table: Table, ended_at: float | None = None) -> None:
        # Clients reload on this event, find the table gone, and return to the lobby.
        notice = seat_event(table, "SEAT_VACATED", table.seat_of(table.host_id) or 0)
        self._referee.end(table, [notice], ended_at or self._runtime.clock.now())
