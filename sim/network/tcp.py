"""Requests and sockets on h11 and websockets' sans-I/O codec.

The bots share a machine with the server that they measure, so they cannot afford the task-based
clients that the bot kit uses.
"""

import contextlib
import errno
import os
import ssl
from collections.abc import Iterator, Mapping
from typing import NoReturn
from urllib.parse import urlsplit

import h11
import trio
from websockets.uri import parse_uri

from realtime.client.errors import ClientError, Unreachable
from sim.findings import leaves
from sim.network import Listener
from sim.network.websocket import WebSocket

TIMEOUT_SECONDS = 60.0
# Under any server's keep-alive time, so that a request never meets a closing connection.
IDLE_SECONDS = 4.0


class _Http:
    def __init__(self, stream: trio.abc.Stream) -> None:
        self.stream = stream
        self.codec = h11.Connection(h11.CLIENT)
        self.used_at = trio.current_time()

    async def exchange(self, request: h11.Request, body: bytes) -> tuple[int, bytes]:
        events = (request, h11.Data(body), h11.EndOfMessage())
        await self.stream.send_all(b"".join(self.codec.send(event) or b"" for event in events))
        status, parts = 0, []
        while not isinstance(event := self.codec.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                self.codec.receive_data(bytes(await self.stream.receive_some()))
            elif isinstance(event, h11.Response):
                status = event.status_code
            elif isinstance(event, h11.Data):
                parts.append(event.data)
        self.used_at = trio.current_time()
        return status, b"".join(parts)


class TcpNetwork:
    """Up to `connections` requests run at once. `nursery` must outlive every socket."""

    def __init__(
        self,
        url: str,
        nursery: trio.Nursery,
        connections: int = 32,
        local_address: str | None = None,
    ) -> None:
        self._local_address = local_address
        self._url = url
        self._parts = urlsplit(url)
        self._tls = ssl.create_default_context() if self._parts.scheme == "https" else None
        self._nursery = nursery
        self._slots = trio.Semaphore(connections)
        self._idle: list[_Http] = []

    async def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, bytes]:
        fields = [("host", self._parts.netloc), ("content-length", str(len(body)))]
        request = h11.Request(
            method=method, target=self._parts.path + path, headers=[*fields, *headers.items()]
        )
        async with self._slots:
            with self._as_unreachable(), trio.fail_after(TIMEOUT_SECONDS):
                await self._drop_idle(IDLE_SECONDS)
                http = self._idle.pop() if self._idle else _Http(await self._connect())
                try:
                    answer = await http.exchange(request, body)
                except BaseException as error:
                    await trio.aclose_forcefully(http.stream)
                    if isinstance(error, Exception):
                        # The others are probably to a server that has died, too.
                        await self._drop_idle(0)
                    raise
                if http.codec.their_state is h11.DONE:
                    http.codec.start_next_cycle()
                    self._idle.append(http)
                else:
                    await trio.aclose_forcefully(http.stream)
                return answer

    async def warm(self, connections: int) -> None:
        """Connect beforehand, so that this many requests can leave at one instant."""
        with self._as_unreachable(), trio.fail_after(TIMEOUT_SECONDS):
            await self._drop_idle(IDLE_SECONDS / 2)
            while len(self._idle) < connections:
                self._idle.append(_Http(await self._connect()))

    async def talk(self, path: str, headers: Mapping[str, str], listener: Listener) -> NoReturn:
        uri = parse_uri("ws" + self._url.removeprefix("http") + path)
        with self._as_unreachable():
            with trio.fail_after(TIMEOUT_SECONDS):
                stream = await self._connect()
            try:
                socket = WebSocket(stream, uri, self._nursery)
                with trio.fail_after(TIMEOUT_SECONDS):
                    await socket.open(headers)
                await socket.read_into(listener)
            finally:
                await trio.aclose_forcefully(stream)

    async def aclose(self) -> None:
        await self._drop_idle(0)

    async def _connect(self) -> trio.abc.Stream:
        host, port = self._parts.hostname or "", self._parts.port or (443 if self._tls else 80)
        stream = await trio.open_tcp_stream(host, port, local_address=self._local_address)
        if self._tls is None:
            return stream
        return trio.SSLStream(stream, self._tls, server_hostname=host, https_compatible=True)

    async def _drop_idle(self, seconds: float) -> None:
        while self._idle and self._idle[0].used_at <= trio.current_time() - seconds:
            await trio.aclose_forcefully(self._idle.pop(0).stream)

    @contextlib.contextmanager
    def _as_unreachable(self) -> Iterator[None]:
        try:
            yield
        except (OSError, trio.BrokenResourceError, trio.TooSlowError, h11.ProtocolError) as error:
            cause = next(leaves(error.__cause__ or error))
            number = getattr(cause, "errno", None)
            if number == errno.EADDRNOTAVAIL:
                raise ClientError(
                    "This machine has no local port left. Widen net.ipv4.ip_local_port_range, "
                    "or run bots on several machines."
                ) from error
            reason = getattr(cause, "strerror", None) or "no answer"
            if isinstance(cause, ConnectionError) and number:
                reason = os.strerror(number)
            raise Unreachable(f"Cannot reach {self._url}: {reason}.") from error
