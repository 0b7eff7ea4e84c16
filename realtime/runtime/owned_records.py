"""Fair shares of the disk: how much each address has stored, and whose records make way."""

import sqlite3

# What a record takes in the file beyond its body, with its key and its place in the indexes.
_SIZE = "length({0}.body) + 2 * length({0}.key) + 100"
_COUNT_NEW = f"""
INSERT INTO owners SELECT new.owner, {_SIZE.format("new")} WHERE new.owner IS NOT NULL
ON CONFLICT (owner) DO UPDATE SET bytes = bytes + excluded.bytes;
"""
_UNCOUNT_OLD = f"""
UPDATE owners SET bytes = bytes - ({_SIZE.format("old")}) WHERE owner = old.owner;
DELETE FROM owners WHERE owner = old.owner AND bytes <= 0;
"""
_SCHEMA = f"""
BEGIN;
ALTER TABLE records ADD COLUMN owner TEXT;
CREATE INDEX records_by_owner ON records (owner) WHERE owner IS NOT NULL;
CREATE TABLE owners (owner TEXT PRIMARY KEY, bytes INTEGER NOT NULL) WITHOUT ROWID;
CREATE TRIGGER owned_insert AFTER INSERT ON records WHEN new.owner IS NOT NULL
BEGIN {_COUNT_NEW} END;
CREATE TRIGGER owned_delete AFTER DELETE ON records WHEN old.owner IS NOT NULL
BEGIN {_UNCOUNT_OLD} END;
CREATE TRIGGER owned_update AFTER UPDATE ON records
WHEN old.owner IS NOT NULL OR new.owner IS NOT NULL
BEGIN {_UNCOUNT_OLD} {_COUNT_NEW} END;
COMMIT;
"""


def add_owners(db: sqlite3.Connection) -> None:
    """The records of format 1 get no owner, so none of them ever makes way."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'owners'").fetchall():
        db.executescript(_SCHEMA)


def owned_bytes(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT total(bytes) FROM owners").fetchall()[0][0])


def oldest_of_largest_owner(db: sqlite3.Connection, size: int, most: int) -> list[tuple[str, str]]:
    """The kinds and keys of at most so many records, and no more than it takes to free `size`."""
    sql = f"""
    SELECT kind, key, {_SIZE.format("records")} FROM records
    WHERE owner = (SELECT owner FROM owners ORDER BY bytes DESC LIMIT 1) ORDER BY rowid LIMIT ?
    """
    found = []
    for kind, key, freed in db.execute(sql, (most,)).fetchall():
        if size > 0:
            found.append((kind, key))
        size -= freed
    return found
