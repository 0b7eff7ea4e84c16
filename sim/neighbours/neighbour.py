"""The neighbour's means: requests, and sockets that send prepared bytes as fast as they can."""

import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import trio
from websockets.frames import Frame, Opcode

from realtime.client.errors import ClientError
from realtime.client.session import Session
from sim.network.tcp import TcpNetwork

ADDRESS = "127.0.0.2"
CONNECTIONS = 900
# After a refusal, so that a loop of them does not take the machine from the server.
PAUSE_SECONDS = 0.05

_HANDSHAKE = (
    "GET {target} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_LOST = (ClientError, OSError, trio.BrokenResourceError, trio.ClosedResourceError)


def frame(message: Mapping[str, Any]) -> bytes:
    text = json.dumps(message, separators=(",", ":")).encode()
    return Frame(Opcode.TEXT, text).serialize(mask=True)


class Neighbour:
    """It takes no notice of being refused or cut off, and tries again."""

    def __init__(self, url: str, nursery: trio.Nursery) -> None:
        self._port = urlsplit(url).port or 80
        self._nursery = nursery
        self.network = TcpNetwork(url, nursery, CONNECTIONS, local_address=ADDRESS)
        self.anybody = Session(self.network, patience=0)

    async def guests(self, count: int) -> list[Session]:
        return [await Session.guest(self.network, patience=0) for _ in range(count)]

    def once(self, action: Callable[..., Awaitable[object]], *arguments: object) -> None:
        async def attempt() -> None:
            with suppress(*_LOST):
                await action(*arguments)

        self._nursery.start_soon(attempt)

    def keep(self, action: Callable[..., Awaitable[object]], *arguments: object) -> None:
        """Do something over and over, in the background."""

        async def repeat() -> None:
            while True:
                try:
                    await action(*arguments)
                except _LOST:
                    await trio.sleep(PAUSE_SECONDS)

        self._nursery.start_soon(repeat)

    async def dial(self) -> trio.SocketStream:
        return await trio.open_tcp_stream("127.0.0.1", self._port, local_address=ADDRESS)

    async def open_socket(self, target: str, *, reading: bool = True) -> trio.SocketStream:
        stream = await self.dial()
        await stream.send_all(_HANDSHAKE.format(target=target).encode())
        if await stream.receive_some(12) != b"HTTP/1.1 101":
            await stream.aclose()
            raise ClientError("A socket was refused.")
        if reading:
            self.once(drain, stream)
        return stream

    async def table_socket(self, guest: Session, query: str = "") -> trio.SocketStream:
        return await self.open_socket(f"/?sessionId={guest.headers['x-session-id']}{query}")

    async def relay_socket(
        self, lobby: object, player: int, *, reading: bool = True
    ) -> trio.SocketStream:
        return await self.open_socket(f"/ws?lobby=l-{lobby}&player=p{player}", reading=reading)


async def drain(stream: trio.SocketStream) -> None:
    while await stream.receive_some(1 << 18):
        pass
