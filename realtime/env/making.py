"""From a game's name and settings, as people type them, to an environment."""

from os import PathLike, fspath
from typing import Any

import msgspec

from realtime.env.table_env import MAX_STEPS, TableEnv, without_numpy
from realtime.games.catalogue import find_game
from realtime.games.game import Game
from realtime.games.sample import sample_game


def kind_of(game: str | PathLike[str] | type[Game]) -> type[Game]:
    return game if isinstance(game, type) else find_game(fspath(game))


def make(
    game: str | PathLike[str] | type[Game],
    *,
    render_mode: str | None = None,
    max_steps: int = MAX_STEPS,
    **settings: Any,
) -> TableEnv:
    """An environment for a game's name, its file or its class.

    `settings` are a table's, spelled as `maxPlayers` or `max_players`. There is no rake unless
    they ask for one. An episode is cut short after `max_steps`.
    """
    kind = kind_of(game)
    fields = msgspec.structs.fields(kind.settings_type())
    wire_names = {name: f.encode_name for f in fields for name in (f.name, f.encode_name)}
    # A table drops some unknown settings, as a specification asks. Here that would hide a typo.
    if unknown := settings.keys() - wire_names.keys():
        known = ", ".join(field.encode_name for field in fields) or "none"
        raise ValueError(f"{kind.name} has no setting {min(unknown)!r}. It has: {known}.")
    usual = {"rakePercent": 0} if "rakePercent" in wire_names else {}
    chosen = {wire_names[name]: value for name, value in without_numpy(settings).items()}
    return TableEnv(sample_game(kind, usual | chosen), render_mode, max_steps)
