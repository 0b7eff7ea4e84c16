"""A connection while it speaks HTTP, with the deadlines that Hypercorn lacks."""

import math
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import trio

HEAD_SECONDS = 10.0
SEND_SECONDS = 30.0


class HttpStream:
    """A request's head must arrive within ten seconds of its first byte, or of the connection."""

    def __init__(self, stream: trio.SocketStream, address: str) -> None:
        self._stream = stream
        self.socket = stream.socket
        self.address = address
        self._requests = 0
        self._head_deadline = trio.current_time() + HEAD_SECONDS
        self._receiving = trio.CancelScope()

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Mark a request whose head has arrived."""
        self._head_deadline = self._receiving.deadline = math.inf
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1

    def take_over(self) -> socket.socket:
        """Take the socket from Hypercorn, which sees the connection as closed."""
        trio.lowlevel.notify_closing(self.socket)
        return socket.socket(fileno=self.socket.detach())

    async def receive_some(self, max_bytes: int) -> bytes:
        with trio.CancelScope(deadline=self._head_deadline) as self._receiving:
            data = await self._stream.receive_some(max_bytes)
            if not self._requests:
                self._head_deadline = min(self._head_deadline, trio.current_time() + HEAD_SECONDS)
            return data
        self.socket.close()
        raise trio.BrokenResourceError

    async def send_all(self, data: bytes) -> None:
        # Hypercorn shields its sends, so a client that never reads would be kept for ever.
        with trio.move_on_after(SEND_SECONDS):
            return await self._stream.send_all(data)
        self.socket.close()
        raise trio.BrokenResourceError

    async def send_eof(self) -> None:
        await self._stream.send_eof()

    async def aclose(self) -> None:
        await self._stream.aclose()
