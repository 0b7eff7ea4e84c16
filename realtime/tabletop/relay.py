"""The relay's sockets: letting them in, and reading their messages in order."""

import logging
import math
import operator
import re
from collections import deque
from collections.abc import Callable

import trio

from realtime.players.sanctions import Sanctions
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.hub import SHUT_OUT
from realtime.runtime.wire import Connection
from realtime.runtime.workers import Busy
from realtime.tabletop import limits
from realtime.tabletop.errors import Fault
from realtime.tabletop.live_lobby import Caller, LiveLobby
from realtime.tabletop.messages import CLIENT_TYPES, BadMessage, read_message
from realtime.tabletop.outlet import RETRY_SECONDS, Outlet, Shared, Visit
from realtime.tabletop.registry import Registry
from realtime.tabletop.rules.seats import player_with
from realtime.tabletop.rules.tabletop import SEATS, Tabletop

log = logging.getLogger(__name__)

INTERNAL_ERROR, TRY_AGAIN_LATER = 1011, 1013
# What a waiting message takes in memory beyond its length.
_MESSAGE_OVERHEAD = 48
# Clients make up names too, so this takes more than provisioning does.
_LOBBY = re.compile(f"[a-z0-9_-]{{1,{limits.NAME_LENGTH}}}")
_PLAYER = re.compile(rf"[^\s:]{{1,{limits.NAME_LENGTH}}}")


class Relay:
    def __init__(self, runtime: Runtime, registry: Registry, sanctions: Sanctions) -> None:
        timers = Deadlines[Callable[[], object]](trio.current_time, operator.call)
        self.shared = Shared(runtime, registry, sanctions, timers)
        self.notice: str | None = None
        self.live_lobbies: dict[str, LiveLobby] = {}
        self.behind, self._catching_up = trio.open_memory_channel["RelaySocket"](math.inf)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.shared.timers.run)
            async for socket in self._catching_up:
                nursery.start_soon(socket.catch_up)

    async def admit(self, lobby: str, caller: Caller, address: str) -> "RelaySocket":
        """Refuse, or give a socket whose `opened` must be called before the next checkpoint."""
        name, player = lobby.strip().lower(), caller.secret
        if not _LOBBY.fullmatch(name):
            message = f"`lobby` must be 1 to {limits.NAME_LENGTH} letters, digits, - or _."
            raise Fault("invalid_lobby", message)
        if not _PLAYER.fullmatch(player) or not player.isprintable() or player in SEATS:
            raise Fault(
                "invalid_player",
                f"`player` must be 1 to {limits.NAME_LENGTH} characters with no space or colon, "
                "and none of seat0 to seat3.",
            )
        if caller.protocol not in CLIENT_TYPES:
            raise Fault("bad_handshake", "`protocol` must be moves or patches, or be left out.")
        table = await self._load_in_turn(name, address)
        if name in self.live_lobbies and not self.live_lobbies[name].has_room_for(caller):
            message = f"A lobby takes {limits.SOCKETS_PER_LOBBY} sockets. Wait for one to close."
            raise Fault("limit_reached", message)
        if table and table.size > limits.TABLE_BYTES and not player_with(table, player):
            raise Fault("limit_reached", "The table is too full to take another player.")
        if table and caller.outlet_type.copies:
            self.shared.registry.check_room_for_copy(name)
        return RelaySocket(self, name, table, caller, address)

    def live(self, name: str, address: str, table: Tabletop | None) -> LiveLobby:
        if name not in self.live_lobbies:
            table = self.shared.registry.occupy(name, address, table)
            self.live_lobbies[name] = LiveLobby(self.shared, name, table, self.live_lobbies.pop)
        return self.live_lobbies[name]

    def announce(self, notice: str | None) -> None:
        """Pass the operator's notice to every socket, and to those that open later."""
        self.notice = notice
        for live in self.live_lobbies.values():
            for outlet in live.outlets:
                outlet.announce(notice)

    def keep_only(self, may_stay: Callable[[Visit], bool]) -> None:
        for live in self.live_lobbies.values():
            for outlet in [one for one in live.outlets if not may_stay(one.visit)]:
                live.send_away(outlet, SHUT_OUT, "shut out")

    async def _load_in_turn(self, name: str, address: str) -> Tabletop | None:
        """A new socket is sent the whole table, so a large one waits for time and for room."""
        shared, has_waited = self.shared, False
        while True:
            table = await shared.registry.load(name, address)
            if table is None or table.size <= limits.SMALL_BYTES:
                return table
            if has_waited:
                if shared.has_room_for(table, address):
                    return table
                await trio.sleep(RETRY_SECONDS)
            await shared.runtime.time.turn(address)
            has_waited = True


