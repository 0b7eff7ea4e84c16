"""A trained policy as the `act` of a bot file."""

from collections.abc import Callable
from os import PathLike
from typing import Any, SupportsIndex

from realtime.env.decision import Decision, Observation, encoding_of
from realtime.env.making import kind_of
from realtime.games.game import Game, View

Policy = Callable[[Observation], SupportsIndex]


def as_bot(
    game: str | PathLike[str] | type[Game], policy: Policy
) -> Callable[[View, dict[str, Any]], dict[str, Any]]:
    """`policy` gets what the game's environment would give it, and returns an action's number."""
    kind = kind_of(game)
    encoding = encoding_of(kind)

    def act(view: View, prompt: dict[str, Any]) -> dict[str, Any]:
        if view["gameType"] != kind.name:
            raise ValueError(f"This bot plays {kind.name}, and not {view['gameType']}.")
        decision, action = Decision(encoding, view, prompt["legal"]), None
        while action is None:
            action = decision.take(policy(decision.observation()))
        return dict(action)

    return act
