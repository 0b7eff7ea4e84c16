"""A game's shorthand must give each client the game's own views, choices and events."""

from typing import Any

import msgspec

from realtime.games.conformance.promises import require
from realtime.games.events import PLAYERS, SPECTATORS, VIEW_CHANGED, Event
from realtime.games.game import Game
from realtime.games.shorthand.reading import Reader


class Retelling:
    """A client for each seat and for a spectator, which hears nothing but the shorthand."""

    def __init__(self, game: Game) -> None:
        assert game.shorthand is not None
        self._game = game
        self._shorthand = _as_sent(game.shorthand.for_clients(game.seat_names()))
        self._readers: dict[int | None, Reader] = {}
        self._legal: dict[int, Any] = {}

    def check(self, events: list[Event], steps: list[Event] | None, mover: int | None) -> None:
        """Call it after each deal and move, with the events and their retelling."""
        game, before = self._game, self._legal
        self._legal = {seat: _as_sent(game.legal(seat)) for seat in game.to_act()}
        for viewer in (None, *range(len(game.seat_names()))):
            view = _as_sent(game.view(viewer))
            # As at a table, the first deal comes as whole views.
            if steps is None or viewer not in self._readers:
                self._readers[viewer] = Reader({**view, "seq": 0}, self._shorthand)
                continue
            reader, who = self._readers[viewer], _name(viewer)
            told = reader.follow(_heard(steps, viewer))
            _require_same(told, _heard(events, viewer), f"events for {who}")
            legal = None if viewer is None else self._legal.get(viewer)
            if viewer is not None and legal and (viewer == mover or legal != before.get(viewer)):
                self._check_choices(reader, viewer)
            for key in (view.keys() | reader.view.keys()) - {"seq", "prompt"}:
                rebuilt, real = reader.view.get(key, "nothing"), view.get(key, "nothing")
                _require_same(rebuilt, real, f"{key!r} for {who}")

    def _check_choices(self, reader: Reader, seat: int) -> None:
        step = self._game.retell_legal(seat, self._game.legal(seat))
        if step is not None:
            reader.follow([["set", ["prompt"], {"legal": []}], msgspec.json.decode(step.json)])
            _require_same(reader.view["prompt"], {"legal": self._legal[seat]}, "prompt")


def _name(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"


def _heard(events: list[Event], viewer: int | None) -> list[Any]:
    audiences = (None, SPECTATORS) if viewer is None else (None, PLAYERS, viewer)
    heard = (event for event in events if event.to in audiences and event is not VIEW_CHANGED)
    return [msgspec.json.decode(event.json) for event in heard]


def _as_sent(value: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def _require_same(rebuilt: Any, real: Any, what: str) -> None:
    texts = [msgspec.json.encode(value, order="sorted") for value in (rebuilt, real)]
    if texts[0] != texts[1]:
        require(False, f"The shorthand gives {rebuilt} as the {what}, and the game gives {real}")
