"""Large values on disk, in parts.

Every table's moves share each commit, so megabytes written or deleted in one would hold them all
up. A blob is written before the record that refers to it, and deleted after.
"""

import math
from collections.abc import AsyncIterator, Container
from contextlib import asynccontextmanager

import msgspec
import trio

from realtime.runtime.context import Runtime
from realtime.runtime.records import Records
from realtime.tabletop.limits import KIB

PART_BYTES = 256 * KIB


class Blob(msgspec.Struct, frozen=True):
    id: str
    size: int
    parts: int


class Blobs:
    def __init__(self, runtime: Runtime) -> None:
        self._rng = runtime.rng
        self._journal = runtime.journal
        self._blobs = Records(runtime.journal, "lobby-blob", Blob)
        self._parts = Records(runtime.journal, "lobby-part", bytes)
        self._found = [blob for _, blob in self._blobs.items()]
        self._unclaimed: set[Blob] = set()
        self._discarded, self._to_delete = trio.open_memory_channel[Blob](math.inf)

    async def run(self) -> None:
        async for blob in self._to_delete:
            for part in range(blob.parts):
                self._parts.delete(f"{blob.id}/{part}")
                await self._journal.committed()
            self._blobs.delete(blob.id)

    def discard_strays(self, in_use: Container[Blob | None]) -> None:
        """Once, at start-up: delete what a crash left half written or half deleted."""
        while self._found:
            if (blob := self._found.pop()) not in in_use:
                self.discard(blob)

    def read(self, blob: Blob) -> bytes:
        parts = [self._parts.get(f"{blob.id}/{part}") or b"" for part in range(blob.parts)]
        data = b"".join(parts)
        assert len(data) == blob.size, "part of a stored lobby is missing"
        return data

    def write(self, data: bytes) -> Blob:
        """Write all of it in the current commit."""
        blob = self._begin(data)
        for part in range(blob.parts):
            self._write_part(blob, part, data)
        return blob

    @asynccontextmanager
    async def staged(self, data: bytes) -> AsyncIterator[Blob]:
        """Write one part in each commit. It is discarded unless the block calls `keep`."""
        blob = self._begin(data)
        self._unclaimed.add(blob)
        try:
            for part in range(blob.parts):
                if part:
                    await self._journal.committed()
                self._write_part(blob, part, data)
            yield blob
        finally:
            if blob in self._unclaimed:
                self._unclaimed.remove(blob)
                self.discard(blob)

    def keep(self, blob: Blob) -> None:
        self._unclaimed.discard(blob)

    def discard(self, blob: Blob) -> None:
        if blob.parts > 1:
            self._discarded.send_nowait(blob)
        else:
            self._parts.delete(f"{blob.id}/0")
            self._blobs.delete(blob.id)

    def _begin(self, data: bytes) -> Blob:
        blob = Blob(f"{self._rng.getrandbits(96):024x}", len(data), -(-len(data) // PART_BYTES))
        self._blobs.put(blob.id, blob)
        return blob

    def _write_part(self, blob: Blob, part: int, data: bytes) -> None:
        self._parts.put(f"{blob.id}/{part}", data[part * PART_BYTES : (part + 1) * PART_BYTES])
