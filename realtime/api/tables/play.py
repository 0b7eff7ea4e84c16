"""Acting over HTTP, in any game."""

from realtime.api.routing import Routes, Shape
from realtime.games.actions import Action
from realtime.players.player import Player
from realtime.tables.service import Tables
from realtime.tables.table import Table

routes = Routes("Play")


class Answer(Shape):
    turn: int
    action: Action


class Accepted(Shape):
    seq: int


@routes.post("/api/tables/<table_id>/act", refusals=(400, 403, 404, 409))
def act(player: Player, table: Table, tables: Tables, body: Answer) -> Accepted:
    """Answer a prompt. Repeating the last accepted answer is safe."""
    seq, _ = tables.referee.act(table, player.id, body.turn, body.action)
    tables.presence.note_move(table, player.id)
    return Accepted(seq)
