"""What the relay sends to one socket alone."""

from collections.abc import Callable
from typing import Any, NamedTuple

import trio

from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.wire import Connection
from realtime.tabletop import limits
from realtime.tabletop.allowance import Allowance
from realtime.tabletop.messages import envelope
from realtime.tabletop.registry import Registry
from realtime.tabletop.table import Table
from realtime.tabletop.tree import Touched, correction, touch


class Shared(NamedTuple):
    """What all of the relay's rooms and sockets use."""

    runtime: Runtime
    registry: Registry
    # Each key is a bound method, to call at its time on Trio's clock.
    timers: Deadlines[Callable[[], object]]
    # Paces large messages to single sockets, so that a crowd's do not fall in one instant.
    bulk: Allowance

    def timestamp(self) -> int:
        return round(self.runtime.clock.now() * 1000)


class Outlet:
    """A few bytes can ask for megabytes, so syncs and corrections are paced, and combined while
    they wait. Each is read from the table as it goes out, so a late one is as good as any.
    """

    def __init__(self, shared: Shared, table: Table, connection: Connection, player: str) -> None:
        self._shared = shared
        self._table = table
        self.connection = connection
        self.player = player
        self._allowance = Allowance(limits.BYTES_PER_SECOND, limits.BYTES_PER_SECOND)
        self._owes_sync = False
        self._owed: Touched = {}

    def send(self, type: str, value: Any) -> int:
        text = envelope(type, self.player, self._shared.timestamp(), value)
        self._shared.runtime.journal.send((self.connection,), text)
        if len(text) > limits.SMALL_BYTES:
            self._shared.bulk.spend(len(text))
        return len(text)

    def owe_sync(self) -> None:
        self._owes_sync = True

    def owe_correction(self, patch: dict[Any, Any]) -> None:
        touch(self._owed, patch)

    def pay(self) -> None:
        """Send what is owed, now or as soon as the pace allows."""
        if not self._owes_sync and not self._owed:
            return
        large = self._table.size > limits.SMALL_BYTES
        if wait := max(self._allowance.wait(), self._shared.bulk.wait() if large else 0):
            self._shared.timers.set(self.pay, trio.current_time() + wait)
            return
        if self._owed:
            self._allowance.spend(self.send("update", correction(self._owed, self._table.state)))
        if self._owes_sync:
            self._allowance.spend(self.send("sync", self._table.state))
        self._owes_sync, self._owed = False, {}
