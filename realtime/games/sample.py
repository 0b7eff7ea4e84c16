"""A game made without a table, for simulations and checks."""

from typing import Any

from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.games.validation import check_settings


def sample_game(kind: type[Game], settings: dict[str, Any] | None = None) -> Game:
    """A new game whose `settings`, as a client would send them, override the usual ones."""
    usual = kind.sample_settings() if issubclass(kind, ChipGame) else {}
    return kind(settings=check_settings(kind.settings_type(), usual | (settings or {})))
