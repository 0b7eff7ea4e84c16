"""The games that competitions and the queue play, and the settings that they play them with."""

from collections.abc import Mapping
from typing import Any

import msgspec

from realtime.games.cash_game import CashGame
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.games.poker.game import Poker
from realtime.games.validation import InvalidSettings, check_settings
from realtime.runtime.refusal import Refusal

# No wallet is behind these chips, so there is no rake.
_FOR_CHIPS = {"rakePercent": 0, "rakeCap": 0, "turnTimerEnabled": True}
_NOT_IN_A_TOURNAMENT = ("hostedOnly", "showHands")


def new_game(kind: type[Game], settings: Mapping[str, Any], *, test_mode: bool = True) -> Game:
    """Poker as a tournament plays it, or one match of another game. Raises `InvalidSettings`."""
    chosen = dict(settings)
    if issubclass(kind, CashGame):
        seats = {"maxPlayers": 9 if kind is Poker else 2}
        chosen = {**kind.sample_settings(), **seats, **chosen, **_FOR_CHIPS}
        chosen = {name: chosen[name] for name in chosen if name not in _NOT_IN_A_TOURNAMENT}
    elif issubclass(kind, ChipGame):
        chosen = kind.sample_settings() | chosen
    game = kind(settings=check_settings(kind.settings_type(), chosen, test_mode=test_mode))
    if isinstance(game, Poker):
        game.deals_everybody = True
    elif isinstance(game, ChipGame):
        game = game.as_one_match() or game
    return game


def stored_settings(game: Game) -> dict[str, Any]:
    settings: dict[str, Any] = msgspec.to_builtins(game.settings)
    return settings


def sides_of(game: Game) -> list[list[int]]:
    sides: dict[int, list[int]] = {}
    for seat in range(len(game.seat_names())):
        sides.setdefault(game.team(seat), []).append(seat)
    return list(sides.values())


def is_for_matches(game: Game) -> bool:
    """Whether it has an outcome, and equal sides of one or two."""
    if isinstance(game, ChipGame) and game.as_one_match() is None:
        return False
    sides = sides_of(game)
    return len(sides) > 1 and set(map(len, sides)) in ({1}, {2})


def queue_games(games: Mapping[str, type[Game]]) -> dict[str, list[list[int]]]:
    """The sides of each game that can be matched with its default settings."""
    found = {}
    for name, kind in games.items():
        try:
            game = new_game(kind, {})
        except InvalidSettings:
            continue
        if is_for_matches(game):
            found[name] = sides_of(game)
    return found


def named_game(typed: str, known: Mapping[str, object]) -> str:
    name = typed.strip().lower()
    if name not in known:
        raise Refusal(400, "UNKNOWN_GAME", f"gameType must be one of: {', '.join(known)}.")
    return name
