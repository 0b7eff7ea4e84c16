"""A connection while it speaks HTTP, with the deadlines that Hypercorn lacks."""

import math
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import trio

from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import encode_json
from realtime.transport.requests import Address, caller_behind, is_trusted, limit_key

HEAD_SECONDS = 10.0
# Longer than a proxy's usual idle time, so that the proxy closes first.
KEEP_ALIVE_SECONDS = 75.0
SEND_SECONDS = 30.0
LINGER_SECONDS = 1.0
READ_BYTES = 16 * 1024
# A proxy's connections are not limited, so those of its callers are limited here.
WAITING_PER_ADDRESS = 2500


def bare_answer(refusal: Refusal) -> bytes:
    """An answer to send without having parsed the request, and then to close."""
    body = encode_json({"error": refusal.message, "code": refusal.code})
    head = (
        f"HTTP/1.1 {refusal.status} \r\nContent-Type: application/json\r\nRetry-After: 5\r\n"
        f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n"
    )
    return head.encode() + body


class HttpStream:
    """A request's head must arrive within ten seconds of its first byte, or of the connection.

    Run Hypercorn inside `scope`. Left alone, it holds a closed connection for the keep-alive time,
    and for ever after some pipelined requests.
    """

    def __init__(self, stream: trio.SocketStream, peer: Address, runtime: Runtime) -> None:
        self._stream = stream
        self.socket = stream.socket
        self._runtime = runtime
        self._proxy = peer if is_trusted(peer, runtime.config) else None
        # Who pays for its work: behind a proxy, the caller of its latest request.
        self.address = limit_key(peer)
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
        self._read_ahead = await self.receive_some(READ_BYTES)
        return self._read_ahead

    async def receive_some(self, max_bytes: int) -> bytes:
        if self._read_ahead is not None:
            data, self._read_ahead = self._read_ahead, None
            return data
        try:
            data = await self._stream.receive_some(min(max_bytes, READ_BYTES))
        except trio.BrokenResourceError:
            data = b""
        except trio.ClosedResourceError:
            self._end()
            raise
        if not data:
            # Ending a connection is work too, and a caller can end a thousand at once.
            await self._runtime.time.turn(self.address)
            self._end()
            return data
        if not self._requests:
            self.scope.deadline = min(self.scope.deadline, trio.current_time() + HEAD_SECONDS)
            if self._proxy is not None:
                self.address = caller_behind(self._proxy, data, self._runtime.config)
        await self._wait_for_turn()
        return data

    async def send_all(self, data: bytes) -> None:
        buffers, address = self._runtime.buffers, self.address
        # The system takes a small answer at once, so that needs no room of ours.
        if len(data) <= READ_BYTES or buffers.has_room(address, len(data)):
            buffers.add(address, len(data))
            try:
                # Hypercorn shields its sends, so a client that never reads would stay for ever.
                with trio.move_on_after(SEND_SECONDS):
                    return await self._stream.send_all(data)
            except (trio.BrokenResourceError, trio.ClosedResourceError):
                pass
            finally:
                buffers.remove(address, len(data))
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

    async def _wait_for_turn(self) -> None:
        time = self._runtime.time
        if time.waiting(self.address) >= WAITING_PER_ADDRESS and not self._requests:
            refusal = Refusal(429, "LIMIT_REACHED", "Too many of your requests are waiting.")
            await self.send_all(bare_answer(refusal))
            self._end()
            raise trio.BrokenResourceError
        await time.turn(self.address)

    def _end(self) -> None:
        self.ended = True
        if not self._requests:
            self.scope.cancel()
