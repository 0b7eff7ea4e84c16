"""What makes live tables durable: a log of their patches, and snapshots that replace it."""

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import NoReturn

import msgspec
import trio

from realtime.runtime.journal import Journal
from realtime.runtime.records import CHECKPOINT_SECONDS, ChangeLog
from realtime.tabletop.archive import Archive
from realtime.tabletop.blobs import PART_BYTES, Blob
from realtime.tabletop.table import Table, parse_tree


class Change(msgspec.Struct):
    """`patch` is JSON, whose numbers MessagePack could not always hold."""

    lobby: str
    generation: str
    seq: int
    player: str
    patch: bytes | Blob
    # If so, `patch` is only the outline of one that was refused.
    undone: bool = False


class History:
    """Making it brings every snapshot up to date. `tables` are those in memory."""

    def __init__(self, journal: Journal, archive: Archive, tables: Mapping[str, Table]) -> None:
        self._journal = journal
        self._archive = archive
        self._blobs = archive.blobs
        self._tables = tables
        self._log = ChangeLog(journal, "lobbies", Change, self.save)
        self._has_rows = trio.Event()
        self._staged: tuple[bytes, Blob] | None = None
        # For each lobby, the blobs of its large patches, by their sequence numbers.
        self._large_patches: dict[str, dict[int, Blob]] = {}
        in_use = archive.blobs_in_use()
        self._replay()
        self._blobs.discard_strays(in_use)

    async def run(self) -> NoReturn:
        while True:
            await self._has_rows.wait()
            await trio.sleep(CHECKPOINT_SECONDS)
            await self.checkpoint()

    @asynccontextmanager
    async def expecting(self, patch: bytes) -> AsyncIterator[None]:
        """Write a large patch ahead. The block, which must not wait, may then `record` it."""
        async with self._blobs.staged(patch) as blob:
            self._staged = patch, blob
            try:
                yield
            finally:
                self._staged = None

    def record(self, name: str, player: str, patch: bytes, *, undone: bool = False) -> None:
        """Log the change that a table has just made."""
        generation, seq = self._archive.entries[name].generation, self._tables[name].seq
        change = Change(name, generation, seq, player, patch, undone)
        if self._staged and self._staged[0] == patch:
            change.patch = blob = self._staged[1]
            self._blobs.keep(blob)
            self._large_patches.setdefault(name, {})[seq] = blob
        self._log.append(name, change)
        self._has_rows.set()

    def save(self, name: str) -> None:
        """Snapshot a table in the current commit."""
        table = self._tables[name]
        if table.seq != table.saved_seq:
            self._adopt(name, table, table.seq, self._blobs.write(table.snapshot()))

    def forget(self, name: str, up_to: float = float("inf")) -> None:
        """A table's changes are no longer needed."""
        self._log.saved(name)
        for seq, blob in self._large_patches.pop(name, {}).items():
            if seq <= up_to:
                self._blobs.discard(blob)
            else:
                self._large_patches.setdefault(name, {})[seq] = blob

    async def checkpoint(self) -> None:
        """Snapshot all that has changed, a little in each commit, and drop the log before it."""
        self._has_rows = trio.Event()
        await self._journal.committed()
        mark, unwritten = self._journal.batch_number - 1, 0
        for name, table in list(self._tables.items()):
            if self._tables.get(name) is not table or table.seq == table.saved_seq:
                continue
            seq = table.seq
            async with self._blobs.staged(table.snapshot()) as blob:
                if self._tables.get(name) is table and table.saved_seq < seq:
                    self._adopt(name, table, seq, blob)
            unwritten += blob.size
            if unwritten > PART_BYTES:
                unwritten = 0
                await self._journal.committed()
        await self._log.checkpoint(mark)

    def _adopt(self, name: str, table: Table, seq: int, snapshot: Blob) -> None:
        self._archive.replace_table(name, snapshot)
        table.saved_seq = seq
        self.forget(name, up_to=seq)
        if table.seq > seq:
            self._log.unsaved(name)

    def _replay(self) -> None:
        changes: dict[str, list[Change]] = defaultdict(list)
        for change in self._log.read():
            changes[change.lobby].append(change)
            self._has_rows.set()
        for name in changes:
            entry = self._archive.entries.get(name)
            if entry is None or entry.table is None:
                continue
            table = Table(self._blobs.read(entry.table))
            for change in changes[name]:
                if change.generation == entry.generation and change.seq > table.seq:
                    self._redo(table, change)
            if table.seq != table.saved_seq:
                self._archive.replace_table(name, self._blobs.write(table.snapshot()))

    def _redo(self, table: Table, change: Change) -> None:
        text = change.patch
        patch = parse_tree(text if isinstance(text, bytes) else self._blobs.read(text))
        if change.undone:
            table.note_undone(patch)
        else:
            table.apply(change.player, patch, table.growth(patch))
