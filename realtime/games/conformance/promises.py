"""What must hold of a game at any moment, and of any change to it."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any, Final, TypeVar

from realtime.games.actions import Action, IllegalAction, match_action, random_action
from realtime.games.events import PLAYERS, SPECTATORS, VIEW_CHANGED, Event
from realtime.games.game import Game
from realtime.games.stored import load_game, store_game

_SomeGame = TypeVar("_SomeGame", bound=Game)

# The table writes these over a game's view.
RESERVED_KEYS: Final = frozenset(
    {"gameId", "gameType", "hostSeat", "isHost", "name", "observers", "playerNames", "players"}
    | {"prompt", "seats", "seq", "status", "table", "tableId"}
)
_JUNK: Final[tuple[Any, ...]] = (None, True, -1, 2.5, 2**70, "", "?", [], [[], {}], [None] * 3, {})


class Nonconforming(AssertionError):
    """A promise that a game has broken."""


def require(holds: object, message: str) -> None:
    if not holds:
        raise Nonconforming(message)


@contextmanager
def never_raising(what: str) -> Iterator[None]:
    try:
        yield
    except Nonconforming:
        raise
    except Exception as error:
        raise Nonconforming(f"{what} raised {error!r}") from error


def viewers(game: Game) -> list[int | None]:
    return [*range(len(game.seat_names())), None]


def restored(game: _SomeGame) -> _SomeGame:
    """The game as a restart would bring it back."""
    with never_raising("Storing and restoring the state"):
        return load_game(type(game), store_game(game), game.version)


def check_change(game: _SomeGame, change: Callable[[_SomeGame], list[Event]]) -> list[Event]:
    """Make a change, to the game and to a restored copy, and hold both to the same result."""
    twin = restored(game)
    require(twin == game, "The state differs once stored and restored: check the fields' types")
    handed_out = [(game.view(seat), game.legal(seat)) for seat in game.to_act()]
    as_they_were = json.dumps(handed_out)
    events = change(game)
    require(
        isinstance(events, list) and all(isinstance(item, Event) for item in events),
        "A change must return a list of events, each made by event()",
    )
    audiences = (*viewers(game), PLAYERS, SPECTATORS, VIEW_CHANGED.to)
    require(all(item.to in audiences for item in events), "An event is addressed to no seat")
    require(
        change(twin) == events and twin == game,
        "The same change to the same state gave two results: use only fields, and deal's rng",
    )
    require(
        json.dumps(handed_out) == as_they_were,
        "A later move altered a view or a legal list: hand out copies of the state's lists",
    )
    return events


def check_moment(game: Game, rng: Random) -> None:
    """Ask the game everything that a table may ask between two changes."""
    before = store_game(game)
    for viewer in viewers(game):
        view = game.view(viewer)
        require(isinstance(view, dict), "A view must be a dict")
        require_plain(view, "view")
        require(not RESERVED_KEYS & set(view), f"The table owns {RESERVED_KEYS & set(view)}")
        if viewer is not None:
            _check_options(game, viewer, rng)
    _check_objections(game, rng.randrange(len(game.seat_names())), rng)
    require(
        store_game(game) == before, "Asking for a view, legal list or objection changed the state"
    )


def require_plain(value: Any, where: str) -> None:
    if isinstance(value, dict):
        for key, item in value.items():
            require(isinstance(key, str), f"{where} has a key that is not a string")
            require_plain(item, f"{where}.{key}")
    elif isinstance(value, list | tuple):
        for item in value:
            require_plain(item, where)
    elif not (value is None or isinstance(value, str | int)):
        plain = isinstance(value, float) and math.isfinite(value)
        require(plain, f"{where} holds {value!r}, which is not plain JSON")


def as_sent(action: Action, legal: list[Action], whose: str) -> Action:
    """An action after its trip from a client, as `apply` receives it."""
    matched = match_action(json.loads(json.dumps(action)), legal)
    if matched is None:
        raise Nonconforming(f"{whose} {action} is not among the legal ones")
    return matched


def _check_options(game: Game, seat: int, rng: Random) -> None:
    legal = game.legal(seat)
    require_plain(legal, "legal")
    for entry in legal:
        action = as_sent(random_action([entry], rng), legal, "As JSON, the action")
        with never_raising(f"The legal action {action}"):
            restored(game).apply(seat, action)
    if seat in game.to_act():
        require(legal, f"Seat {seat} must act and has no legal action")
        as_sent(game.default_action(seat, rng), legal, "The default action")
        for name, bot in game.bots.items():
            as_sent(bot.choose(game.view(seat), legal, rng), legal, f"The {name} bot's action")


def _check_objections(game: Game, seat: int, rng: Random) -> None:
    """Spoil, one field at a time, an action that somebody could take."""
    offered = [entry for due in game.to_act() for entry in game.legal(due)]
    sound = dict(random_action(offered, rng)) if offered else {"type": None}
    attempts = [{}, sound, sound | {"extra": 1}]
    for key in sound:
        attempts.append({other: value for other, value in sound.items() if other != key})
        attempts += [sound | {key: junk} for junk in _JUNK]
    legal = game.legal(seat)
    for action in attempts:
        if match_action(action, legal) is None:
            with never_raising(f"The objection to {action}"):
                objection = game.objection(seat, action)
            require(isinstance(objection, IllegalAction), "objection must return an IllegalAction")
