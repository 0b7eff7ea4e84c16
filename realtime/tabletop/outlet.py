"""One socket's side of a lobby: what it says, as moves, and what it is owed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import NamedTuple

import trio

from realtime.players.player import Player
from realtime.players.sanctions import Sanctions
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.wire import Connection, encode_json
from realtime.tabletop import limits
from realtime.tabletop.messages import Incoming
from realtime.tabletop.registry import Registry
from realtime.tabletop.rules.tabletop import Key, Tabletop
from realtime.tabletop.rules.turn import Turn
from realtime.tabletop.wire import MoveMessage, RelayMessage

# A large table goes out only while its receiver has this much room left in the buffers.
ROOM_BYTES = 4 * limits.TABLE_BYTES
RETRY_SECONDS = 0.05


class Shared(NamedTuple):
    """What all of the relay's lobbies and sockets use."""

    runtime: Runtime
    registry: Registry
    sanctions: Sanctions
    # Each key is a bound method, to call at its time on Trio's clock.
    timers: Deadlines[Callable[[], object]]

    def timestamp(self) -> int:
        return round(self.runtime.clock.now() * 1000)

    def has_room_for(self, table: Tabletop, address: str) -> bool:
        return table.size <= limits.SMALL_BYTES or self.runtime.buffers.has_room(
            address, ROOM_BYTES
        )


class Visit(NamedTuple):
    """Where a socket is, and whose it is."""

    lobby: str
    table: Tabletop
    connection: Connection
    player: str
    secret: str
    address: str
    # Who they are to the rest of the server, if they have signed in.
    member: Player | None


class Outlet(ABC):
    """Notes which things have changed for its socket, and sends them when its address has a turn.

    It reads them from the tabletop as it sends, so changes that wait are combined into one message.
    """

    # How many models of the table it keeps.
    copies = 0

    def __init__(self, shared: Shared, visit: Visit) -> None:
        self._shared = shared
        self.visit = visit
        self._table = visit.table
        self.connection = visit.connection
        self.player = visit.player
        self._owed: dict[Key, None] = {}
        self._owes_sync = False
        self._is_in_line = self._is_stopped = False

    @abstractmethod
    def greet(self, returning: bool) -> None:
        """Send the whole table."""

    @abstractmethod
    def hear(self, turn: Turn, message: Incoming) -> bool:
        """Make the moves that a message asks for, and say whether it asked for any."""

    @abstractmethod
    def complain(self, sentence: str) -> None: ...

    @abstractmethod
    def announce(self, notice: str | None) -> None:
        """Pass on the operator's notice, or that it has been taken down."""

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
        """Send what is owed, as soon as its address has the time and the room."""
        if not self._is_in_line:
            self._is_in_line = True
            self._shared.runtime.time.do(self.visit.address, self._take_turn)

    def answer(self) -> None:
        """Send what is owed for a message of its own: at once, or answers would heap up."""
        owed, self._owed = self._owed, {}
        self._send_update(owed)
        if self._owes_sync:
            self.send_owed()

    def stop(self) -> None:
        self._is_stopped = True
        self._shared.timers.cancel(self.send_owed)

    def _take_turn(self) -> None:
        self._is_in_line = False
        if self._is_stopped:
            return
        if not self._shared.has_room_for(self._table, self.visit.address):
            self._shared.timers.set(self.send_owed, trio.current_time() + RETRY_SECONDS)
            return
        owes_sync, self._owes_sync = self._owes_sync, False
        self.answer()
        if owes_sync:
            self._send_sync()

    def _send(self, message: RelayMessage | MoveMessage) -> None:
        self._shared.runtime.journal.send((self.connection,), encode_json(message))
