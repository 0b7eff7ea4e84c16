"""The relay's sockets: letting them in, and reading their messages in order."""

import logging
import math
import operator
import re
from collections import deque
from collections.abc import Callable

import trio

from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.instants import MINUTE
from realtime.runtime.rate_limit import Tally
from realtime.runtime.wire import Connection, SocketLimits
from realtime.tabletop import limits
from realtime.tabletop.allowance import Allowance
from realtime.tabletop.errors import Fault
from realtime.tabletop.live_lobby import Caller, LiveLobby
from realtime.tabletop.messages import CLIENT_TYPES, BadMessage, Incoming, read_message
from realtime.tabletop.offload import Offload
from realtime.tabletop.outlet import Outlet, Shared
from realtime.tabletop.registry import Registry
from realtime.tabletop.rules.seats import player_with
from realtime.tabletop.rules.tabletop import SEATS, Tabletop

log = logging.getLogger(__name__)

INTERNAL_ERROR, TRY_AGAIN_LATER = 1011, 1013
# Clients make up names too, so this takes more than provisioning does.
_LOBBY = re.compile(f"[a-z0-9_-]{{1,{limits.NAME_LENGTH}}}")
_PLAYER = re.compile(rf"[^\s:]{{1,{limits.NAME_LENGTH}}}")


class Relay:
    def __init__(self, runtime: Runtime, registry: Registry, offload: Offload) -> None:
        config = runtime.config
        timers = Deadlines[Callable[[], object]](trio.current_time, operator.call)
        self.shared = Shared(runtime, registry, timers, Allowance(limits.BULK_BYTES_PER_SECOND, 0))
        self.offload = offload
        self.live_lobbies: dict[str, LiveLobby] = {}
        self.unread_bytes = 0
        self.per_address = Tally(
            limits.SOCKETS_PER_ADDRESS, "sockets from one address", enabled=config.rate_limits
        )
        self._openings = runtime.rate_limit(limits.SOCKETS_PER_MINUTE, MINUTE, "connections")
        rate = config.tabletop_rate if config.rate_limits else 1e9
        burst = config.tabletop_burst if config.rate_limits else 10**9
        self.limits = SocketLimits(limits.MESSAGE_BYTES, limits.BACKLOG_BYTES, rate, burst)
        self.bytes_per_second = limits.BYTES_PER_SECOND if config.rate_limits else math.inf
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
        self._openings.spend(address)
        while (table := await self.shared.registry.load(name)) and table.size > limits.SMALL_BYTES:
            if not (wait := self.shared.bulk.wait()):
                break
            await trio.sleep(wait)
        self.per_address.check(address)
        if (
            name in self.live_lobbies
            and len(self.live_lobbies[name].outlets) >= limits.SOCKETS_PER_LOBBY
        ):
            message = f"A lobby takes {limits.SOCKETS_PER_LOBBY} sockets. Wait for one to close."
            raise Fault("limit_reached", message)
        if table and table.size > limits.TABLE_BYTES and not player_with(table, player):
            raise Fault("limit_reached", "The table is too full to take another player.")
        return RelaySocket(self, name, table, caller, address)

    def live(self, name: str, table: Tabletop | None) -> LiveLobby:
        if name not in self.live_lobbies:
            table = self.shared.registry.occupy(name, table)
            self.live_lobbies[name] = LiveLobby(self.shared, name, table, self.live_lobbies.pop)
        return self.live_lobbies[name]


class RelaySocket:
    """Most messages are dealt with as they arrive. A large one waits for a worker process, or a
    flood for its allowance, and whatever follows waits behind it.
    """

    _live: LiveLobby
    _outlet: Outlet

    def __init__(
        self, relay: Relay, name: str, table: Tabletop | None, caller: Caller, address: str
    ) -> None:
        self._relay = relay
        self._journal = relay.shared.runtime.journal
        self._name, self._table, self._caller, self._address = name, table, caller, address
        self.limits = relay.limits
        self._allowance = Allowance(relay.bytes_per_second, limits.MESSAGE_BYTES)
        self._unread: deque[bytes] = deque()
        self._unread_bytes = 0
        self._listening = True
        self._closed = False

    def opened(self, connection: Connection) -> None:
        self._relay.per_address.add(self._address)
        self._live = self._relay.live(self._name, self._table)
        self._outlet = self._live.join(connection, self._caller)

    def received(self, message: bytes) -> None:
        if not self._listening or self._relay.shared.runtime.stopping:
            return
        if self._unread or len(message) > limits.SMALL_BYTES or self._wait():
            self._queue(message)
            return
        self._allowance.spend(len(message))
        try:
            self._hear(read_message(message, self._caller.protocol))
        except BadMessage as error:
            self._outlet.complain(str(error))

    def closed(self) -> None:
        self._closed = True
        self._leave_if_done()

    async def catch_up(self) -> None:
        """Read all that waits, even if the socket has closed since it was sent."""
        try:
            while self._unread:
                await self._read(self._unread[0])
                self._count(-len(self._unread.popleft()))
        except Exception:
            log.exception("A relay message could not be dealt with")
            self._hang_up(INTERNAL_ERROR, "internal error")
            self._unread.clear()
            self._count(-self._unread_bytes)
        self._leave_if_done()

    async def _read(self, text: bytes) -> None:
        await trio.sleep(self._wait())
        self._allowance.spend(len(text))
        large = len(text) > limits.SMALL_BYTES
        try:
            message = await self._relay.offload.run(
                large, read_message, text, self._caller.protocol
            )
        except BadMessage as error:
            self._outlet.complain(str(error))
        else:
            self._hear(message)

    def _wait(self) -> float:
        return max(self._allowance.wait(), self._outlet.wait())

    def _hear(self, message: Incoming) -> None:
        work = self._live.hear(self._outlet, message)
        self._allowance.spend(message.keys * limits.KEY_BYTES + work)

    def _queue(self, message: bytes) -> None:
        if (
            len(self._unread) >= limits.BACKLOG_MESSAGES
            or self._unread_bytes + len(message) > limits.BACKLOG_BYTES
            or self._relay.unread_bytes + len(message) > limits.UNREAD_BYTES
        ):
            self._hang_up(TRY_AGAIN_LATER, "sending too much")
            return
        if not self._unread:
            self._relay.behind.send_nowait(self)
        self._unread.append(message)
        self._count(len(message))

    def _count(self, size: int) -> None:
        self._unread_bytes += size
        self._relay.unread_bytes += size

    def _hang_up(self, code: int, reason: str) -> None:
        self._listening = False
        self._journal.close(self._outlet.connection, code, reason)

    def _leave_if_done(self) -> None:
        if self._closed and not self._unread:
            self._relay.per_address.remove(self._address)
            self._live.leave(self._outlet)
