"""What a game announces, and to whom."""

from typing import Any, Final

import msgspec

SPECTATORS: Final = -1
_ROOM_NOTICE: Final = -2


class Event(msgspec.Struct, frozen=True, gc=False):
    """One announcement, already encoded, so that a later move cannot alter it.

    `to` is a seat, `SPECTATORS`, or None for everybody. Build one with `event`.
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


# Tells every watcher to read its view again. The table fills in its own id.
VIEW_CHANGED: Final = event("TABLE_UPDATED", {}, _ROOM_NOTICE)
