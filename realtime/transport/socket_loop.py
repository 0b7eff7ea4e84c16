"""One task that reads every open socket, through a selector nested in Trio's."""

import logging
import math
import selectors
import socket
from functools import partial
from typing import NoReturn

import trio
from websockets.frames import CloseCode

from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.wire import SocketHandler
from realtime.transport.buffers import Buffers
from realtime.transport.peer import Peer

log = logging.getLogger(__name__)

PING_SECONDS = 30
PONG_SECONDS = 10
LINGER_SECONDS = 10
KERNEL_BUFFER_BYTES = 64 * 1024
# The tick is whole at this many reads a second, and shrinks with the square of a lower rate.
BUSY_READS_PER_SECOND = 1500
RATE_MEMORY_SECONDS = 0.25
# A few sockets have nothing to gain from waiting for each other, however fast they play.
TICK_PER_SOCKET = 0.00005
# No address makes everybody wait a whole tick, just by opening sockets.
TICK_SOCKETS_PER_ADDRESS = 100
SOCKETS_PER_ADDRESS = 1000


class SocketLoop:
    """Waking costs more than a move, so it wakes once a tick and reads all that has come."""

    def __init__(self, runtime: Runtime) -> None:
        self.time = runtime.time
        self.buffers = Buffers(runtime.buffers)
        self.per_address = runtime.pool("sockets", share=SOCKETS_PER_ADDRESS)
        self._tick_seconds = runtime.config.tick_seconds
        self._tick_sockets = 0
        self._tick_share = TICK_SOCKETS_PER_ADDRESS if self.time.enabled else math.inf
        self._selector = selectors.DefaultSelector()
        # The value says whether the peer's next timer checks for a pong or sends a ping.
        self._peers: dict[Peer, bool] = {}
        self._timers: Deadlines[Peer] = Deadlines(trio.current_time, self._timer_due)

    def __len__(self) -> int:
        return len(self._peers)

    def adopt(
        self, sock: socket.socket, address: str, handshake: bytes, handler: SocketHandler
    ) -> None:
        sock.setblocking(False)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER_BYTES)
        peer = Peer(self, sock, address, handler)
        self._peers[peer] = False
        self._tick_sockets += self.per_address.held(address) < self._tick_share
        self.per_address.add(address)
        self._set_timer(peer, PING_SECONDS)
        peer.update_interest()
        try:
            handler.opened(peer)
        except Exception:
            log.exception("A socket's handler failed on opening")
            peer.drop()
        # What `opened` sent waits in the journal, so the handshake still goes first.
        peer.write(handshake)

    def read_later(self, peer: Peer) -> None:
        self.time.later(peer.address, partial(_take_turn, peer))

    def watch(self, peer: Peer, interest: int) -> None:
        if interest == peer.interest:
            return
        if not peer.interest:
            self._selector.register(peer.sock, interest, peer)
        elif interest:
            self._selector.modify(peer.sock, interest, peer)
        else:
            self._selector.unregister(peer.sock)
        peer.interest = interest

    def linger(self, peer: Peer) -> None:
        self._set_timer(peer, LINGER_SECONDS)

    def forget(self, peer: Peer) -> None:
        self.watch(peer, 0)
        self._timers.cancel(peer)
        del self._peers[peer]
        self.per_address.remove(peer.address)
        self._tick_sockets -= self.per_address.held(peer.address) < self._tick_share

    def close_all(self, code: int, reason: str) -> None:
        for peer in list(self._peers):
            peer.close(code, reason)

    def tick_at(self, reads_per_second: float) -> float:
        """A quiet loop can afford a commit for every move or two, and so answers at once."""
        busyness = min(1.0, reads_per_second / BUSY_READS_PER_SECOND)
        return min(self._tick_seconds * busyness**2, self._tick_sockets * TICK_PER_SOCKET)

    async def run(self) -> None:
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._timers.run)
                await self._read_forever()
        finally:
            for peer in list(self._peers):
                peer.drop()
            self._selector.close()

    async def _read_forever(self) -> NoReturn:
        selector_fd: int = self._selector.fileno()
        read_at, recent_reads = -math.inf, 0.0
        while True:
            await trio.sleep_until(read_at + self.tick_at(recent_reads / RATE_MEMORY_SECONDS))
            while not (ready := self._selector.select(0)):
                await trio.lowlevel.wait_readable(selector_fd)
            now = trio.current_time()
            recent_reads *= math.exp((read_at - now) / RATE_MEMORY_SECONDS)
            read_at, recent_reads = now, recent_reads + len(ready)
            self.buffers.forget_large_frame()
            for key, events in ready:
                if self.time.slice_is_over():
                    await trio.lowlevel.checkpoint()
                self._serve(key.data, events)

    def _serve(self, peer: Peer, events: int) -> None:
        try:
            if events & peer.interest & selectors.EVENT_WRITE:
                peer.writable()
            if events & peer.interest & selectors.EVENT_READ:
                if self.time.must_wait(peer.address):
                    peer.wait_for_turn()
                else:
                    peer.read()
        except Exception:
            _fail(peer)

    def _set_timer(self, peer: Peer, seconds: int) -> None:
        # Whole seconds, so that thousands of sockets share one wake-up.
        if peer in self._peers:
            self._timers.set(peer, round(trio.current_time()) + seconds)

    def _timer_due(self, peer: Peer) -> None:
        if not peer.open or peer.awaiting_pong:
            peer.drop()
            return
        pinging = self._peers[peer] = not self._peers[peer]
        self._set_timer(peer, PONG_SECONDS if pinging else PING_SECONDS - PONG_SECONDS)
        if pinging:
            peer.ping()


def _take_turn(peer: Peer) -> None:
    try:
        peer.take_turn()
    except Exception:
        _fail(peer)


def _fail(peer: Peer) -> None:
    log.exception("A socket's handler failed")
    peer.close(CloseCode.INTERNAL_ERROR, "internal error")
