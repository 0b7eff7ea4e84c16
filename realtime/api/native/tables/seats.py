"""Coming to a table, looking, sitting and leaving."""

from typing import Any

from realtime.api.native.tables.lookups import AtSeat, AtTable, SeatChoice, newcomer
from realtime.api.routing import Message, Routes, Shape
from realtime.api.spades_server.quirks import LAST_PERSON_LEFT
from realtime.engine.engine import Engine
from realtime.engine.invitations import Invitations
from realtime.players.player import Player
from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.change import SentBy
from realtime.table.chips import Ready
from realtime.table.leaving import Leave, Stay
from realtime.table.observers import Arrive, Look
from realtime.table.seats import ChangeSeat, Sit, Stand
from realtime.table.state import SeatName, Table
from realtime.table.view import TableView

routes = Routes("Seats")


class Arrival(Shape):
    token: Any = None


class Standing(Shape):
    """With `keepHost`, a host who stands up stays the host."""

    keep_host: bool = False


class Stood(AtTable):
    previous_seat: SeatName


class Leaving(Shape):
    """With chips: play the hand out first, or leave only if that pays at least `expect`."""

    after_hand: bool = False
    expect: int | None = None


class Outcome(Message, omit_defaults=True):
    """`pending` is true if it takes effect when the hand or match is over."""

    pending: bool = False


@routes.get("/api/tables/<table_id>/state", refusals=(403, 404))
def state(player: Player, table: Table, engine: Engine) -> TableView:
    """The table as the caller may see it."""
    if not access.may_view(table, engine.people.visitor(table, player.id)):
        raise Refusal(403, "NOT_AT_TABLE", "You are neither seated nor observing here.")
    if table.status == "active":
        engine.execute(table, Look(player.id))
    if table.controller != "host" and table.seat_of(player.id) is not None:
        # Somebody who plays by polling must not be taken for absent.
        engine.execute(table, Ready(player.id))
    return engine.people.view(table, player.id)


@routes.post("/api/tables/<table_id>/sit", refusals=(400, 403, 404, 409))
def sit(player: Player, table: Table, engine: Engine, body: SeatChoice) -> AtSeat:
    """Take a free seat, if the join policy allows. The last seat starts the game."""
    seat = table.seat_named(body.seat)
    engine.execute(table, Sit(player.id, newcomer(engine, table, player), seat))
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/arrive", refusals=(400, 403, 404, 409))
def arrive(
    player: Player, table: Table, engine: Engine, invitations: Invitations, body: Arrival
) -> AtTable:
    """Observe. An invite, or a join link as `token`, admits even with spectating off."""
    link = invitations.join_link_to(table, body.token)
    engine.execute(table, Arrive(newcomer(engine, table, player, link)))
    return AtTable(table.id)


@routes.post("/api/tables/<table_id>/join", refusals=(403, 404, 409))
def join(player: Player, table: Table, engine: Engine) -> AtTable:
    """Observe a table that allows spectators. The caller may still sit."""
    if not access.belongs(table, player.id):
        access.check_spectating(table)
    engine.execute(table, Arrive(newcomer(engine, table, player)))
    return AtTable(table.id)


@routes.post("/api/tables/<table_id>/stand", refusals=(400, 404, 409))
def stand(player: Player, table: Table, engine: Engine, body: Standing) -> Stood:
    """Give up a seat at a waiting table, and observe."""
    seat = table.seat_of(player.id)
    engine.execute(table, Stand(player.id, body.keep_host))
    assert seat is not None
    return Stood(table.id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/change-seat", refusals=(400, 404, 409))
def change_seat(player: Player, table: Table, engine: Engine, body: SeatChoice) -> AtSeat:
    """Move to a free seat at a waiting table."""
    seat = table.seat_named(body.seat)
    engine.execute(table, SentBy(player.id, ChangeSeat(player.id, seat, by_host=False)))
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/leave", refusals=(400, 404, 409))
def leave(player: Player, table: Table, engine: Engine, body: Leaving) -> Outcome:
    """Leave. In a match that is a loss, and a bot takes the seat. Chips go back after the hand."""
    change = engine.execute(table, Leave(player.id, body.after_hand, body.expect))
    if table.holds(player.id):
        return Outcome("You will leave when this hand is over.", pending=True)
    if change.ending and table.status == "playing":
        return Outcome(LAST_PERSON_LEFT)
    return Outcome("You have left the table.")


@routes.post("/api/tables/<table_id>/stay", refusals=(403, 404, 409))
def stay(player: Player, table: Table, engine: Engine) -> Message:
    """Take back a decision to leave after this hand."""
    engine.execute(table, Stay(player.id))
    return Message("You are staying.")