class RelaySocket:
    """Most messages are dealt with as they arrive. A large one waits for a worker process, and
    whatever follows waits behind it.
    """

    message_bytes = limits.MESSAGE_BYTES
    _live: LiveLobby
    _outlet: Outlet

    def __init__(
        self, relay: Relay, name: str, table: Tabletop | None, caller: Caller, address: str
    ) -> None:
        self._relay = relay
        self._runtime = relay.shared.runtime
        self._name, self._table, self._caller, self.address = name, table, caller, address
        self._unread: deque[bytes] = deque()
        self._listening = True
        self._closed = False

    def opened(self, connection: Connection) -> None:
        self._live = self._relay.live(self._name, self.address, self._table)
        self._outlet = self._live.join(connection, self._caller, self.address)
        if self._relay.notice:
            self._outlet.announce(self._relay.notice)

    def received(self, message: bytes) -> None:
        if not self._listening or self._runtime.stopping:
            return
        if self._unread or len(message) > limits.SMALL_BYTES:
            self._queue(message)
            return
        try:
            self._live.hear(self._outlet, read_message(message, self._caller.protocol))
        except BadMessage as error:
            self._outlet.complain(str(error))

    def closed(self) -> None:
        self._closed = True
        self._leave_if_done()

    async def catch_up(self) -> None:
        """Read all that waits, even if the socket has closed since it was sent."""
        self._runtime.time.payer.set(self)
        try:
            while self._unread:
                await self._read(self._unread[0])
                self._drop_first()
        except Busy:
            self._hang_up(TRY_AGAIN_LATER, "the server is busy")
        except Exception:
            log.exception("A relay message could not be dealt with")
            self._hang_up(INTERNAL_ERROR, "internal error")
        while self._unread:
            self._drop_first()
        self._leave_if_done()

    async def _read(self, text: bytes) -> None:
        runtime, protocol = self._runtime, self._caller.protocol
        try:
            if len(text) > limits.SMALL_BYTES:
                message = await runtime.in_process(self.address, read_message, text, protocol)
            else:
                await trio.lowlevel.checkpoint()
                message = read_message(text, protocol)
        except BadMessage as error:
            self._outlet.complain(str(error))
        else:
            await runtime.time.turn(self.address)
            self._live.hear(self._outlet, message)

    def _queue(self, message: bytes) -> None:
        size = len(message) + _MESSAGE_OVERHEAD
        if not self._runtime.buffers.has_room(self.address, size):
            self._hang_up(TRY_AGAIN_LATER, "sending too much")
            return
        if not self._unread:
            self._relay.behind.send_nowait(self)
        self._unread.append(message)
        self._runtime.buffers.add(self.address, size)

    def _drop_first(self) -> None:
        self._runtime.buffers.remove(self.address, len(self._unread.popleft()) + _MESSAGE_OVERHEAD)

    def _hang_up(self, code: int, reason: str) -> None:
        self._listening = False
        self._runtime.journal.close(self._outlet.connection, code, reason)

    def _leave_if_done(self) -> None:
        if self._closed and not self._unread:
            self._live.leave(self._outlet)
