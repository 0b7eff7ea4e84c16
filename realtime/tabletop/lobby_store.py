"""Lobbies on disk, and how long each lasts. Only a small entry for each is kept in memory."""

from collections.abc import Callable

import msgspec

from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.instants import MINUTE
from realtime.runtime.records import Records
from realtime.tabletop import limits
from realtime.tabletop.blobs import Blob, Blobs
from realtime.tabletop.errors import Fault

# After a restart, the time that players have to return to a table that is past its expiry.
REJOIN_SECONDS = 2 * MINUTE


class Entry(msgspec.Struct, kw_only=True):
    # Tells this lobby's changes from those of an earlier one with the same name.
    generation: str
    # None once it has closed: the entry then stays only to say that it has expired.
    table: Blob | None
    # These two are None for a lobby that a socket made.
    manifest: Blob | None
    expires_at: float | None
    # When it closes, unless somebody is connected.
    open_until: float
    occupied: bool = False
    # Whose share of the disk it is in. Format 1 did not say.
    address: str = ""

    @property
    def size(self) -> int:
        blobs = filter(None, (self.table, self.manifest))
        return limits.EMPTY_LOBBY_BYTES + sum(blob.size for blob in blobs)


class LobbyStore:
    """`on_close(name)` is called when a lobby's table is deleted."""

    def __init__(self, runtime: Runtime, on_close: Callable[[str], object]) -> None:
        self._now = runtime.clock.now
        self._on_close = on_close
        self._stored = Records(runtime.journal, "lobby", Entry)
        self.blobs = Blobs(runtime)
        self.reaper: Deadlines[str] = Deadlines(self._now, self._reap)
        self.entries = dict(self._stored.items())
        self._disk = runtime.pool(
            "bytes of stored lobbies", share=limits.DISK_BYTES_PER_ADDRESS, total=limits.DISK_BYTES
        )
        for name, entry in self.entries.items():
            self._disk.add(entry.address, entry.size)
            if entry.occupied:
                grace = limits.IDLE_SECONDS if entry.expires_at is None else REJOIN_SECONDS
                entry.occupied = False
                entry.open_until = max(entry.open_until, self._now() + grace)
                self._stored.put(name, entry)
            self._plan_reaping(name, entry)

    def blobs_in_use(self) -> set[Blob | None]:
        return {blob for entry in self.entries.values() for blob in (entry.table, entry.manifest)}

    def open_table(self, name: str) -> Blob | None:
        """The last snapshot of a lobby that can be joined."""
        entry = self.entries.get(name)
        return entry.table if entry and (entry.occupied or self._now() < entry.open_until) else None

    def may_grow(self, name: str, size: int) -> bool:
        return self._disk.has_room(self.entries[name].address, size)

    def check_room(self, address: str, size: int) -> None:
        """Refuse unless there is room for a new lobby."""
        self._disk.check(address, limits.EMPTY_LOBBY_BYTES + size)

    def create(
        self,
        name: str,
        address: str,
        table: Blob,
        manifest: Blob | None = None,
        expires_at: float | None = None,
    ) -> None:
        """Replaces any closed lobby of that name."""
        if name in self.entries:
            self._close(name)
            self._remove(name)
        entry = self.entries[name] = Entry(
            generation=table.id,
            table=table,
            manifest=manifest,
            expires_at=expires_at,
            open_until=expires_at or self._now() + limits.IDLE_SECONDS,
            address=address,
        )
        self._disk.add(address, entry.size)
        for blob in filter(None, (table, manifest)):
            self.blobs.keep(blob)
        self._stored.put(name, entry)
        self._plan_reaping(name, entry)

    def replace_table(self, name: str, table: Blob) -> None:
        entry = self.entries[name]
        assert entry.table is not None
        self.blobs.discard(entry.table)
        self.blobs.keep(table)
        self._disk.add(entry.address, table.size - entry.table.size)
        entry.table = table
        self._stored.put(name, entry)

    def manifest(self, name: str) -> bytes:
        entry = self.entries.get(name)
        if entry is None or entry.expires_at is None:
            raise Fault("not_found", "No lobby has been provisioned with this name.")
        if entry.manifest is None or self._now() >= entry.expires_at:
            raise expired()
        return self.blobs.read(entry.manifest)

    def occupy(self, name: str) -> None:
        entry = self.entries[name]
        entry.occupied = True
        self._stored.put(name, entry)
        self.reaper.cancel(name)

    def vacate(self, name: str, left_at: float) -> None:
        entry = self.entries[name]
        entry.occupied = False
        entry.open_until = entry.expires_at or left_at + limits.IDLE_SECONDS
        self._stored.put(name, entry)
        self._plan_reaping(name, entry)

    def expire(self, name: str) -> None:
        """Close a lobby now. Its entry stays, so that a client that comes back makes no new one."""
        entry = self.entries[name]
        self._close(name)
        entry.expires_at = entry.open_until = self._now()
        self._stored.put(name, entry)
        self._plan_reaping(name, entry)

    def _plan_reaping(self, name: str, entry: Entry) -> None:
        self.reaper.set(name, entry.open_until + (0 if entry.table else limits.EXPIRED_SECONDS))

    def _reap(self, name: str) -> None:
        entry = self.entries[name]
        remembered = entry.manifest is not None
        self._close(name)
        if remembered:
            entry.open_until = self._now()
            self._stored.put(name, entry)
            self._plan_reaping(name, entry)
        else:
            self._remove(name)

    def _remove(self, name: str) -> None:
        entry = self.entries.pop(name)
        self._disk.remove(entry.address, entry.size)
        self._stored.delete(name)

    def _close(self, name: str) -> None:
        entry = self.entries[name]
        for blob in filter(None, (entry.table, entry.manifest)):
            self.blobs.discard(blob)
            self._disk.remove(entry.address, blob.size)
        entry.table = entry.manifest = None
        self._on_close(name)


def expired() -> Fault:
    return Fault("expired", "This lobby has expired. Provision a new one.")
