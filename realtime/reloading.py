"""For `serve --dev`: notices that a game's file was saved, and runs it again."""

import logging
from collections.abc import Sequence
from pathlib import Path

import trio

from realtime.games.catalogue import BadPlugin, reload_games

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.3


class GameFiles:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._seen = self._read()

    async def reloaded(self) -> None:
        """Return once a changed file has loaded. One that does not load is only logged."""
        while True:
            await trio.sleep(_POLL_SECONDS)
            if (now := self._read()) == self._seen:
                continue
            self._seen = now
            try:
                reload_games(self._paths)
            except BadPlugin as error:
                log.error("%s\nThe last version that loaded is still served.", error)
            else:
                log.info("A game's file has changed. Restarting.")
                return

    def _read(self) -> list[bytes] | None:
        try:
            return [path.read_bytes() for path in self._paths]
        except OSError:  # Some editors save by removing the file and writing another.
            return None
