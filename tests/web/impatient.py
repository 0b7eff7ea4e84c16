"""Loaded with --game, this shortens the waits for somebody who has gone, and for bots."""

from typing import ClassVar

from realtime.competitions import queue
from realtime.table import presence
from tests.web import nim

presence.SHORT_WAIT_SECONDS = 0.5
queue.BOTS_OFFERED_SECONDS = 1


# A file that is loaded this way must hold a game.
class Nim(nim.Nim, kw_only=True):
    name: ClassVar[str] = "nim"
