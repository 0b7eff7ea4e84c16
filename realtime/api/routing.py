"""Declaring routes.

A handler is a plain function, whose parameters are filled in order, so that its signature also
gives the order of its refusals:

- a name from the path, as text;
- `body` or `query`, decoded as its annotation;
- anything else by its annotation: the `Request`, a service, or what a provider makes.

It returns a Struct, which goes out as JSON, or a `Reply`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from realtime.api.errors import ErrorStyle, coded

Handler = TypeVar("Handler", bound=Callable[..., Any])

MAX_BODY_BYTES = 64 * 1024
SOCKET = "SOCKET"


class Shape(msgspec.Struct, rename="camel"):
    """The base of request and reply bodies."""


class Message(Shape):
    message: str


@dataclass(frozen=True, eq=False)
class Route:
    group: "Routes"
    method: str
    # In Werkzeug's syntax: /api/tables/<table_id>/sit
    path: str
    handler: Callable[..., Any]
    status: int
    # For the OpenAPI document: the handler's own refusals, and shapes that annotations miss.
    refusals: Sequence[int]
    takes: Any
    gives: Any
    documented: bool


class Routes:
    """A family of routes that share a heading, a shape of error and a limit on bodies."""

    def __init__(
        self, title: str, *, errors: ErrorStyle = coded, max_body: int = MAX_BODY_BYTES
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
        takes: Any = None,
        gives: Any = None,
        documented: bool = True,
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            route = Route(self, method, path, handler, status, refusals, takes, gives, documented)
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
