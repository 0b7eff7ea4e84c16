"""The listening sockets of one address and port."""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import trio

from realtime.config import Config
from realtime.runtime.refusal import OperatorError, Refusal
from realtime.transport.http_stream import LINGER_SECONDS, bare_answer

log = logging.getLogger(__name__)

BACKLOG = 4096
ACCEPTS_PER_TURN = 16
# A standby needs descriptors of its own, to reach the database.
MOST_REFUSALS_AT_ONCE = 500


class Ports:
    """A host's name can stand for several addresses, and each has a socket."""

    def __init__(self, listeners: list[socket.socket]) -> None:
        self._listeners = listeners
        host, number = listeners[0].getsockname()[:2]
        if host in ("0.0.0.0", "::"):
            host = "localhost"
        self.url = f"http://[{host}]:{number}" if ":" in host else f"http://{host}:{number}"

    def duplicate(self) -> "Ports":
        """The port stays open until both have been closed."""
        return Ports([each.dup() for each in self._listeners])

    def close(self) -> None:
        for listener in self._listeners:
            listener.close()

    async def accept_forever(self, accepted: Callable[[trio.SocketStream], object]) -> None:
        async with trio.open_nursery() as nursery:
            for listener in self._listeners:
                nursery.start_soon(_accept_forever, listener, accepted)

    async def refuse_everybody(self, refusal: Refusal) -> None:
        answer = bare_answer(refusal)

        def refuse(stream: trio.SocketStream) -> None:
            if len(nursery.child_tasks) < MOST_REFUSALS_AT_ONCE:
                nursery.start_soon(_answer_and_close, stream, answer)
            else:
                stream.socket.close()

        async with trio.open_nursery() as nursery:
            await self.accept_forever(refuse)


async def open_ports(config: Config) -> Ports:
    try:
        opened = await trio.open_tcp_listeners(config.port, host=config.host, backlog=BACKLOG)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", error)
        raise OperatorError(
            f"Cannot listen on {config.host} port {config.port}: {reason}. "
            "Choose another with --host or --port."
        ) from error
    return Ports([socket.socket(fileno=each.socket.detach()) for each in opened])


async def _accept_forever(
    listener: socket.socket, accepted: Callable[[trio.SocketStream], object]
) -> NoReturn:
    """Trio's own listener takes one at each turn of the loop, which is slow for a crowd."""
    listener.setblocking(False)
    while True:
        await trio.lowlevel.wait_readable(listener)
        try:
            for _ in range(ACCEPTS_PER_TURN):
                accepted(trio.SocketStream(trio.socket.from_stdlib_socket(listener.accept()[0])))
        except (BlockingIOError, ConnectionAbortedError):
            pass
        except OSError as error:
            log.warning("Cannot accept a connection: %s", error.strerror)
            await trio.sleep(0.5)


async def _answer_and_close(stream: trio.SocketStream, answer: bytes) -> None:
    with stream.socket, trio.move_on_after(LINGER_SECONDS), suppress(trio.BrokenResourceError):
        if await stream.receive_some():
            await stream.send_all(answer)
        # Unread input would turn the close into a reset, which can overtake the answer.
        async for _ in stream:
            pass
