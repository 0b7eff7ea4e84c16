"""One socket's side of a lobby: what it says, as moves, and what it is owed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import trio

from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.wire import Connection, encode_json
from realtime.tabletop import limits
from realtime.tabletop.allowance import Allowance
from realtime.tabletop.messages import Incoming
from realtime.tabletop.registry import Registry
from realtime.tabletop.rules.tabletop import Key, Tabletop
from realtime.tabletop.rules.turn import Turn

# Making one thing's view takes about as long as sending so many bytes.
VIEW_BYTES = 256


class Shared(NamedTuple):
    """What all of the relay's lobbies and sockets use."""

    runtime: Runtime
    registry: Registry
    # Each key is a bound method, to call at its time on Trio's clock.
    timers: Deadlines[Callable[[], object]]
    # Paces large messages to single sockets, so that a crowd's do not fall in one instant.
    bulk: Allowance

    def timestamp(self) -> int:
        return round(self.runtime.clock.now() * 1000)


class Visit(NamedTuple):
    """Where a socket is, and whose it is."""

    lobby: str
    table: Tabletop
    connection: Connection
    player: str
    secret: str


class Outlet(ABC):
    """A few bytes can ask for megabytes, so what a socket is owed is paced, and combined while it
    waits. It is read from the table as it goes out, so a late message is as good as any.
    """

    def __init__(self, shared: Shared, visit: Visit) -> None:
        self._shared = shared
        self._visit = visit
        self._table = visit.table
        self.connection = visit.connection
        self.player = visit.player
        self._allowance = Allowance(limits.BYTES_PER_SECOND, limits.MESSAGE_BYTES)
        self._owed: dict[Key, None] = {}
        self._owes_sync = False

    @abstractmethod
    def greet(self, returning: bool) -> None:
        """Send the whole table."""

    @abstractmethod
    def hear(self, turn: Turn, message: Incoming) -> bool:
        """Make the moves that a message asks for, and say whether it asked for any."""

    @abstractmethod
    def complain(self, sentence: str) -> None: ...

    @abstractmethod
    def _send_update(self, owed: dict[Key, None]) -> None:
        """Send nothing if there is nothing to say."""

    @abstractmethod
    def _send_sync(self) -> None: ...

    def owe(self, keys: Iterable[Key], mover: str) -> None:
        self._owed |= dict.fromkeys(keys)

    def owe_sync(self) -> None:
        self._owes_sync = True

    def send_owed(self) -> None:
        """Send what is owed, now or as soon as the pace allows."""
        size = self._table.size if self._owes_sync else len(self._owed) * VIEW_BYTES
        bulk_wait = self._shared.bulk.wait() if size > limits.SMALL_BYTES else 0
        if wait := max(self._allowance.wait(), bulk_wait):
            self._shared.timers.set(self.send_owed, trio.current_time() + wait)
            return
        owed, self._owed = self._owed, {}
        self._send_update(owed)
        if self._owes_sync:
            self._owes_sync = False
            self._send_sync()

    def wait(self) -> float:
        """Seconds for which its socket should not be read."""
        return 0

    def stop(self) -> None:
        self._shared.timers.cancel(self.send_owed)

    def _send(self, message: dict[str, Any], views: int = 0) -> None:
        text = encode_json(message)
        self._shared.runtime.journal.send((self.connection,), text)
        self._allowance.spend(len(text))
        if (cost := len(text) + views * VIEW_BYTES) > limits.SMALL_BYTES:
            self._shared.bulk.spend(cost)
