"""Lobbies on disk, and how long each lasts. Only a small entry for each is kept in memory."""

from collections.abc import Callable

import msgspec

from realtime.runtime.clock import MINUTE
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.records import Records
from realtime.tabletop import limits
from realtime.tabletop.errors import Fault
from realtime.tabletop.table import Snapshot

# After a restart, the time that players have to return to a table that is past its expiry.
REJOIN_SECONDS = 2 * MINUTE


class Entry(msgspec.Struct, kw_only=True):
    # Tells this lobby's changes from those of an earlier one with the same name.
    generation: int
    # None for a lobby that a socket made.
    expires_at: float | None
    # When it closes, unless somebody is connected.
    open_until: float
    occupied: bool = False
    # Its table and manifest are gone, and the entry stays only to say so.
    closed: bool = False
    table_bytes: int = 0
    manifest_bytes: int = 0


class Archive:
    """`on_close(name)` is called when a lobby's table is deleted."""

    def __init__(self, runtime: Runtime, on_close: Callable[[str], object]) -> None:
        self._runtime = runtime
        self._now = runtime.clock.now
        self._on_close = on_close
        self._stored_entries = Records(runtime.journal, "lobby", Entry)
        self._snapshots = Records(runtime.journal, "lobby-table", Snapshot)
        self._manifests = Records(runtime.journal, "lobby-manifest", bytes)
        self.reaper: Deadlines[str] = Deadlines(self._now, self._reap)
        self.entries = dict(self._stored_entries.items())
        self.bytes = sum(e.table_bytes + e.manifest_bytes for e in self.entries.values())
        for name, entry in self.entries.items():
            if entry.occupied:
                grace = limits.IDLE_SECONDS if entry.expires_at is None else REJOIN_SECONDS
                entry.occupied = False
                entry.open_until = max(entry.open_until, self._now() + grace)
                self._stored_entries.put(name, entry)
            self._plan_reaping(name, entry)

    def open_entry(self, name: str) -> Entry | None:
        """The entry of a lobby that can be joined."""
        entry = self.entries.get(name)
        if entry and not entry.closed and (entry.occupied or self._now() < entry.open_until):
            return entry
        return None

    def check_room(self, size: int) -> None:
        if len(self.entries) >= limits.LOBBIES_ON_DISK or self.bytes + size > limits.DISK_BYTES:
            raise Fault("server_full", "The server holds all the lobbies it can. Try again later.")

    def create(
        self, name: str, state: bytes, manifest: bytes = b"", expires_at: float | None = None
    ) -> None:
        """Replaces any closed lobby of that name."""
        if name in self.entries:
            self._close(name)
        entry = self.entries[name] = Entry(
            generation=self._runtime.rng.getrandbits(63),
            expires_at=expires_at,
            open_until=expires_at or self._now() + limits.IDLE_SECONDS,
            manifest_bytes=len(manifest),
        )
        if manifest:
            self._manifests.put(name, manifest)
            self.bytes += len(manifest)
        self.save(name, Snapshot(state))
        self._plan_reaping(name, entry)

    def save(self, name: str, snapshot: Snapshot) -> None:
        entry = self.entries[name]
        size = len(snapshot.state) + sum(len(keys) for _, keys in snapshot.removals)
        self.bytes += size - entry.table_bytes
        entry.table_bytes = size
        self._snapshots.put(name, snapshot)
        self._stored_entries.put(name, entry)

    def snapshot(self, name: str) -> Snapshot:
        snapshot = self._snapshots.get(name)
        assert snapshot is not None
        return snapshot

    def manifest(self, name: str) -> bytes:
        entry = self.entries.get(name)
        if entry is None or entry.expires_at is None:
            raise Fault("not_found", "No lobby has been provisioned with this name.")
        if entry.closed or self._now() >= entry.expires_at:
            raise expired()
        manifest = self._manifests.get(name)
        assert manifest is not None
        return manifest

    def occupy(self, name: str) -> None:
        entry = self.entries[name]
        entry.occupied = True
        self._stored_entries.put(name, entry)
        self.reaper.cancel(name)

    def vacate(self, name: str, left_at: float) -> None:
        entry = self.entries[name]
        entry.occupied = False
        entry.open_until = max(entry.expires_at or left_at + limits.IDLE_SECONDS, left_at)
        self._stored_entries.put(name, entry)
        self._plan_reaping(name, entry)

    def _plan_reaping(self, name: str, entry: Entry) -> None:
        self.reaper.set(name, entry.open_until + (limits.EXPIRED_SECONDS if entry.closed else 0))

    def _reap(self, name: str) -> None:
        entry = self.entries[name]
        remembered = entry.expires_at is not None and not entry.closed
        self._close(name)
        if remembered:
            entry.open_until = self._now()
            self._stored_entries.put(name, entry)
            self._plan_reaping(name, entry)
        else:
            del self.entries[name]
            self._stored_entries.delete(name)

    def _close(self, name: str) -> None:
        entry = self.entries[name]
        self.bytes -= entry.table_bytes + entry.manifest_bytes
        entry.closed, entry.table_bytes, entry.manifest_bytes = True, 0, 0
        self._snapshots.delete(name)
        self._manifests.delete(name)
        self._on_close(name)


def expired() -> Fault:
    return Fault("expired", "This lobby has expired. Provision a new one.")
