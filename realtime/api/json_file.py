"""A JSON object of any length, as a download."""

from collections.abc import Iterator
from typing import Generic, TypeVar, cast

import msgspec

from realtime.api.routing import Download, Shape
from realtime.runtime.wire import encode_json

Value = TypeVar("Value", bound=Shape)
Item = TypeVar("Item")


class JsonFile(Download, Generic[Value]):
    media_type = "application/json"

    def __init__(self, file_name: str, value: Value) -> None:
        super().__init__(file_name, _pieces(value))


def lazily(items: Iterator[Item | None]) -> list[Item]:
    """A field of a `JsonFile` that is made while it is sent. None is work that found no item."""
    return cast(list[Item], items)


def _pieces(value: Shape) -> Iterator[bytes]:
    for place, field in enumerate(msgspec.structs.fields(value)):
        yield (b",\n" if place else b"{") + encode_json(field.encode_name) + b":"
        content = getattr(value, field.name)
        yield from _list(content) if isinstance(content, Iterator) else [encode_json(content)]
    yield b"}\n"


def _list(items: Iterator[object]) -> Iterator[bytes]:
    yield b"["
    separator = b"\n"
    for item in items:
        if item is None:
            yield b""
        else:
            yield separator + encode_json(item)
            separator = b",\n"
    yield b"]"
