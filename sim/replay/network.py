"""A network in memory. Like TCP it keeps each socket's messages in order, or loses the socket."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import NoReturn

import trio

from realtime.client.errors import Refused, Unreachable
from realtime.core import Core
from realtime.runtime.wire import Reply, SocketHandler
from realtime.transport.inline import InlineConnection, inline_request
from sim.crowd.timers import Timers
from sim.network import Listener
from sim.replay.faults import LONGEST_DELAY_SECONDS
from sim.replay.host import Host
from sim.replay.trace import Trace

REFUSAL_CHANCE = 0.3
# Only these are safe to lose or repeat on a live socket: a client resends them until answered.
_MOVE = (b'{"type":"ACT"', b"[")


class InlineNetwork:
    """`after_step` runs each time that a client has been told something."""

    def __init__(
        self, host: Host, rng: Random, trace: Trace, after_step: Callable[[], None]
    ) -> None:
        self.host = host
        self.rng = rng
        self.trace = trace
        self.after_step = after_step
        self.deliveries = Timers()
        self._numbers = itertools.count(1)
        self._sockets: dict[_Socket, Core] = {}
        self._requests: dict[trio.CancelScope, Core] = {}
        host.on_death.append(self._lose_everything)

    def happens(self, chance: float, fault: str) -> bool:
        if chance and self.rng.random() < chance:
            self.trace.fault(fault)
            return True
        return False

    def delay(self) -> float:
        late = self.happens(self.host.faults.delay, "delayed message")
        return LONGEST_DELAY_SECONDS * self.rng.randint(1, 4) / 4 if late else 0.0

    async def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, bytes]:
        self.after_step()
        core = await self._travel_to_server()
        self.trace.step(f"-> {method} {path}".encode(), body)
        with self._until_death_of(core):
            reply = await core.api.handle(inline_request(method, path, headers, body))
        await self._travel()
        self.trace.step(f"<- {reply.status} {path}".encode(), reply.body)
        return reply.status, reply.body

    async def talk(self, path: str, headers: Mapping[str, str], listener: Listener) -> NoReturn:
        core = await self._travel_to_server()
        with self._until_death_of(core):
            handler = await core.api.connect(inline_request("GET", path, headers))
        if core is not self._core():
            raise Unreachable("The server died.")
        if isinstance(handler, Reply):
            raise Refused(handler.status, handler.body)
        socket = _Socket(self, next(self._numbers), handler, listener)
        self._sockets[socket] = core
        try:
            listener.opened(socket)
            await socket.lost.wait()
        finally:
            del self._sockets[socket]
            socket.cut()
        raise Unreachable("The socket was lost.")

    @contextmanager
    def _until_death_of(self, core: Core) -> Iterator[None]:
        with trio.CancelScope() as scope:
            self._requests[scope] = core
            try:
                yield
            finally:
                del self._requests[scope]
        if scope.cancelled_caught:
            raise Unreachable("The server died.")

    async def _travel(self) -> None:
        if seconds := self.delay():
            await trio.sleep(seconds)
        if self.happens(self.host.faults.drop, "dropped message"):
            raise Unreachable("The message was lost.")

    async def _travel_to_server(self) -> Core:
        """A server that is down refuses some connections, and leaves the others waiting."""
        if self.host.core is None and self.rng.random() > REFUSAL_CHANCE:
            await self.host.started.wait()
        await self._travel()
        return self._core()

    def _core(self) -> Core:
        if self.host.core is None:
            raise Unreachable("The server is down.")
        return self.host.core

    def _lose_everything(self, dead: Core) -> None:
        for socket, core in self._sockets.items():
            if core is dead:
                # A dead process runs no handler.
                socket.connection.open = False
                socket.cut()
        for scope, core in self._requests.items():
            if core is dead:
                scope.cancel()


class _Pipe:
    """One direction of a socket."""

    def __init__(
        self, network: InlineNetwork, label: str, deliver: Callable[[bytes], None]
    ) -> None:
        self._network = network
        self._label = label.encode()
        self._deliver = deliver
        self._waiting: deque[bytes] = deque()
        self._held = False
        self._open = True

    def put(self, text: bytes) -> None:
        if not self._open:
            return
        if not self._held:
            self.hold(self._network.delay())
        if self._held:
            self._waiting.append(text)
        else:
            self._pass_on(text)

    def hold(self, seconds: float) -> None:
        if seconds and not self._held:
            self._held = True
            self._network.deliveries.set(self.drain, trio.current_time() + seconds)

    def drain(self) -> None:
        while self._waiting:
            self._pass_on(self._waiting.popleft())
        self._held = False

    def _pass_on(self, text: bytes) -> None:
        self._network.trace.step(self._label, text)
        self._deliver(text)
        self._network.after_step()

    def close(self) -> None:
        self._open = False
        self._waiting.clear()
        self._network.deliveries.cancel(self.drain)


class _Socket:
    def __init__(
        self, network: InlineNetwork, number: int, handler: SocketHandler, listener: Listener
    ) -> None:
        self._network = network
        self.lost = trio.Event()
        self._down = _Pipe(network, f"<- socket {number}", listener.received)
        self.connection = InlineConnection(handler, self._from_server, lambda code: self.cut())
        self._up = _Pipe(network, f"-> socket {number}", self.connection.deliver)

    def send(self, text: bytes) -> None:
        network, faults = self._network, self._network.host.faults
        if text.startswith(_MOVE):
            if network.happens(faults.drop, "dropped message"):
                return
            if network.happens(faults.repeat, "repeated message"):
                self._up.put(text)
        self._up.put(text)

    def stall(self, seconds: float) -> None:
        self._down.hold(seconds)

    def cut(self) -> None:
        """Whatever is on its way, in either direction, is lost."""
        self._up.close()
        self._down.close()
        self.lost.set()
        self.connection.close()

    def _from_server(self, text: bytes) -> None:
        if self._network.happens(self._network.host.faults.cut, "cut socket"):
            self.cut()
        else:
            self._down.put(text)
