"""Declaring routes.

A handler is a plain function, whose parameters are filled in order, so the first one that
cannot be filled decides the refusal:

- a name from the path, as text;
- `body` or `query`, decoded as its annotation;
- anything else by its annotation: the `Request`, a service, or what a provider makes.

It returns a value that goes out as JSON, or a `Json`, `Text` or `Download` reply. OpenAPI is made
from these annotations.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from realtime.api.errors import ErrorShape, native_error
from realtime.runtime.wire import Reply, encode_json

Handler = TypeVar("Handler", bound=Callable[..., Any])
Value = TypeVar("Value")

MAX_BODY_BYTES = 64 * 1024
SOCKET = "SOCKET"


class Shape(msgspec.Struct, rename="camel"):
    """The base of request and reply bodies."""


class Message(Shape):
    message: str


@dataclass
class RawBody(Generic[Value]):
    """A `body` that should be a `Value`, for a handler that reports its faults in its own way."""

    data: bytes


class Json(Reply, Generic[Value]):
    """A `Value` that is already encoded, or that needs a status or headers of its own."""

    @classmethod
    def of(
        cls, value: Value, status: int = 200, headers: Mapping[str, str] | None = None
    ) -> "Json[Value]":
        return cls(status, encode_json(value), headers=headers or {})


class Text(Reply):
    def __init__(self, text: str, content_type: str = "text/plain; charset=utf-8") -> None:
        super().__init__(body=text.encode(), content_type=content_type)


class Download(Reply):
    """A file of any length. Its `pieces` are made as the caller takes them, between other work.

    Each piece must be quick to make. Yield an empty one after work that found nothing to send.
    """

    media_type: ClassVar[str]

    def __init__(self, file_name: str, pieces: Iterable[bytes]) -> None:
        headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
        super().__init__(content_type=f"{self.media_type}; charset=utf-8", headers=headers)
        self.pieces = pieces


class JsonLines(Download):
    media_type = "application/x-ndjson"


class TextFile(Download):
    media_type = "text/plain"


@dataclass(frozen=True, eq=False)
class Route:
    group: "Routes"
    method: str
    # In Werkzeug's syntax: /api/tables/<table_id>/sit
    path: str
    handler: Callable[..., Any]
    status: int
    # The statuses of the handler's own refusals, for OpenAPI.
    refusals: Sequence[int]
    documented: bool


class Routes:
    """A family of routes that share a heading, a shape of error and a limit on bodies."""

    def __init__(
        self, title: str, *, errors: ErrorShape = native_error, max_body: int = MAX_BODY_BYTES
    ) -> None:
        self.title = title
        self.errors = errors
        self.max_body = max_body
        self.routes: list[Route] = []

    def route(
        self,
        method: str,
        path: str,
        *,
        status: int = 200,
        refusals: Sequence[int] = (),
        documented: bool = True,
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            route = Route(self, method, path, handler, status, refusals, documented)
            self.routes.append(route)
            return handler

        return register

    def get(self, path: str, **options: Any) -> Callable[[Handler], Handler]:
        return self.route("GET", path, **options)

    def post(self, path: str, **options: Any) -> Callable[[Handler], Handler]:
        return self.route("POST", path, **options)

    def delete(self, path: str, **options: Any) -> Callable[[Handler], Handler]:
        return self.route("DELETE", path, **options)

    def socket(self, path: str) -> Callable[[Handler], Handler]:
        """The handler checks the request, changes nothing, and returns a `SocketHandler`."""
        return self.route(SOCKET, path, documented=False)
