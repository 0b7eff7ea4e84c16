"""Loaded with --game, this shortens the minute that a table waits for somebody who has gone."""

from typing import ClassVar

from realtime.table import presence
from tests.web import nim

presence.SHORT_WAIT_SECONDS = 0.5


# A file that is loaded this way must hold a game.
class Nim(nim.Nim, kw_only=True):
    name: ClassVar[str] = "nim"
