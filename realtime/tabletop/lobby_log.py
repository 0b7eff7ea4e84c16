"""What makes live tables durable: a log of their changes, and snapshots that replace it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NoReturn

import msgspec
import trio

from realtime.runtime.journal import Journal
from realtime.runtime.records import CHECKPOINT_SECONDS, ChangeLog
from realtime.tabletop.blobs import PART_BYTES, Blob
from realtime.tabletop.limits import LOG_BYTES
from realtime.tabletop.lobby_store import LobbyStore
from realtime.tabletop.rules.tabletop import Tabletop
from realtime.tabletop.snapshots import restore, seq_of, snapshot


class Batch(msgspec.Struct, omit_defaults=True):
    """`changes` is JSON, whose numbers MessagePack could not always hold."""

    lobby: str
    generation: str
    seq: int
    changes: bytes = b""
    # Format 1 logged a player's patch instead, or the outline of one that was undone.
    player: str = ""
    patch: bytes | Blob = b""
    undone: bool = False


class LobbyLog:
    """Making it brings every snapshot up to date. `tables` are those in memory."""

    def __init__(
        self, journal: Journal, lobby_store: LobbyStore, tables: Mapping[str, Tabletop]
    ) -> None:
        self._journal = journal
        self._lobby_store = lobby_store
        self._blobs = lobby_store.blobs
        self._tables = tables
        self._log = ChangeLog(journal, "lobbies", Batch, self.save)
        self._has_rows, self._is_long, self._logged_bytes = trio.Event(), trio.Event(), 0
        in_use = lobby_store.blobs_in_use()
        self._replay()
        self._blobs.discard_strays(in_use)

    async def run(self) -> NoReturn:
        while True:
            await self._has_rows.wait()
            with trio.move_on_after(CHECKPOINT_SECONDS):
                await self._is_long.wait()
            await self.checkpoint()

    def record(self, name: str, changes: bytes) -> None:
        """Log the changes that a table has just made."""
        generation, seq = self._lobby_store.entries[name].generation, self._tables[name].seq
        self._log.append(name, Batch(name, generation, seq, changes))
        self._has_rows.set()
        self._logged_bytes += len(changes)
        if self._logged_bytes > LOG_BYTES:
            self._is_long.set()

    def save(self, name: str) -> None:
        """Snapshot a table in the current commit."""
        table = self._tables[name]
        if table.seq != table.saved_seq:
            self._adopt(name, table, table.seq, self._blobs.write(snapshot(table)))

    def forget(self, name: str) -> None:
        """A table's changes are no longer needed."""
        self._log.saved(name)

    async def checkpoint(self) -> None:
        """Snapshot all that has changed, a little in each commit, and drop the log before it."""
        self._has_rows, self._is_long, self._logged_bytes = trio.Event(), trio.Event(), 0
        await self._journal.committed()
        mark, unwritten = self._journal.batch_number - 1, 0
        for name, table in list(self._tables.items()):
            if self._tables.get(name) is not table or table.seq == table.saved_seq:
                continue
            seq = table.seq
            async with self._blobs.staged(snapshot(table)) as blob:
                if self._tables.get(name) is table and table.saved_seq < seq:
                    self._adopt(name, table, seq, blob)
            unwritten += blob.size
            if unwritten > PART_BYTES:
                unwritten = 0
                await self._journal.committed()
        await self._log.checkpoint(mark)

    def _adopt(self, name: str, table: Tabletop, seq: int, blob: Blob) -> None:
        self._lobby_store.replace_table(name, blob)
        table.saved_seq = seq
        self.forget(name)
        if table.seq > seq:
            self._log.unsaved(name)

    def _replay(self) -> None:
        logged: dict[tuple[str, str], list[Batch]] = defaultdict(list)
        for batch in self._log.read():
            logged[batch.lobby, batch.generation].append(batch)
            self._has_rows.set()
        for (name, generation), batches in logged.items():
            entry = self._lobby_store.entries.get(name)
            if entry is None or entry.table is None or entry.generation != generation:
                continue
            stored = self._blobs.read(entry.table)
            table = restore(stored, entry.table.id, self._old_patches(batches, seq_of(stored)))
            for batch in batches:
                if batch.changes and batch.seq > table.seq:
                    table.redo(batch.changes)
            if table.seq != table.saved_seq:
                self._lobby_store.replace_table(name, self._blobs.write(snapshot(table)))

    def _old_patches(self, batches: list[Batch], after: int) -> Iterator[tuple[int, str, bytes]]:
        for batch in batches:
            if batch.patch and batch.seq > after:
                patch = b"{}" if batch.undone else batch.patch
                text = patch if isinstance(patch, bytes) else self._blobs.read(patch)
                yield batch.seq, batch.player, text
