"""Accepting connections, within the descriptors that we have."""

import contextlib
import resource
import socket
from functools import partial

import trio
from websockets.frames import CloseCode

from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.transport.gateway import Gateway
from realtime.transport.handover import Handover
from realtime.transport.http_stream import HttpStream, bare_answer
from realtime.transport.ports import Ports
from realtime.transport.requests import is_trusted, limit_key, parse_address

CONNECTIONS_PER_ADDRESS = 1000
# Kept back for SQLite, the bots' processes, mail and static files.
RESERVED_DESCRIPTORS = 48
# A successor waits for this too.
CLOSE_SECONDS = 1.0


class Listener:
    def __init__(self, ports: Ports, gateway: Gateway, runtime: Runtime) -> None:
        self._ports = ports
        self._runtime = runtime
        self._handover = Handover(gateway, runtime)
        self.sockets = self._handover.sockets
        self._streams: set[HttpStream] = set()
        self._per_address = runtime.pool("connections", share=CONNECTIONS_PER_ADDRESS)
        self._accepting = trio.CancelScope()

    async def run(self) -> None:
        async with trio.open_nursery() as connections:
            connections.start_soon(self.sockets.run)
            try:
                with self._accepting:
                    await self._ports.accept_forever(partial(self._accept, connections))
                self._ports.close()
                await trio.sleep_forever()
            finally:
                # Hypercorn's sends ignore cancellation, but not a closed socket.
                for stream in self._streams:
                    stream.socket.close()

    async def stop(self) -> None:
        """Close sockets with 1012, and give them and the last replies a moment to get out."""
        self._accepting.cancel()
        await self._handover.close_idle_connections()
        self.sockets.close_all(CloseCode.SERVICE_RESTART, "restarting")
        with trio.move_on_after(CLOSE_SECONDS):
            while self._streams or len(self.sockets):
                await trio.sleep(0.01)

    def _accept(self, nursery: trio.Nursery, stream: trio.SocketStream) -> None:
        try:
            admitted = self._admit(stream)
        except Refusal as refusal:
            _turn_away(stream, refusal)
        except OSError:
            stream.socket.close()
        else:
            nursery.start_soon(self._serve, admitted, admitted.address)

    def _admit(self, stream: trio.SocketStream) -> HttpStream:
        # The system hands out the lowest free descriptor, so a high one means that few are left.
        if stream.socket.fileno() >= _descriptor_limit() - RESERVED_DESCRIPTORS:
            raise Refusal(503, "SERVER_FULL", "The server has no room for another connection.")
        address = parse_address(stream.socket.getpeername()[0])
        key = limit_key(address)
        if not is_trusted(address, self._runtime.config):
            self._per_address.check(key)
        self._per_address.add(key)
        admitted = HttpStream(stream, address, self._runtime)
        self._streams.add(admitted)
        return admitted

    async def _serve(self, stream: HttpStream, address: str) -> None:
        try:
            await self._handover.serve(stream)
            await stream.linger()
        finally:
            stream.socket.close()
            self._streams.discard(stream)
            self._per_address.remove(address)


def _descriptor_limit() -> float:
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return float("inf") if limit == resource.RLIM_INFINITY else limit


def _turn_away(stream: trio.SocketStream, refusal: Refusal) -> None:
    with socket.socket(fileno=stream.socket.detach()) as sock, contextlib.suppress(OSError):
        sock.setblocking(False)
        sock.send(bare_answer(refusal))
        # Unread input would turn the close into a reset, which can overtake the answer.
        sock.recv(65536)
