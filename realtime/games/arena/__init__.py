"""Arena: Goofspiel, played for a stake."""

from realtime.games.arena.game import Arena
from realtime.games.arena.settings import ArenaSettings

__all__ = ["Arena", "ArenaSettings"]
