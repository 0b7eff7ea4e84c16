"""A connection while it speaks HTTP, with the deadlines that Hypercorn lacks."""

import math
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import trio

HEAD_SECONDS = 10.0
# Longer than a proxy's usual idle time, so that the proxy closes first.
KEEP_ALIVE_SECONDS = 75.0
SEND_SECONDS = 30.0
LINGER_SECONDS = 1.0
READ_AHEAD_BYTES = 8192


class HttpStream:
    """A request's head must arrive within ten seconds of its first byte, or of the connection.

    Run Hypercorn inside `scope`. Left alone, it holds a closed connection for the keep-alive time,
    and for ever after some pipelined requests.
    """

    def __init__(self, stream: trio.SocketStream, address: str) -> None:
        self._stream = stream
        self.socket = stream.socket
        self.address = address
        self.scope = trio.CancelScope(relative_deadline=HEAD_SECONDS)
        self._requests = 0
        self.ended = False
        self._read_ahead: bytes | None = None

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Mark a request whose head has arrived."""
        self.scope.deadline = math.inf
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1
            if self.ended:
                self._end()
            elif not self._requests:
                self.scope.deadline = trio.current_time() + KEEP_ALIVE_SECONDS

    def take_over(self) -> socket.socket:
        """Take the socket from Hypercorn, which sees the connection as closed."""
        trio.lowlevel.notify_closing(self.socket)
        return socket.socket(fileno=self.socket.detach())

    async def read_ahead(self) -> bytes:
        """The first bytes to arrive. `receive_some` gives them again."""
        self._read_ahead = await self.receive_some(READ_AHEAD_BYTES)
        return self._read_ahead

    async def receive_some(self, max_bytes: int) -> bytes:
        if self._read_ahead is not None:
            data, self._read_ahead = self._read_ahead, None
            return data
        try:
            data = await self._stream.receive_some(max_bytes)
        except (trio.BrokenResourceError, trio.ClosedResourceError):
            self._end()
            raise
        if not data:
            self._end()
        elif not self._requests:
            self.scope.deadline = min(self.scope.deadline, trio.current_time() + HEAD_SECONDS)
        return data

    async def send_all(self, data: bytes) -> None:
        # Hypercorn shields its sends, so a client that never reads would be kept for ever.
        with (
            trio.move_on_after(SEND_SECONDS),
            suppress(trio.BrokenResourceError, trio.ClosedResourceError),
        ):
            return await self._stream.send_all(data)
        self._end()
        self.socket.close()
        raise trio.BrokenResourceError

    async def aclose(self) -> None:
        """End Hypercorn's use of the connection. Its owner closes it, after `linger`."""
        self._end()
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)

    async def linger(self) -> None:
        """Drop what is still coming. Closing on it would be a reset, which can lose our answer."""
        with trio.move_on_after(LINGER_SECONDS), suppress(OSError, trio.ClosedResourceError):
            while self.socket.fileno() != -1 and await self.socket.recv(65536):
                pass

    def _end(self) -> None:
        self.ended = True
        if not self._requests:
            self.scope.cancel()
