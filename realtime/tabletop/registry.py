"""The tables in memory: loading them, journalling their patches, and letting them go."""

from collections import defaultdict

import msgspec
import trio

from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.records import CHECKPOINT_SECONDS, ChangeLog
from realtime.runtime.wire import encode_json
from realtime.tabletop import limits
from realtime.tabletop.archive import Archive, expired
from realtime.tabletop.errors import Fault
from realtime.tabletop.offload import Offload
from realtime.tabletop.table import Snapshot, Table, parse_tree
from realtime.tabletop.tree import Tree

EMPTY_STATE = b'{"players":{}}'


class Change(msgspec.Struct):
    """`patch` is JSON, whose numbers MessagePack could not always hold."""

    lobby: str
    generation: int
    seq: int
    player: str
    patch: bytes


class Registry:
    def __init__(self, runtime: Runtime, offload: Offload) -> None:
        self._runtime = runtime
        self._offload = offload
        self.archive = Archive(runtime, self._forget)
        self.tables: dict[str, Table] = {}
        self.bytes = 0
        # Tables that nobody has open, the longest unused first.
        self._idle: dict[str, None] = {}
        self._unloader: Deadlines[str] = Deadlines(trio.current_time, self._unload)
        self._loading = trio.StrictFIFOLock()
        self._log = ChangeLog(runtime.journal, "lobbies", Change, self._save)
        self._log_has_rows = trio.Event()
        self._replay()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.archive.reaper.run)
            nursery.start_soon(self._unloader.run)
            while True:
                await self._log_has_rows.wait()
                await trio.sleep(CHECKPOINT_SECONDS)
                self._log_has_rows = trio.Event()
                await self.checkpoint()

    async def checkpoint(self) -> None:
        """Snapshot all that has changed, a little in each commit, and empty the log."""
        journal = self._runtime.journal
        mark, unwritten = journal.batch_number, 0
        for name, table in list(self.tables.items()):
            if self.tables.get(name) is table and table.seq != table.saved_seq:
                self._save(name)
                unwritten += table.size + table.removals.size
                if unwritten > limits.MIB:
                    unwritten = 0
                    await journal.committed()
        await journal.committed()
        await self._log.checkpoint(mark)

    async def load(self, name: str) -> Table | None:
        """The lobby's table, or None if there is room to make one. No checkpoint follows."""
        while (entry := self.archive.open_entry(name)) and name not in self.tables:
            if entry.table_bytes <= limits.SMALL_BYTES:
                self._admit(name, Table(self.archive.snapshot(name)))
                continue
            async with self._loading:
                if self.archive.open_entry(name) is entry and name not in self.tables:
                    table = await self._offload.run(True, Table, self.archive.snapshot(name))
                    if self.archive.open_entry(name) is entry:
                        self._admit(name, table)
        if entry:
            return self.tables[name]
        if name in self.archive.entries and self.archive.entries[name].expires_at is not None:
            raise expired()
        self.archive.check_room(len(EMPTY_STATE))
        self._make_room_for_a_table(0)
        return None

    def occupy(self, name: str, table: Table | None) -> Table:
        """Hold in memory what `load` has just given, until `vacate`."""
        if table is None:
            self.archive.create(name, EMPTY_STATE)
            table = Table(Snapshot(EMPTY_STATE))
            self._hold(name, table)
        self.archive.occupy(name)
        del self._idle[name]
        self._unloader.cancel(name)
        return table

    def vacate(self, name: str, left_at: float) -> None:
        self._rest(name)
        self.archive.vacate(name, left_at)

    def fits(self, table: Table, growth: int) -> bool:
        """Whether an occupied table may grow by so much."""
        return growth <= 0 or (
            table.size + growth <= limits.TABLE_BYTES
            and self.archive.bytes + growth <= limits.DISK_BYTES
            and self._make_room(0, growth)
        )

    def apply(self, name: str, player: str, patch: Tree, growth: int) -> bytes:
        """Merge and journal a patch, and give it back as JSON."""
        table, text = self.tables[name], encode_json(patch)
        remembered = table.removals.size
        table.apply(player, patch, growth)
        self.bytes += growth + table.removals.size - remembered
        generation = self.archive.entries[name].generation
        self._log.append(name, Change(name, generation, table.seq, player, text))
        self._log_has_rows.set()
        return text

    def _replay(self) -> None:
        changes: dict[str, list[Change]] = defaultdict(list)
        for change in self._log.read():
            self._log_has_rows.set()
            entry = self.archive.entries.get(change.lobby)
            if entry and not entry.closed and entry.generation == change.generation:
                changes[change.lobby].append(change)
        for name in changes:
            table = Table(self.archive.snapshot(name))
            for change in changes[name]:
                if change.seq > table.seq:
                    patch = parse_tree(change.patch)
                    table.apply(change.player, patch, table.growth(patch))
            if table.seq != table.saved_seq:
                self.archive.save(name, table.snapshot())

    def _admit(self, name: str, table: Table) -> None:
        self._make_room_for_a_table(table.size)
        self._hold(name, table)

    def _hold(self, name: str, table: Table) -> None:
        self.tables[name] = table
        self.bytes += table.size + table.removals.size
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
            or self.bytes + size > limits.MEMORY_BYTES
        ):
            if not self._idle:
                return False
            self._unload(next(iter(self._idle)))
        return True

    def _unload(self, name: str) -> None:
        self._save(name)
        self._forget(name)

    def _save(self, name: str) -> None:
        table = self.tables[name]
        if table.seq != table.saved_seq:
            self.archive.save(name, table.snapshot())
            table.saved_seq = table.seq
        self._log.saved(name)

    def _forget(self, name: str) -> None:
        if table := self.tables.pop(name, None):
            self.bytes -= table.size + table.removals.size
            del self._idle[name]
            self._unloader.cancel(name)
            self._log.saved(name)
