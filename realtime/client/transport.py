"""Requests and sockets over the network."""

import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol, Self

import httpx
import trio
import trio_websocket

from realtime.client.errors import Refused, Unreachable

TIMEOUT_SECONDS = 30.0
MESSAGE_BYTES = 16 * 1024 * 1024
# The server's pings are answered only while there is room, and a bot may think for minutes.
UNREAD_MESSAGES = 1000


class Transport(Protocol):
    async def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, bytes]:
        """Try once. Return the status and the body, or raise `Unreachable`."""


class Socket(Protocol):
    async def send_message(self, message: str) -> None: ...

    async def get_message(self) -> str | bytes: ...


class Sockets(Protocol):
    def open_socket(self, headers: Mapping[str, str]) -> AbstractAsyncContextManager[Socket]:
        """A socket for the length of the block. Losing it raises `Unreachable`."""


class Server:
    """The way to one server. Use it with `async with`."""

    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")
        self._tls = ssl.create_default_context()
        # The socket cannot go through a proxy from the environment, so requests do not either.
        self._http = httpx.AsyncClient(verify=self._tls, trust_env=False, timeout=TIMEOUT_SECONDS)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._http.aclose()

    async def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, bytes]:
        try:
            reply = await self._http.request(method, self.url + path, headers=headers, content=body)
        except httpx.TransportError as error:
            raise self._unreachable(error) from error
        return reply.status_code, reply.content

    @asynccontextmanager
    async def open_socket(
        self, headers: Mapping[str, str], path: str = "/"
    ) -> AsyncIterator[trio_websocket.WebSocketConnection]:
        """A socket for the length of the block. Losing it raises `Unreachable`."""
        try:
            async with trio_websocket.open_websocket_url(
                "ws" + self.url.removeprefix("http") + path,
                self._tls if self.url.startswith("https:") else None,
                extra_headers=[(name.encode(), value.encode()) for name, value in headers.items()],
                message_queue_size=UNREAD_MESSAGES,
                max_message_size=MESSAGE_BYTES,
                connect_timeout=TIMEOUT_SECONDS,
                disconnect_timeout=1,
            ) as socket:
                yield socket
        except trio_websocket.ConnectionRejected as error:
            raise Refused(error.status_code, error.body or b"") from None
        except trio_websocket.HandshakeError as error:
            raise self._unreachable(error.__cause__ or error) from error
        except (trio_websocket.ConnectionClosed, trio.BrokenResourceError) as error:
            raise Unreachable("The connection is lost.") from error

    def _unreachable(self, error: BaseException) -> Unreachable:
        return Unreachable(f"Cannot reach {self.url}: {str(error) or type(error).__name__}")
