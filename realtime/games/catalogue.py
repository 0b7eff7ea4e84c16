"""The games that a server offers: its own, those of installed packages, and those in files."""

import importlib.util
import re
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path

from realtime.games.arena import Arena
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.games.poker import Poker
from realtime.games.spades import Spades

ENTRY_POINT_GROUP = "tableside.games"
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_BUILT_IN: tuple[type[Game], ...] = (Spades, Poker, Arena)


class BadPlugin(Exception):
    """A game that cannot be offered, and why."""


def load_games(files: Sequence[Path] = ()) -> dict[str, type[Game]]:
    found = [*_BUILT_IN]
    for point in entry_points(group=ENTRY_POINT_GROUP):
        try:
            found.append(point.load())
        except Exception as error:
            raise BadPlugin(f"Cannot load the game {point.value}: {error!r}") from error
    for path in files:
        found += load_game_file(path)
    games: dict[str, type[Game]] = {}
    for game in found:
        if not _is_game(game):
            raise BadPlugin(f"{game!r} is not a subclass of Game with a name.")
        if not _NAME.fullmatch(game.name) or game.name in ("all", "tabletop"):
            raise BadPlugin(
                f"{game.name!r} cannot name a game. Use up to 32 lower-case letters, digits, "
                "- or _, and neither 'all' nor 'tabletop'."
            )
        base = ChipGame if issubclass(game, ChipGame) else Game
        for field in game.__struct_fields__:
            if field != "settings" and hasattr(base, field):
                raise BadPlugin(f"Rename the field {field!r} of {game.name}: Game uses that name.")
        if games.setdefault(game.name, game) is not game:
            raise BadPlugin(f"Two games are named {game.name!r}.")
    return games


def load_game_file(path: Path) -> list[type[Game]]:
    """Run a Python file, and return the games that it defines."""
    # A name that every process works out alike, so that a bot's search can be sent to the pool.
    name = "tableside_game_" + re.sub(r"\W", "_", str(path.resolve()))
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise BadPlugin(f"{path} is not a .py file.")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except Exception as error:
            del sys.modules[name]
            raise BadPlugin(f"Cannot load {path}: {type(error).__name__}: {error}") from error
    members = vars(sys.modules[name]).values()
    games = [member for member in members if _is_game(member) and member.__module__ == name]
    if not games:
        raise BadPlugin(f"{path} defines no subclass of Game with a name.")
    return games


def _is_game(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Game) and hasattr(value, "name")
