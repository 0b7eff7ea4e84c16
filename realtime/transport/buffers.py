"""The bytes that sockets hold: messages that have partly arrived, and frames not yet sent."""

from collections import Counter, deque
from typing import TYPE_CHECKING

from websockets.frames import CloseCode

from realtime.runtime.pool import KIB, Pool

if TYPE_CHECKING:
    from realtime.transport.peer import Peer

# From this size on, one copy of a frame serves all of its audience.
SHARED_FRAME_BYTES = 64 * KIB
# What a frame takes in memory beyond its length.
_FRAME_OVERHEAD = 48


class Buffers:
    """Counts them in the pool. Past an address's share, its socket that holds most is closed."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._holders: dict[str, dict[Peer, int]] = {}
        self._shared: Counter[tuple[str, int]] = Counter()
        self._large = b"", b""

    def large_frame(self, text: bytes) -> bytes:
        if self._large[0] is not text:
            self._large = text, b"\x81\x7f%b%b" % (len(text).to_bytes(8), text)
        return self._large[1]

    def forget_large_frame(self) -> None:
        self._large = b"", b""

    def count(self, peer: "Peer", size: int) -> None:
        """Note that a socket holds so many bytes more, or fewer."""
        self._pool.add(peer.address, size)
        self._count_for(peer, size)

    def count_frame(self, peer: "Peer", frame: bytes, change: int) -> None:
        """Note that a socket holds a frame (1), or has let it go (-1)."""
        size = change * (len(frame) + _FRAME_OVERHEAD)
        self._count_for(peer, size)
        if len(frame) >= SHARED_FRAME_BYTES:
            key = peer.address, id(frame)
            before = self._shared.pop(key, 0)
            if before + change:
                self._shared[key] = before + change
            if before and before + change:
                return
        self._pool.add(peer.address, size)

    def keep_within_limits(self, address: str) -> None:
        pool = self._pool
        while not pool.has_room(address, 0):
            over = address if pool.held(address) > pool.share else pool.largest_holder()
            # What is not held by sockets is held by requests, which asked for room first.
            if not (peers := self._holders.get(over) or self._holders.get(address)):
                return
            peer = max(peers, key=peers.__getitem__)
            if peer.open:
                peer.give_up(CloseCode.TRY_AGAIN_LATER, "too far behind")
            else:
                peer.drop()

    def _count_for(self, peer: "Peer", size: int) -> None:
        peers = self._holders.setdefault(peer.address, {})
        if held := peers.pop(peer, 0) + size:
            peers[peer] = held
        elif not peers:
            del self._holders[peer.address]


class Backlog:
    """The frames that one socket could not take yet."""

    __slots__ = ("_buffers", "_frames", "_peer", "_sent")

    def __init__(self, buffers: Buffers, peer: "Peer", first: bytes, sent: int) -> None:
        self._buffers = buffers
        self._peer = peer
        self._frames: deque[bytes] = deque()
        self._sent = sent
        self.append(first)

    def __len__(self) -> int:
        return len(self._frames)

    def append(self, frame: bytes) -> None:
        self._frames.append(frame)
        self._buffers.count_frame(self._peer, frame, 1)

    def next_bytes(self) -> memoryview:
        return memoryview(self._frames[0])[self._sent :]

    def note_sent(self, size: int) -> None:
        self._sent += size
        if self._sent == len(self._frames[0]):
            self._sent = 0
            self._buffers.count_frame(self._peer, self._frames.popleft(), -1)

    def shorten_to(self, count: int) -> None:
        while len(self._frames) > count:
            self._buffers.count_frame(self._peer, self._frames.pop(), -1)
