"""What a duel is to play, in a form that can be sent to another process."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from realtime.games.catalogue import BadPlugin, load_game_file, load_games
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game


@dataclass(frozen=True)
class Plan:
    game: str
    settings: dict[str, Any]
    bots: tuple[str, str]
    games: int
    seed: int
    move_seconds: float

    @property
    def pairs(self) -> int:
        """Games come in pairs on the same deals. An odd one out has no twin."""
        return (self.games + 1) // 2


def find_game(name_or_file: str) -> type[Game]:
    if name_or_file.lower().endswith(".py"):
        first, *others = load_game_file(Path(name_or_file))
        if others:
            raise BadPlugin(f"{name_or_file} defines several games. A duel takes a file with one.")
        return first
    games = load_games()
    if name_or_file.lower() not in games:
        raise BadPlugin(f"No game is named {name_or_file!r}. Give {', '.join(games)} or FILE.py.")
    return games[name_or_file.lower()]


def scored_in_chips(kind: type[Game]) -> bool:
    """Whether every hand settles a pot of its own, so that there is no match to win."""
    return issubclass(kind, ChipGame) and kind.mid_match is ChipGame.mid_match
