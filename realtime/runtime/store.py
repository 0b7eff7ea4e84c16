"""The SQLite file: records by kind and key, and a log of the changes made since their snapshots."""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from realtime.runtime.owned_records import add_owners, oldest_of_largest_owner, owned_bytes
from realtime.runtime.refusal import OperatorError

FORMAT_VERSION = 2
# A sweep shares its transaction with people's moves, so it takes a little at a time.
SWEEP_ROWS = 200
TRIM_BYTES = 1024 * 1024
# Adding up the owned records visits every owner, so it is done once in so many of them.
OWNED_ROWS_PER_CHECK = 50
SLACK_BYTES = 1024 * 1024
_AUTO_VACUUM_FULL = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE records (
    kind TEXT NOT NULL, key TEXT NOT NULL, expires REAL, body BLOB NOT NULL,
    PRIMARY KEY (kind, key)
);
CREATE INDEX records_by_expiry ON records (expires) WHERE expires IS NOT NULL;
CREATE TABLE log (batch INTEGER NOT NULL, name TEXT NOT NULL, entries BLOB NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_UPSERT = """
INSERT INTO records (kind, key, body, expires, owner) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (kind, key) DO UPDATE
SET body = excluded.body, expires = excluded.expires, owner = excluded.owner
"""
ADD_TO_LOG = "INSERT INTO log VALUES (?, ?, ?)"
_DELETE = "DELETE FROM records WHERE kind = ? AND key = ?"
_SIZE_IN_USE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
# "0" is the character after "/".
_FILED_UNDER = """
SELECT kind, key FROM records WHERE kind = ?1 AND key > ?2 || '/' AND key < ?2 || '0' LIMIT ?3
"""

# Kind, key, body, expiry and owner.
StoredRecord = tuple[str, str, bytes | None, float | None, str | None]
# Batch, the log's name, and entries.
LogRow = tuple[int, str, bytes]
Deleted = dict[tuple[str, str], None]


class Row(NamedTuple):
    body: bytes
    expires: float | None
    owner: str | None = None


@dataclass(slots=True)
class Changes:
    """One transaction. A record of None is a deletion."""

    batch: int
    records: dict[tuple[str, str], Row | None] = field(default_factory=dict)
    log_rows: dict[str, bytes] = field(default_factory=dict)
    trims: dict[str, int] = field(default_factory=dict)
    sweep_until: float | None = None

    def __bool__(self) -> bool:
        return bool(self.records or self.log_rows or self.trims or self.sweep_until)


class Store:
    """`write` may run in a worker thread while the loop reads: each has its own connection.

    With no path the data lives in memory, for the simulator, whose worker is the loop itself.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.owned_bytes_limit: float = math.inf
        self._owned_unchecked = 0
        try:
            self._writer = _connect(path)
            # Before anything else is written: each commit then gives its freed pages back.
            self._writer.execute("PRAGMA auto_vacuum = FULL")
            self._writer.execute("PRAGMA journal_mode = WAL")
            self._writer.execute("PRAGMA synchronous = FULL")
            # On macOS, a plain fsync leaves the data in the drive's cache.
            self._writer.execute("PRAGMA fullfsync = ON")
            self._writer.execute("PRAGMA journal_size_limit = 8388608")
            # What a player has deleted must not linger in a page's free space.
            self._writer.execute("PRAGMA secure_delete = FAST")
            version = self._writer.execute("PRAGMA user_version").fetchone()[0]
            if version == 0:
                self._writer.executescript(_SCHEMA)
            elif version > FORMAT_VERSION:
                raise OperatorError(f"{path} was written by a newer Tableside. Upgrade to open it.")
            elif version < FORMAT_VERSION:
                # Each kind of record is upgraded as it is read. This keeps older releases out.
                self._writer.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            add_owners(self._writer)
            if self._writer.execute("PRAGMA auto_vacuum").fetchone()[0] != _AUTO_VACUUM_FULL:
                # A file of format 1 must be rewritten once. Without the room, it works as it is.
                with suppress(sqlite3.OperationalError):
                    self._writer.execute("VACUUM")
            self._reader = _connect(path) if path else self._writer
            # Open its files now, while there are descriptors to be had.
            self.next_expiry()
        except sqlite3.Error as error:
            raise self.failure(error) from error

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

    def write(self, changes: Changes) -> None:
        """Make all of `changes` durable, or none. A trim that is not finished stays in it."""
        with self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            self._apply(changes)
        self._give_room_back(changes)

    def _apply(self, changes: Changes) -> Changes:
        """Returns what that came to: every record that was written or went, and no sweep."""
        done = Changes(changes.batch, log_rows=changes.log_rows)
        # Before the writes, which may renew a record that was about to expire.
        if changes.sweep_until is not None:
            done.records |= self._sweep(changes.sweep_until)
        for name, batch in list(changes.trims.items()):
            budget = TRIM_BYTES + len(changes.log_rows.get(name, b""))
            done.trims[name] = self._trim(name, batch, budget)
            if done.trims[name] == batch:
                del changes.trims[name]
        for name, entries in changes.log_rows.items():
            self._writer.execute(ADD_TO_LOG, (changes.batch, name, entries))
        for key, row in changes.records.items():
            self._put(*key, *(row or (None, None, None)))
            self._owned_unchecked += row is not None and row.owner is not None
        done.records |= changes.records
        if self._owned_unchecked >= OWNED_ROWS_PER_CHECK:
            done.records |= self._make_room()
        return done

    def _put(
        self, kind: str, key: str, body: bytes | None, expires: float | None, owner: str | None
    ) -> None:
        if body is None:
            self._writer.execute(_DELETE, (kind, key))
        else:
            self._writer.execute(_UPSERT, (kind, key, body, expires, owner))

    def _trim(self, name: str, batch: int, budget: int) -> int:
        """Delete a log's rows up to a batch, or `budget` bytes of them. Returns how far it got."""
        sql = "SELECT batch, length(entries) FROM log WHERE name = ? AND batch <= ? ORDER BY rowid"
        until = batch
        with closing(self._writer.execute(sql, (name, batch))) as rows:
            for number, size in rows:
                if (budget := budget - size) <= 0:
                    until = number
                    break
        self._writer.execute("DELETE FROM log WHERE name = ? AND batch <= ?", (name, until))
        return until

    def _make_room(self) -> Deleted:
        # More rows than came, so that it catches up even where the new ones are the larger.
        most, self._owned_unchecked = SWEEP_ROWS + 2 * self._owned_unchecked, 0
        if (excess := owned_bytes(self._writer) - self.owned_bytes_limit) <= 0:
            return {}
        return self._delete(oldest_of_largest_owner(self._writer, int(excess), most), most)

    def _give_room_back(self, changes: Changes) -> None:
        """Only a checkpoint shortens the file, and a quiet server might never make one."""
        has_deleted = changes.sweep_until is not None or None in changes.records.values()
        if has_deleted and self.path is not None:
            [(size,)] = self._writer.execute(_SIZE_IN_USE).fetchall()
            if self.path.stat().st_size > size + SLACK_BYTES:
                self._writer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def _sweep(self, now: float) -> Deleted:
        expired = "SELECT kind, key FROM records WHERE expires <= ? LIMIT ?"
        return self._delete(self._writer.execute(expired, (now, SWEEP_ROWS)).fetchall(), SWEEP_ROWS)

    def _delete(self, records: list[tuple[str, str]], budget: int) -> Deleted:
        """Each goes once all that is filed under it has gone, of which `budget` rows may now."""
        deleted: Deleted = {}
        for record in records:
            keys = self._writer.execute(_FILED_UNDER, (*record, budget)).fetchall()
            if (budget := budget - len(keys)) > 0:
                keys.append(record)
            self._writer.executemany(_DELETE, keys)
            deleted |= dict.fromkeys(keys)
            if budget <= 0:
                break
        return deleted

    def get(self, kind: str, key: str) -> bytes | None:
        sql = "SELECT body FROM records WHERE kind = ? AND key = ?"
        rows = list(self._read(sql, kind, key))
        return rows[0][0] if rows else None

    def items(self, kind: str) -> Iterator[tuple[str, bytes]]:
        return self._read("SELECT key, body FROM records WHERE kind = ?", kind)

    def log_rows(self, name: str) -> list[bytes]:
        sql = "SELECT entries FROM log WHERE name = ? ORDER BY rowid"
        return [entries for (entries,) in self._read(sql, name)]

    def all_records(self) -> Iterator[StoredRecord]:
        """Oldest first, which is the order in which owned records make way."""
        return self._read("SELECT kind, key, body, expires, owner FROM records ORDER BY rowid")

    def whole_log(self) -> Iterator[LogRow]:
        return self._read("SELECT batch, name, entries FROM log ORDER BY rowid")

    def last_batch(self) -> int:
        [(batch,)] = self._read("SELECT max(batch) FROM log")
        return int(batch or 0)

    def next_expiry(self) -> float | None:
        sql = "SELECT min(expires) FROM records WHERE expires IS NOT NULL"
        [(soonest,)] = self._read(sql)
        return None if soonest is None else float(soonest)

    def counts(self) -> dict[str, int]:
        """How many records there are of each kind, and how many rows in the log."""
        sql = "SELECT kind, count(*) FROM records GROUP BY kind"
        return dict(self._read(f"{sql} UNION SELECT 'log', count(*) FROM log"))

    def failure(self, error: Exception) -> OperatorError:
        """What to tell the operator of data that cannot be read or decoded."""
        # SQLite's name for trouble with the file's surroundings: a lock, the disk, permissions.
        if isinstance(error, sqlite3.OperationalError):
            return OperatorError(f"Cannot use {self.path}: {error}.")
        cause = error if isinstance(error, sqlite3.Error) else "a record cannot be read"
        return OperatorError(
            f"{self.path} is damaged ({cause}). Put a backup in its place with tableside restore."
        )

    def _read(self, sql: str, *values: object) -> Iterator[Any]:
        try:
            # Not the cursor itself, which `yield from` would close, perhaps after the store.
            yield from iter(self._reader.execute(sql, values).fetchone, None)
        except sqlite3.Error as error:
            raise self.failure(error) from error


def _connect(path: Path | None) -> sqlite3.Connection:
    return sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)
