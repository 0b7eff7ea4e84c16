"""A game just after a change: what each viewer is sent then, and what they may not know."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec

from realtime.games.events import PLAYERS, SPECTATORS, Event
from realtime.games.game import Game
from realtime.games.stored import load_game

# The JSON values that a seat, or a spectator (None), may not know at this moment.
Secrets = Callable[[Any, int | None], Iterable[Any]]
Change = Callable[[Any], list[Event]]

spelling = msgspec.json.Encoder(order="sorted").encode


class Moment:
    """Values are spelled as JSON here, so that they can be counted and compared."""

    def __init__(self, game: Game, change: Change, secrets: Secrets) -> None:
        in_hand = bool(game.to_act())
        self.game = game
        self._events = change(game)
        self.ends_hand = in_hand and not game.to_act()
        self._summary = game.hand_summary() if self.ends_hand else {}
        self._secrets = secrets
        self.secrets = cache(self._list_secrets)
        self.sent = cache(self._list_sent)

    def hidden(self, viewer: int | None) -> Counter[bytes]:
        return Counter(self.secrets(viewer))

    def lookalikes(self, viewer: int | None) -> dict[str, bytes]:
        """What the viewer is sent that equals a secret, by path. It may do so by chance."""
        hidden = self.hidden(viewer)
        return {path: value for path, value in self.sent(viewer).items() if value in hidden}

    def _list_secrets(self, viewer: int | None) -> list[bytes]:
        return [spelling(value) for value in self._secrets(self.game, viewer)]

    def _list_sent(self, viewer: int | None) -> dict[str, bytes]:
        sent = sight(self.game, self._events, viewer) | {"summary": self._summary}
        return {path: spelling(value) for path, value in parts(sent) if path}


def imagined(kind: type[Game], state: bytes, change: Change, secrets: Secrets) -> Moment | None:
    """None if the game cannot make sense of it: an altered state may be an impossible one."""
    with suppress(Exception):
        moment = Moment(load_game(kind, state, kind.version), change, secrets)
        for viewer in (*range(len(moment.game.seat_names())), None):
            moment.secrets(viewer)
        return moment
    return None


def sight(game: Game, events: Sequence[Event], viewer: int | None) -> dict[str, Any]:
    audience = (None, SPECTATORS) if viewer is None else (None, PLAYERS, viewer)
    return {
        "view": game.view(viewer),
        "legal": [] if viewer is None else game.legal(viewer),
        "events": [item.payload for item in events if item.to in audience],
    }


def parts(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    yield path.removeprefix("."), value
    if isinstance(value, dict):
        for key, item in value.items():
            yield from parts(item, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from parts(item, f"{path}[{index}]")


def who(viewer: int | None) -> str:
    return "A spectator" if viewer is None else f"Seat {viewer}"


def shown(viewer: int | None, value: bytes, path: str) -> str:
    return f"{who(viewer)} is shown {msgspec.json.decode(value)} in {path}"
