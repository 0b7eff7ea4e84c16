"""Acting over HTTP, in any game."""

from realtime.api.native.tables.messages import ChosenAction
from realtime.api.routing import Message, Routes, Shape
from realtime.engine.engine import Engine
from realtime.players.player import Player
from realtime.table.play import Act, CallClock
from realtime.table.state import Table

routes = Routes("Play")


class PromptAnswer(Shape):
    turn: int
    action: ChosenAction


class Accepted(Shape):
    seq: int


@routes.post("/api/tables/<table_id>/act", refusals=(400, 403, 404, 409))
def act(player: Player, table: Table, engine: Engine, body: PromptAnswer) -> Accepted:
    """Answer a prompt. Repeating the last accepted answer is safe."""
    command = Act(player.id, body.turn, body.action)
    return Accepted(command.accepted_seq(table, engine.execute(table, command)))


@routes.post("/api/tables/<table_id>/call-clock", refusals=(403, 404, 409))
def call_clock(player: Player, table: Table, engine: Engine) -> Message:
    """Where turns have no timer, give 60 s to whoever is due and is away or slow."""
    engine.execute(table, CallClock(player.id))
    return Message("The clock is running.")
