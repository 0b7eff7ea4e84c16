"""The two sides of a duel: built-in bots by name, and users' files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import msgspec

from realtime.client.botfile import load_bot
from realtime.games.actions import Action
from realtime.games.game import Game, Strategy, View, play_at_random

# From the view, the legal actions, the turn's number and a source of chance, to an action.
Player = Callable[[View, Sequence[Action], int, Random], object]


def built_in_bots(kind: type[Game]) -> dict[str, Strategy]:
    found: dict[str, Strategy] = {"random": play_at_random}
    for name, bot in kind.bots.items():
        found[name] = bot.search or bot.choose
        if bot.search:
            found[f"{name}:rules"] = bot.choose
    return found


def load_player(kind: type[Game], name: str) -> Player:
    if strategy := built_in_bots(kind).get(name):
        return lambda view, legal, turn, rng: strategy(view, legal, rng)
    act = load_bot(Path(name))

    def ask(view: View, legal: Sequence[Action], turn: int, rng: Random) -> object:
        # Through JSON, as from a server: the game shares parts of these with its other players.
        prompt = {"turn": turn, "legal": legal, "deadline": None}
        view_copy, prompt_copy = msgspec.json.decode(msgspec.json.encode((view, prompt)))
        return act(view_copy | {"prompt": prompt_copy}, prompt_copy)

    return ask
