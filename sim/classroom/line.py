"""The simulated network, in the shape that the real bot kit takes."""

import math
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

import trio

from realtime.client.errors import Refused
from realtime.client.tasks import open_tasks
from sim.network import Link
from sim.replay.network import InlineNetwork

STANDBY_CHANCE = 0.5


class Line:
    """While the server is down, a standby answers some of the time."""

    def __init__(self, network: InlineNetwork) -> None:
        self._network = network

    async def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, bytes]:
        self._meet_standby()
        return await self._network.request(method, path, headers, body)

    @asynccontextmanager
    async def open_socket(self, headers: Mapping[str, str]) -> AsyncIterator["_Socket"]:
        self._meet_standby()
        socket = _Socket()
        async with open_tasks() as tasks:
            tasks.start_soon(self._network.talk, "/", headers, socket)
            await socket.is_open.wait()
            yield socket
            tasks.cancel_scope.cancel()

    def _meet_standby(self) -> None:
        network = self._network
        if network.host.core is None and network.happens(STANDBY_CHANCE, "503 from a standby"):
            raise Refused(503, b'{"error": "This is a standby.", "code": "STANDBY"}')


class _Socket:
    def __init__(self) -> None:
        self.is_open = trio.Event()
        self._arrivals, self._unread = trio.open_memory_channel[bytes](math.inf)

    def opened(self, link: Link) -> None:
        self._link = link
        self.is_open.set()

    def received(self, text: bytes) -> None:
        self._arrivals.send_nowait(text)

    async def send_message(self, message: str) -> None:
        self._link.send(message.encode())

    async def get_message(self) -> bytes:
        return await self._unread.receive()
