"""The interface that every refereed game implements.

A game is a msgspec Struct whose fields are its whole state. The table stores it, restores it, and
applies the same actions again after a crash, so only `deal` may use chance. Seats are numbered
from 0. Hidden cards leave a game through `view` and through events' audiences, and nowhere else.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple, TypeVar

import msgspec

from realtime.games.actions import Action, IllegalAction, random_action
from realtime.games.encoding import Encoding
from realtime.games.events import Event, EventType
from realtime.games.settings import Settings
from realtime.games.shorthand import Shorthand

View = dict[str, Any]
# A dict, which a game may narrow to a TypedDict. mypy has no type that covers both.
AnyDict = Any
Strategy = Callable[[View, Sequence[Action], Random], Action]
# Writes a finished hand as text, from its summary and the events that the reader may see.
Exporter = Callable[[dict[str, Any], list[dict[str, Any]]], str]

_Item = TypeVar("_Item")


class Bot(NamedTuple):
    """A player that sees only its own view.

    `choose` runs on the event loop and must be quick. `search` may be slow: it runs in another
    process (so it must be a module-level function), and `choose` stands in for it under load.
    """

    choose: Strategy
    search: Strategy | None = None


class Outcome(NamedTuple):
    """How a game ended. `details` goes into each player's list of recent games."""

    winners: Sequence[int]
    details: Mapping[str, Any] = {}


def play_at_random(view: View, legal: Sequence[Action], rng: Random) -> Action:
    return random_action(legal, rng)


def shuffled(items: Sequence[_Item], rng: Random) -> list[_Item]:
    """Shuffle with a single draw, since each draw from the operating system is a system call."""
    keys = memoryview(rng.randbytes(8 * len(items))).cast("Q")
    return [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)]


class Game(msgspec.Struct, kw_only=True):
    """A game that starts when its seats are full and is played, hand by hand, to an end.

    A new game is `cls(settings=...)`: every other field needs a default. Annotate `settings` with
    your own subclass of `Settings` to take options.
    """

    name: ClassVar[str]
    # Raise this when the fields change so that stored state needs `migrate`.
    version: ClassVar[int] = 1
    bots: ClassVar[Mapping[str, Bot]] = {"basic": Bot(play_at_random)}
    # The bot that plays for an absent player. One who leaves for good is replaced by "basic".
    stand_in: ClassVar[str] = "basic"
    exporters: ClassVar[Mapping[str, Exporter]] = {}
    # For /openapi.json, which also reads the annotations of `view` and `legal`. All are optional.
    event_types: ClassVar[Sequence[EventType[Any]]] = ()
    # Optional, with the `retell` methods. Without it the table compares views after each change.
    shorthand: ClassVar[Shorthand | None] = None
    # Optional. With it, `realtime.env` makes the game an environment to train in.
    encoding: ClassVar[Encoding | None] = None

    settings: Settings

    @classmethod
    def settings_type(cls) -> type[Settings]:
        fields = msgspec.structs.fields(cls)
        kind: type[Settings] = next(field.type for field in fields if field.name == "settings")
        return kind

    @classmethod
    def migrate(cls, state: dict[str, Any], version: int) -> dict[str, Any]:
        """Turn the plain state that an older `version` stored into that of the present one."""
        raise NotImplementedError

    def seat_names(self) -> Sequence[str] | Sequence[int]:
        """What clients call the 2 to 9 seats: names, or `range(n)`."""
        raise NotImplementedError

    def team(self, seat: int) -> int:
        """Seats with the same number play together."""
        return seat

    def turn_seconds(self) -> float | None:
        """How long one decision may take, or None for no limit."""
        return None

    def for_players(self, count: int) -> "Game | None":
        """A new game with `count` seats, so that a table can start with whoever came; or None.

        Its settings must give that number of seats, since a rematch is made from them.
        """
        return None

    def deal(self, rng: Random) -> list[Event]:
        """Start the next hand."""
        raise NotImplementedError

    def to_act(self) -> Sequence[int]:
        """The seats that must act now. Empty before the first deal and once a hand is over."""
        raise NotImplementedError

    def legal(self, seat: int) -> list[AnyDict]:
        """What `seat` may do now. A seat that need not act usually has nothing."""
        raise NotImplementedError

    def apply(self, seat: int, action: Action) -> list[Event]:
        """Carry out an action, which the caller has matched against `legal`."""
        raise NotImplementedError

    def view(self, seat: int | None) -> AnyDict:
        """A new dict of plain JSON values: all that `seat`, or a spectator (None), may know."""
        raise NotImplementedError

    def outcome(self) -> Outcome | None:
        """The result, or None while there are hands to play."""
        raise NotImplementedError

    def hand_summary(self) -> AnyDict:
        """Public facts about the hand that has just ended, for the history list."""
        return {}

    def objection(self, seat: int, action: Action) -> IllegalAction:
        """Explain why an action, which may hold any JSON, is not in `legal`."""
        if seat not in self.to_act():
            return IllegalAction("It is not your turn.", untimely=True)
        for entry in self.legal(seat):
            if "min" in entry and entry.get("type") == action.get("type"):
                amounts = f"a whole number from {entry['min']} to {entry['max']}"
                return IllegalAction(f"Send that action as your prompt has it, with {amounts}.")
        return IllegalAction("That action is not among the legal ones in your prompt.")

    def default_action(self, seat: int, rng: Random) -> Action:
        """The action taken for a seat that has run out of time."""
        return self.bots["basic"].choose(self.view(seat), self.legal(seat), rng)

    def time_out(self, seat: int, action: Action) -> list[Event]:
        """Carry out the default action of a seat that ran out of time."""
        return self.apply(seat, action)

    def retell_deal(self, events: list[Event]) -> list[Event] | None:
        """Steps that give a client these events and its view after the deal. None sends views."""
        return None

    def retell_move(self, seat: int, action: Action, events: list[Event]) -> list[Event] | None:
        """The same, for a move that has just been made."""
        return None

    def retell_legal(self, seat: int, legal: Sequence[Action]) -> Event | None:
        """A step that sets `prompt.legal` of a seat that is due. None sends the list in full."""
        return None


def built_in_bots(kind: type[Game]) -> dict[str, Strategy]:
    """By the names that people choose them by, away from a server."""
    found: dict[str, Strategy] = {"random": play_at_random}
    for name, bot in kind.bots.items():
        found[name] = bot.search or bot.choose
        if bot.search:
            found[f"{name}:rules"] = bot.choose
    return found
