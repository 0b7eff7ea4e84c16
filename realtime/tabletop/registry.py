"""The tables in memory: loading them, keeping them within bounds, and letting them go."""

from dataclasses import dataclass
from functools import partial

import trio

from realtime.runtime.context import JOBS_WAITING_PER_ADDRESS, Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.fair_queue import FairQueue
from realtime.runtime.wire import encode_json
from realtime.tabletop import limits
from realtime.tabletop.blobs import Blob
from realtime.tabletop.lobby_log import LobbyLog
from realtime.tabletop.lobby_store import LobbyStore, expired
from realtime.tabletop.rules.tabletop import Change, Tabletop
from realtime.tabletop.snapshots import first_snapshot, restore

EMPTY = first_snapshot(b'{"players":{}}')


@dataclass(slots=True)
class _Footprint:
    """A table is in the share of the address that brought it into memory."""

    address: str
    # Its own, and one for each socket that needs a model of its client's.
    copies: int = 1
    counted: int = 0


class Registry:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.tables: dict[str, Tabletop] = {}
        self._footprints: dict[str, _Footprint] = {}
        self.memory = runtime.pool(
            "bytes of open lobbies",
            share=limits.MEMORY_BYTES_PER_ADDRESS,
            total=limits.MEMORY_BYTES,
        )
        self.lobby_store = LobbyStore(runtime, self._forget)
        self.lobby_log = LobbyLog(runtime.journal, self.lobby_store, self.tables)
        # Tables that nobody has open, the longest unused first.
        self._idle: dict[str, None] = {}
        self._unloader: Deadlines[str] = Deadlines(trio.current_time, self._unload)
        # One large table at a time, since it is in memory before it is counted.
        self._loading = FairQueue(runtime.time, 1)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            for part in (self.lobby_store.reaper, self.lobby_store.blobs, self.lobby_log):
                nursery.start_soon(part.run)
            nursery.start_soon(self._unloader.run)
            nursery.start_soon(self._loading.run)

    async def load(self, name: str, address: str) -> Tabletop | None:
        """The lobby's table, or None if there is room to make one. No checkpoint follows."""
        lobby_store = self.lobby_store
        while (blob := lobby_store.open_table(name)) and name not in self.tables:
            if blob.size <= limits.SMALL_BYTES:
                self._admit(name, address, restore(lobby_store.blobs.read(blob), blob.id))
            else:
                job = partial(self._load_large, name, address, blob)
                await self._loading.do(address, job, most_waiting=JOBS_WAITING_PER_ADDRESS)
        if blob:
            return self.tables[name]
        if name in lobby_store.entries and lobby_store.entries[name].expires_at is not None:
            raise expired()
        lobby_store.check_room(address, len(EMPTY))
        self._check_room(address, limits.EMPTY_LOBBY_BYTES)
        return None

    def occupy(self, name: str, address: str, table: Tabletop | None) -> Tabletop:
        """Hold in memory what `load` has just given, until `vacate`."""
        if table is None:
            self.lobby_store.create(name, address, self.lobby_store.blobs.write(EMPTY))
            table = Tabletop()
            self._hold(name, address, table)
        self.lobby_store.occupy(name)
        del self._idle[name]
        self._unloader.cancel(name)
        return table

    def vacate(self, name: str, left_at: float) -> None:
        self._rest(name)
        self.lobby_store.vacate(name, left_at)

    def fits(self, name: str, growth: int) -> bool:
        """Whether an occupied table may grow by so much."""
        table, footprint = self.tables[name], self._footprints[name]
        return growth <= 0 or (
            table.size + growth <= limits.TABLE_BYTES
            and self.lobby_store.may_grow(name, growth)
            and self._make_room(footprint.address, growth * footprint.copies + self._excess(name))
        )

    def check_room_for_copy(self, name: str) -> None:
        self._check_room(self._footprints[name].address, self.tables[name].size, sparing=name)

    def count_copies(self, name: str, change: int) -> None:
        self._footprints[name].copies += change
        self._recount(name)

    def record(self, name: str, changes: list[Change]) -> None:
        """Journal a batch of changes that a table has just made."""
        self._recount(name)
        self.lobby_log.record(name, encode_json(changes))

    async def _load_large(self, name: str, address: str, blob: Blob) -> None:
        lobby_store = self.lobby_store
        if lobby_store.open_table(name) == blob and name not in self.tables:
            self._check_room(address, blob.size)
            stored = lobby_store.blobs.read(blob)
            table = await self._runtime.in_process(address, restore, stored, blob.id)
            if lobby_store.open_table(name) == blob:
                self._admit(name, address, table)

    def _admit(self, name: str, address: str, table: Tabletop) -> None:
        self._check_room(address, limits.EMPTY_LOBBY_BYTES + table.size)
        self._hold(name, address, table)

    def _hold(self, name: str, address: str, table: Tabletop) -> None:
        self.tables[name], self._footprints[name] = table, _Footprint(address)
        self._recount(name)
        self._rest(name)

    def _excess(self, name: str) -> int:
        """What a table takes now, beyond what has been counted."""
        footprint = self._footprints[name]
        size = limits.EMPTY_LOBBY_BYTES + self.tables[name].size * footprint.copies
        return size - footprint.counted

    def _recount(self, name: str) -> None:
        footprint, excess = self._footprints[name], self._excess(name)
        footprint.counted += excess
        self.memory.add(footprint.address, excess)

    def _rest(self, name: str) -> None:
        self._idle[name] = None
        self._unloader.set(name, trio.current_time() + limits.IDLE_SECONDS)

    def _check_room(self, address: str, size: int, sparing: str = "") -> None:
        self._make_room(address, size, sparing)
        self.memory.check(address, size)

    def _make_room(self, address: str, size: int, sparing: str = "") -> bool:
        """Unload idle tables: the address's own for its share, and anybody's for the total."""
        while not self.memory.has_room(address, size):
            idle = (name for name in self._idle if name != sparing)
            if self.memory.held(address) + size > self.memory.share:
                idle = (name for name in idle if self._footprints[name].address == address)
            if (name := next(idle, None)) is None:
                return False
            self._unload(name)
        return True

    def _unload(self, name: str) -> None:
        self.lobby_log.save(name)
        self._forget(name)

    def _forget(self, name: str) -> None:
        if self.tables.pop(name, None):
            footprint = self._footprints.pop(name)
            self.memory.remove(footprint.address, footprint.counted)
            del self._idle[name]
            self._unloader.cancel(name)
            self.lobby_log.forget(name)
