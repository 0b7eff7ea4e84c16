"""The tables in memory: loading them, keeping them within bounds, and letting them go."""

import trio

from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.wire import encode_json
from realtime.tabletop import limits
from realtime.tabletop.errors import Fault
from realtime.tabletop.lobby_log import LobbyLog
from realtime.tabletop.lobby_store import LobbyStore, expired
from realtime.tabletop.offload import Offload
from realtime.tabletop.rules.tabletop import Change, Tabletop
from realtime.tabletop.snapshots import first_snapshot, restore

EMPTY = first_snapshot(b'{"players":{}}')


class Registry:
    def __init__(self, runtime: Runtime, offload: Offload) -> None:
        self._offload = offload
        self.tables: dict[str, Tabletop] = {}
        self.size = 0
        self.lobby_store = LobbyStore(runtime, self._forget)
        self.lobby_log = LobbyLog(runtime.journal, self.lobby_store, self.tables)
        # Tables that nobody has open, the longest unused first.
        self._idle: dict[str, None] = {}
        self._unloader: Deadlines[str] = Deadlines(trio.current_time, self._unload)
        self._loading = trio.StrictFIFOLock()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            for part in (
                self.lobby_store.reaper,
                self.lobby_store.blobs,
                self.lobby_log,
                self._unloader,
            ):
                nursery.start_soon(part.run)

    async def load(self, name: str) -> Tabletop | None:
        """The lobby's table, or None if there is room to make one. No checkpoint follows."""
        lobby_store = self.lobby_store
        while (blob := lobby_store.open_table(name)) and name not in self.tables:
            if blob.size <= limits.SMALL_BYTES:
                self._admit(name, restore(lobby_store.blobs.read(blob), blob.id))
                continue
            async with self._loading:
                if lobby_store.open_table(name) == blob and name not in self.tables:
                    table = await self._offload.run(
                        True, restore, lobby_store.blobs.read(blob), blob.id
                    )
                    if lobby_store.open_table(name) == blob:
                        self._admit(name, table)
        if blob:
            return self.tables[name]
        if name in lobby_store.entries and lobby_store.entries[name].expires_at is not None:
            raise expired()
        lobby_store.check_room(len(EMPTY))
        self._make_room_for_a_table(0)
        return None

    def occupy(self, name: str, table: Tabletop | None) -> Tabletop:
        """Hold in memory what `load` has just given, until `vacate`."""
        if table is None:
            self.lobby_store.create(name, self.lobby_store.blobs.write(EMPTY))
            table = Tabletop()
            self._hold(name, table)
        self.lobby_store.occupy(name)
        del self._idle[name]
        self._unloader.cancel(name)
        return table

    def vacate(self, name: str, left_at: float) -> None:
        self._rest(name)
        self.lobby_store.vacate(name, left_at)

    def fits(self, table: Tabletop, growth: int) -> bool:
        """Whether an occupied table may grow by so much."""
        return growth <= 0 or (
            table.size + growth <= limits.TABLE_BYTES
            and self.lobby_store.has_room(growth)
            and self._make_room(0, growth)
        )

    def record(self, name: str, changes: list[Change], growth: int) -> None:
        """Journal a batch of changes that a table has just made."""
        self.size += growth
        self.lobby_log.record(name, encode_json(changes))

    def _admit(self, name: str, table: Tabletop) -> None:
        self._make_room_for_a_table(table.size)
        self._hold(name, table)

    def _hold(self, name: str, table: Tabletop) -> None:
        self.tables[name] = table
        self.size += table.size
        self._rest(name)

    def _rest(self, name: str) -> None:
        self._idle[name] = None
        self._unloader.set(name, trio.current_time() + limits.IDLE_SECONDS)

    def _make_room_for_a_table(self, size: int) -> None:
        if not self._make_room(1, size):
            raise Fault("server_full", "The server has no room to open a lobby. Try again later.")

    def _make_room(self, tables: int, size: int) -> bool:
        while (
            len(self.tables) + tables > limits.LOBBIES_IN_MEMORY
            or self.size + size > limits.MEMORY_BYTES
        ):
            if not self._idle:
                return False
            self._unload(next(iter(self._idle)))
        return True

    def _unload(self, name: str) -> None:
        self.lobby_log.save(name)
        self._forget(name)

    def _forget(self, name: str) -> None:
        if table := self.tables.pop(name, None):
            self.size -= table.size
            del self._idle[name]
            self._unloader.cancel(name)
            self.lobby_log.forget(name)
