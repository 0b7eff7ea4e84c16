"""Loaded with --game, this shortens the half minute before the queue offers bots."""

from typing import ClassVar

from realtime.competitions import queue
from tests.web import nim

queue.BOTS_OFFERED_SECONDS = queue.RETRY_SECONDS = 0.2


# A file that is loaded this way must hold a game.
class Nim(nim.Nim, kw_only=True):
    name: ClassVar[str] = "nim"
