"""Writing steps. A step travels as an `Event`, so that it has an audience like any other."""

from collections.abc import Sequence
from typing import Any, Final

import msgspec

from realtime.games.events import Event

_encode = msgspec.json.Encoder().encode


def edit(*step: Any, to: int | None = None) -> Event:
    """One edit of the view, written out: `edit("set", ["phase"], "playing")`."""
    return Event("", _encode(step), to)


def arg(number: int, within: str | None = None) -> dict[str, Any]:
    """A hole for a phrase's argument, or for the item of a named list that the argument counts."""
    return {"$arg": number} if within is None else {"$arg": number, "$in": within}


def viewed(*path: Any) -> dict[str, Any]:
    """A hole for what the client's view holds at `path`."""
    return {"$view": path}


def each(items: Any, template: Any) -> dict[str, Any]:
    """A hole for a list: `template` once for each of `items`, with the item as `arg(0)`."""
    return {"$each": items, "$as": template}


# Every shorthand starts with the table's own phrases.
DUE, NO_PROMPT, NEW_PROMPT, DUE_BY = range(4)
_TABLE_PHRASES: Final = (
    [["set", ["table", "toAct"], [{"seat": arg(0, "tableSeats"), "deadline": None}]]],
    [["drop", ["prompt"]]],
    [["set", ["prompt"], {"turn": arg(0), "legal": [], "deadline": arg(1)}]],
    [["set", ["table", "toAct"], [{"seat": arg(0, "tableSeats"), "deadline": arg(1)}]]],
)


class Phrase:
    """Steps with holes, which clients are sent once. After that its number stands for them."""

    def __init__(self, number: int) -> None:
        self._number = number

    def of(self, *args: Any, to: int | None = None) -> Event:
        return Event("", _encode((self._number, *args)), to)


class Shorthand:
    """A game's phrases, and the lists that they pick from."""

    def __init__(self, **lists: Sequence[Any]) -> None:
        self._lists = lists
        self._phrases: list[Sequence[Any]] = list(_TABLE_PHRASES)

    def phrase(self, *steps: Any) -> Phrase:
        self._phrases.append(steps)
        return Phrase(len(self._phrases) - 1)

    def for_clients(self, seat_names: Sequence[str | int]) -> dict[str, Any]:
        return {"lists": {**self._lists, "tableSeats": list(seat_names)}, "phrases": self._phrases}
