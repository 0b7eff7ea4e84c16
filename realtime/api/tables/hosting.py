"""The host's controls."""

from realtime.api.errors import plain
from realtime.api.routing import Message, Routes, Shape
from realtime.api.tables.lookups import AtSeat, AtTable, HostedTable, SeatChoice
from realtime.runtime.clock import iso
from realtime.runtime.context import as_uuid
from realtime.tables.seating import free_seat, seat_named
from realtime.tables.service import Tables
from realtime.tables.table import JoinPolicy, SeatName, Visibility
from realtime.tables.views import SeatIds

routes = Routes("Hosting", errors=plain)


class BotChoice(SeatChoice):
    level: str | None = None


class PlayerChoice(Shape):
    player_id: str

    def __post_init__(self) -> None:
        if not self.player_id.strip():
            raise ValueError("playerId is empty")
        self.player_id = as_uuid(self.player_id) or self.player_id


class Assignment(PlayerChoice):
    seat: SeatName | None = None


class VisibilityChoice(Shape):
    visibility: Visibility


class NewHost(AtTable):
    host_player_id: str
    new_host_seat: SeatName


class NewVisibility(AtTable):
    visibility: Visibility
    join_policy: JoinPolicy


class Rematch(AtTable):
    game_id: str | None


class TableSummary(AtTable):
    host_player_id: str
    name: str | None
    seats: SeatIds
    observers: list[str]
    status: str
    game_id: str | None
    created_at: str
    visibility: Visibility
    join_policy: JoinPolicy
    spectating: bool


@routes.post("/api/tables/<table_id>/add-bot", refusals=(400, 403, 404, 409))
def add_bot(table: HostedTable, tables: Tables, body: BotChoice) -> AtSeat:
    """Seat a bot. Where there are chips it brings the house's, and `seat` is optional."""
    anywhere = table.chips and body.seat is None
    seat = free_seat(table) if anywhere else seat_named(table, body.seat)
    tables.seating.add_bot(table, seat, "basic" if body.level is None else body.level)
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/assign-seat", refusals=(400, 403, 404, 409))
def assign_seat(table: HostedTable, tables: Tables, body: Assignment) -> AtSeat:
    """Move a seated player to a free seat."""
    seat = seat_named(table, body.seat)
    tables.seating.change_seat(table, body.player_id, seat, by_host=True)
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/kick", refusals=(400, 403, 404))
def kick(table: HostedTable, tables: Tables, body: PlayerChoice) -> TableSummary:
    """Remove a player, an observer or a bot."""
    tables.seating.kick(table, body.player_id)
    return TableSummary(
        table.id,
        table.host_id,
        table.name,
        table.by_seat(table.seat_ids()),
        list(table.observers),
        table.status,
        table.game_id,
        iso(table.created_at),
        table.visibility,
        table.join_policy,
        table.spectating,
    )


@routes.post("/api/tables/<table_id>/transfer-host", refusals=(400, 403, 404))
def transfer_host(table: HostedTable, tables: Tables, body: PlayerChoice) -> NewHost:
    """Make another seated player the host."""
    seat = tables.hosting.transfer_host(table, body.player_id)
    return NewHost(table.id, table.host_id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/visibility", refusals=(400, 403, 404))
def set_visibility(table: HostedTable, tables: Tables, body: VisibilityChoice) -> NewVisibility:
    """Change who sees the table. A join policy that is now too wide is narrowed."""
    tables.hosting.set_visibility(table, body.visibility)
    return NewVisibility(table.id, table.visibility, table.join_policy)


@routes.post("/api/tables/<table_id>/rematch", refusals=(403, 404, 409))
def rematch(table: HostedTable, tables: Tables) -> Rematch:
    """Start a new game with the same seats, once the last has ended."""
    tables.hosting.rematch(table)
    return Rematch(table.id, table.game_id)


@routes.post("/api/tables/<table_id>/terminate", refusals=(403, 404))
def terminate(table: HostedTable, tables: Tables) -> Message:
    """End the table. Chips go back, with those put into an unfinished hand."""
    tables.hosting.terminate(table)
    return Message("The table has ended.")
