"""Requests and sockets with no network under them, for the simulator and for tests."""

from collections.abc import Callable, Mapping
from urllib.parse import unquote, urlsplit

from realtime.runtime.wire import Request, SocketHandler
from realtime.transport.requests import parse_query


def inline_request(
    method: str,
    target: str,
    headers: Mapping[str, str] | None = None,
    body: bytes = b"",
    address: str = "127.0.0.1",
) -> Request:
    url = urlsplit(target)
    lowered = {name.lower(): value for name, value in (headers or {}).items()}
    return Request(method, unquote(url.path), parse_query(url.query), lowered, body, address)


class InlineConnection:
    """Joins a handler to two callbacks: one for each message, and one for the close code."""

    def __init__(
        self,
        handler: SocketHandler,
        on_message: Callable[[bytes], object],
        on_close: Callable[[int], object],
    ) -> None:
        self._handler = handler
        self._on_message = on_message
        self._on_close = on_close
        self.open = True
        handler.opened(self)

    def deliver(self, message: bytes) -> None:
        """Hand the server a message from the client."""
        if self.open:
            self._handler.received(message)

    def send(self, text: bytes) -> None:
        if self.open:
            self._on_message(text)

    def close(self, code: int = 1000, reason: str = "") -> None:
        if self.open:
            self.open = False
            self._handler.closed()
            self._on_close(code)
