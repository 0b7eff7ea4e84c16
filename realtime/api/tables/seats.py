"""Coming to a table, looking, sitting and leaving."""

from typing import Any

from realtime.api.errors import plain
from realtime.api.routing import Message, Routes, Shape
from realtime.api.tables.lookups import AtSeat, AtTable, ChangedTable, SeatChoice
from realtime.games.game import View
from realtime.players.player import Player
from realtime.runtime.refusal import Refusal
from realtime.tables.observing import check_spectating
from realtime.tables.seating import seat_named
from realtime.tables.service import Tables
from realtime.tables.table import SeatName, Table

routes = Routes("Seats", errors=plain)


class Arrival(Shape):
    token: Any = None


class Stood(AtTable):
    previous_seat: SeatName


@routes.get("/api/tables/<table_id>/state", refusals=(403, 404))
def state(player: Player, table: Table, tables: Tables) -> View:
    """The table as the caller may see it."""
    if not tables.access.may_view(table, player.id):
        raise Refusal(403, "NOT_AT_TABLE", "You are neither seated nor observing here.")
    tables.presence.note_look(table, player.id)
    return tables.views.state(table, player.id)


@routes.post("/api/tables/<table_id>/sit", refusals=(400, 403, 404, 409))
def sit(player: Player, table: ChangedTable, tables: Tables, body: SeatChoice) -> AtSeat:
    """Take a free seat, if the join policy allows. The last seat starts the game."""
    seat = seat_named(table, body.seat)
    tables.seating.sit(table, player.id, seat)
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/arrive", refusals=(400, 403, 404, 409))
def arrive(player: Player, table: ChangedTable, tables: Tables, body: Arrival) -> AtTable:
    """Observe. An invite, or a join link as `token`, admits even with spectating off."""
    linked = tables.invitations.join_link_to(table, body.token) is not None
    tables.observing.arrive(table, player.id, linked=linked)
    return AtTable(table.id)


@routes.post("/api/tables/<table_id>/join", refusals=(403, 404, 409))
def join(player: Player, table: ChangedTable, tables: Tables) -> AtTable:
    """Observe a table that allows spectators. The caller may still sit."""
    if not table.holds(player.id) and player.id != table.host_id:
        check_spectating(table)
    tables.observing.arrive(table, player.id)
    return AtTable(table.id)


@routes.post("/api/tables/<table_id>/stand", refusals=(404, 409))
def stand(player: Player, table: ChangedTable, tables: Tables) -> Stood:
    """Give up a seat at a waiting table, and observe."""
    return Stood(table.id, table.seat_name(tables.seating.stand(table, player.id)))


@routes.post("/api/tables/<table_id>/change-seat", refusals=(400, 404, 409))
def change_seat(player: Player, table: ChangedTable, tables: Tables, body: SeatChoice) -> AtSeat:
    """Move to a free seat at a waiting table."""
    seat = seat_named(table, body.seat)
    tables.seating.change_seat(table, player.id, seat, by_host=False)
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/leave", refusals=(404, 409))
def leave(player: Player, table: ChangedTable, tables: Tables) -> Message:
    """Leave. In play a bot takes the seat; chips go back to the wallet when the hand ends."""
    tables.seating.leave(table, player.id)
    return Message("You have left the table.")
