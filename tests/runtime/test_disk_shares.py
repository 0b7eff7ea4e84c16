import sqlite3
from contextlib import closing
from random import Random

from realtime.runtime.owned_records import owned_bytes
from realtime.runtime.store import Changes, Row, Store

FORMAT_1 = """
PRAGMA journal_mode = WAL;
CREATE TABLE records (
    kind TEXT NOT NULL, key TEXT NOT NULL, expires REAL, body BLOB NOT NULL,
    PRIMARY KEY (kind, key)
);
CREATE TABLE log (batch INTEGER NOT NULL, name TEXT NOT NULL, entries BLOB NOT NULL);
PRAGMA user_version = 1;
"""


def put(store, keys, owner, size=1000, expires=None):
    store.write(Changes(0, {("hand", key): Row(b"x" * size, expires, owner) for key in keys}))


def kept(store, prefix):
    return {key for key, _ in store.items("hand") if key.startswith(prefix)}


def test_the_largest_owners_oldest_records_make_way():
    store = Store(None)
    store.owned_bytes_limit = 200_000
    put(store, [f"unowned{n}" for n in range(300)], None)
    put(store, [f"friends{n}" for n in range(50)], "friends")
    for n in range(1000):
        put(store, [f"flood{n}"], "flood")
    assert (len(kept(store, "unowned")), len(kept(store, "friends"))) == (300, 50)
    flood = kept(store, "flood")
    assert 100 < len(flood) < 150
    assert flood == {f"flood{n}" for n in range(1000 - len(flood), 1000)}


def test_the_count_of_owned_bytes_returns_to_nothing():
    store, rng = Store(None), Random(1)
    for _ in range(300):
        put(store, [rng.choice("abcdefg")], rng.choice(["x", "y", None]), rng.randrange(50), 5)
    assert owned_bytes(store._writer) > 0
    store.write(Changes(0, sweep_until=6))
    assert store._writer.execute("SELECT * FROM owners").fetchall() == []


def test_a_file_of_format_1_opens_whole_and_gives_freed_room_back(tmp_path):
    path = tmp_path / "tableside.db"
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(FORMAT_1)
        rows = [(f"old{n}", b"x" * 10_000) for n in range(1000)]
        db.executemany("INSERT INTO records VALUES ('hand', ?, 5, ?)", rows)
    with closing(Store(path)) as store:
        store.owned_bytes_limit = 1
        put(store, map(str, range(100)), "flood")
        assert len(kept(store, "old")) == 1000
        assert path.stat().st_size > 10_000_000
        while store.next_expiry():
            store.write(Changes(0, sweep_until=6))
        assert path.stat().st_size < 1_200_000


async def test_a_long_log_is_trimmed_over_several_commits(server):
    journal, commits = server.core.runtime.journal, []
    for _ in range(10):
        journal.append("long", b"x" * 600_000)
        await journal.committed()
    journal.trim("long", journal.batch_number - 2)
    while len(rows := server.store.log_rows("long")) > 1:
        commits.append(len(rows))
        await journal.committed()
    assert len(commits) >= 3
