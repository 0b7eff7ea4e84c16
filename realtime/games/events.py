"""What a game announces, and to whom."""

from typing import Any, Final, Generic, TypeVar

import msgspec

SPECTATORS: Final = -1
_ROOM_NOTICE: Final = -2
PLAYERS: Final = -3

_Payload = TypeVar("_Payload")


class Event(msgspec.Struct, frozen=True, gc=False):
    """One announcement, already encoded, so that a later move cannot alter it.

    `to` is a seat, `PLAYERS`, `SPECTATORS`, or None for everybody. Build one with `event` or
    `EventType`.
    """

    type: str
    json: bytes
    to: int | None = None

    @property
    def payload(self) -> Any:
        return msgspec.json.decode(self.json)["payload"]


class _Message(msgspec.Struct, gc=False):
    type: str
    payload: Any


_encode = msgspec.json.Encoder().encode


def event(type: str, payload: Any, to: int | None = None) -> Event:
    """Announce `payload` (a dict or a Struct) to everybody, or only to `to`."""
    return Event(type, _encode(_Message(type, payload)), to)


class EventType(Generic[_Payload]):
    """An event's name and the type of its payload, for mypy to check and OpenAPI to describe."""

    def __init__(self, name: str, payload: type[_Payload]) -> None:
        self.name = name
        self.payload = payload

    def of(self, payload: _Payload, to: int | None = None) -> Event:
        """Announce `payload` to everybody, or only to `to`."""
        return Event(self.name, _encode(_Message(self.name, payload)), to)


# Tells every watcher to read its view again. The table fills in its own id.
VIEW_CHANGED: Final = event("TABLE_UPDATED", {}, _ROOM_NOTICE)
