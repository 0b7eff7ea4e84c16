"""Making a move."""

from collections.abc import Callable
from typing import Any

from realtime.tabletop.rules import cards, moves, seats, things
from realtime.tabletop.rules.moves import AnyMove, Results
from realtime.tabletop.rules.turn import Turn

_Handlers = dict[type, Callable[[Turn, Any], Results]]

# `put` is among them for an onlooker who still holds cards, and checks for itself.
_FOR_ANYBODY: _Handlers = {
    moves.Put: cards.put,
    moves.Arrange: cards.arrange,
    moves.Name: seats.name,
    moves.Sit: seats.sit,
    moves.Link: seats.link,
}
_FOR_PLAYERS: _Handlers = {
    moves.Draw: cards.draw,
    moves.Stack: cards.stack,
    moves.Merge: cards.merge,
    moves.Deal: cards.deal,
    moves.Shuffle: cards.shuffle,
    moves.Gather: cards.gather,
    moves.Look: cards.look,
    moves.Move: things.move,
    moves.Flip: things.flip,
    moves.Roll: things.roll,
    moves.Count: things.count,
    moves.Show: things.show,
    moves.Remove: things.remove,
    moves.Free: seats.free,
}


def play(turn: Turn, move: AnyMove) -> Results:
    """Apply a move's changes to the table, or raise `Refused`."""
    if handler := _FOR_ANYBODY.get(type(move)):
        return handler(turn, move)
    turn.check_playing()
    return _FOR_PLAYERS[type(move)](turn, move)
