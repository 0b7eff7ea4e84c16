"""What a duel is to play, in a form that can be sent to another process."""

from dataclasses import dataclass
from typing import Any

from realtime.games.chip_game import ChipGame
from realtime.games.game import Game


@dataclass(frozen=True)
class Entrant:
    name: str
    # A file's path, or the name of a built-in bot.
    source: str
    built_in: bool = False


@dataclass(frozen=True)
class Plan:
    game: str
    settings: dict[str, Any]
    # The seats that are filled.
    seats: int
    # Whether several bots share a table. If not, two take its seats in turn.
    full_tables: bool
    # For each pair of bots, or at full tables for each bot.
    games: int
    seed: int
    move_seconds: float
    load_seconds: float
    may_print: bool
    # "jsonl" or "phhs", if the hands are to be kept.
    save_as: str | None


def scored_in_chips(kind: type[Game]) -> bool:
    """Whether every hand settles a pot of its own, so that there is no match to win."""
    return issubclass(kind, ChipGame) and kind.mid_match is ChipGame.mid_match
