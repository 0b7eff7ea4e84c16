"""Running the evening: seats, the start, pauses, the blinds, and another game."""

from typing import Any

from realtime.api.native.tables.lookups import AtTable, HostedTable
from realtime.api.native.tables.seats import Outcome
from realtime.api.routing import Message, Routes, Shape
from realtime.engine.engine import Engine
from realtime.players.player import Player
from realtime.runtime.refusal import Refusal
from realtime.table.change import SentBy
from realtime.table.chips import ChangeSettings
from realtime.table.evening import Resume, ShuffleSeats, Start, StartPause, SwapSeats, may_start
from realtime.table.formats.cash import cash_format
from realtime.table.formats.match import AskToPlayAgain, Rematch
from realtime.table.formats.stacks import is_mid_play
from realtime.table.state import SeatName, Table
from realtime.table.view import SeatIds

routes = Routes("Hosting")


class SeatPair(Shape):
    seats: tuple[SeatName, SeatName]


class Seating(AtTable):
    seats: SeatIds


class RematchChoice(Shape):
    """With `wait`, the table goes back to waiting for a start, so that seats can change."""

    wait: bool = False


class NewGame(AtTable):
    """`gameId` is null until a match has started, and at a table with chips."""

    game_id: str | None


@routes.post("/api/tables/<table_id>/swap-seats", refusals=(400, 403, 404, 409))
def swap_seats(table: HostedTable, engine: Engine, body: SeatPair) -> Seating:
    """Exchange two seats' occupants before play starts. Either seat may be empty."""
    engine.execute(table, SentBy(table.host_id, SwapSeats(*map(table.seat_named, body.seats))))
    return Seating(table.id, table.by_seat(table.seat_ids()))


@routes.post("/api/tables/<table_id>/shuffle-seats", refusals=(403, 404, 409))
def shuffle_seats(table: HostedTable, engine: Engine) -> Seating:
    """Draw the seats at random before play starts."""
    engine.execute(table, SentBy(table.host_id, ShuffleSeats()))
    return Seating(table.id, table.by_seat(table.seat_ids()))


@routes.post("/api/tables/<table_id>/start", refusals=(403, 404, 409))
def start(player: Player, table: Table, engine: Engine) -> NewGame:
    """Start a table that has `autoStart` off, or a game that can do with fewer players."""
    if not may_start(table, player.id, join_link_is_out=engine.links.has_join_link(table.id)):
        raise Refusal(403, "NOT_HOST", "Only the host can start, unless they have gone away.")
    engine.execute(table, SentBy(player.id, Start()))
    return NewGame(table.id, table.format.game_id)


@routes.post("/api/tables/<table_id>/pause", refusals=(403, 404, 409))
def pause(table: HostedTable, engine: Engine) -> Outcome:
    """Stop play and the clocks. With chips, the hand or match is played out first."""
    engine.execute(table, SentBy(table.host_id, StartPause()))
    if table.status == "active" and is_mid_play(table):
        return Outcome("Play will pause when this hand or match is over.", pending=True)
    return Outcome("Play is paused.")


@routes.post("/api/tables/<table_id>/resume", refusals=(403, 404))
def resume(player: Player, table: Table, engine: Engine) -> Message:
    """End a pause. Any player may after ten minutes, or if the host has gone away."""
    engine.execute(table, Resume(player.id))
    return Message("Play goes on.")


@routes.post("/api/tables/<table_id>/settings", refusals=(400, 403, 404, 409))
def change_settings(table: HostedTable, engine: Engine, body: dict[str, Any]) -> Outcome:
    """Change some of a game's `changeableSettings`, such as poker's blinds, from the next hand."""
    engine.execute(table, SentBy(table.host_id, ChangeSettings(body)))
    if cash_format(table).next_settings:
        return Outcome("The change starts with the next hand.", pending=True)
    return Outcome("The settings have changed.")


@routes.post("/api/tables/<table_id>/play-again", refusals=(403, 404, 409))
def play_again(player: Player, table: Table, engine: Engine) -> Outcome:
    """Ask for another game. It starts when every seated person who is here has asked."""
    engine.execute(table, AskToPlayAgain(player.id))
    if table.finished:
        return Outcome("Waiting for the others.", pending=True)
    return Outcome("A new game has started.")


@routes.post("/api/tables/<table_id>/rematch", refusals=(400, 403, 404, 409))
def rematch(table: HostedTable, engine: Engine, body: RematchChoice) -> NewGame:
    """Start a new game with the same seats, once the last has ended."""
    engine.execute(table, SentBy(table.host_id, Rematch([table.host_id], body.wait)))
    return NewGame(table.id, table.format.game_id)
