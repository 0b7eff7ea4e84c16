"""The games that a server offers: its own, those of installed packages, and those in files."""

import re
import sys
import traceback
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from realtime.games.arena import Arena
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.games.poker import Poker
from realtime.games.spades import Spades

ENTRY_POINT_GROUP = "tableside.games"
GAME_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_BUILT_IN: tuple[type[Game], ...] = (Spades, Poker, Arena)
_RESERVED_NAMES = ("all", "tabletop")
TAKEN_NAMES = (*(game.name for game in _BUILT_IN), *_RESERVED_NAMES)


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
        if not GAME_NAME.fullmatch(game.name) or game.name in _RESERVED_NAMES:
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


def find_game(name_or_file: str) -> type[Game]:
    if name_or_file.lower().endswith(".py"):
        first, *others = load_game_file(Path(name_or_file))
        if others:
            raise BadPlugin(f"{name_or_file} defines several games. Give a file with one.")
        return first
    games, name = load_games(), name_or_file.strip().lower()
    if name not in games:
        raise BadPlugin(f"No game is named {name_or_file!r}. Give {', '.join(games)} or FILE.py.")
    return games[name]


def reload_games(files: Sequence[Path]) -> None:
    """Run the files again, for the next `load_games`. If that raises, nothing has changed."""
    loaded = {name: sys.modules.pop(name) for name in set(map(_module_name, files))}
    try:
        load_games(files)
    except BadPlugin:
        sys.modules.update(loaded)
        raise


def load_game_file(path: Path) -> list[type[Game]]:
    """Run a Python file, and return the games that it defines."""
    name = _module_name(path)
    if name not in sys.modules:
        if path.suffix != ".py":
            raise BadPlugin(f"{path} is not a .py file.")
        module = sys.modules[name] = ModuleType(name)
        source = module.__file__ = str(path.resolve())
        try:
            # Not through importlib, whose cache misses a second change within one second.
            exec(compile(path.read_bytes(), source, "exec"), vars(module))
        except Exception as error:
            del sys.modules[name]
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f" (line {frame.lineno})" for frame in frames if frame.filename == source]
            fault = f"{type(error).__name__}: {error}{lines[-1] if lines else ''}"
            raise BadPlugin(f"Cannot load {path}: {fault}") from error
    members = vars(sys.modules[name]).values()
    games = [member for member in members if _is_game(member) and member.__module__ == name]
    if not games:
        raise BadPlugin(f"{path} defines no subclass of Game with a name.")
    return games


def _module_name(path: Path) -> str:
    # Every process works it out alike, so that a bot's search can be sent to the pool.
    return "tableside_game_" + re.sub(r"\W", "_", str(path.resolve()))


def _is_game(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Game) and hasattr(value, "name")
