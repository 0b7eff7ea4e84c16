"""The local copy and the fence, against a real PostgreSQL."""

import threading
import time
from contextlib import ExitStack, closing, contextmanager
from random import Random

import psycopg
import pytest

from realtime.runtime.refusal import OperatorError
from realtime.runtime.shared import postgres_sql
from realtime.runtime.shared.database import Deposed, Stopped, Unreachable
from realtime.runtime.shared.local_copy import LocalCopy
from realtime.runtime.shared.postgres import Postgres
from realtime.runtime.store import Changes, Row, Store
from sim.postgres import PostgresProcess, free_port


@pytest.fixture
def new_copy(database_url):
    with ExitStack() as cleanup:

        def make(url=database_url, *, serving=False):
            database = cleanup.enter_context(closing(Postgres(url)))
            database.create_tables()
            copy = cleanup.enter_context(closing(LocalCopy(None, database)))
            assert copy.try_to_serve(False) if serving else copy.catch_up(with_log=True)
            return copy

        yield make


@pytest.fixture
def age_lease(database_url):
    def age(seconds):
        with psycopg.connect(database_url, autocommit=True) as db:
            db.execute(
                "UPDATE tableside_lease SET renewed = now() - %s * interval '1 s'", [seconds]
            )

    return age


def one(batch, key, body=b"1"):
    return Changes(batch, {("kind", key): Row(body, None)}, {"moves": body})


def contents(store):
    return sorted(store.all_records()), sorted(store.whole_log(), key=lambda row: row[1])


def random_changes(seed, batch):
    rng, changes = Random(f"{seed} {batch}"), Changes(batch)
    keys = ["a", "a/1", "a/2", "b", "b/1", "nul\0", "é🂡", "'; --", rng.randbytes(3000).hex()]
    for _ in range(rng.choice([0, 0, 3, 20])):
        expires = rng.choice([None, batch + rng.randrange(9), batch + 0.5])
        row = Row(rng.randbytes(rng.choice([0, 5, 900])), expires, rng.choice([None, "x", "y"]))
        changes.records[rng.choice("kl"), rng.choice(keys)] = rng.choice([row, row, row, None])
    for name in rng.sample(["moves", "lobbies"], rng.randrange(3)):
        changes.log_rows[name] = rng.randbytes(20)
    if rng.random() < 0.2:
        changes.trims[rng.choice(["moves", "lobbies"])] = batch - rng.randrange(6)
    if rng.random() < 0.2:
        changes.sweep_until = batch
    return changes


@pytest.mark.parametrize("seed", range(2))
def test_postgres_and_every_copy_hold_what_sqlite_would(new_copy, seed):
    plain, serving, follower = Store(None), new_copy(serving=True), new_copy()
    plain.owned_bytes_limit = serving.owned_bytes_limit = 20_000
    for batch in range(1, 151):
        plain.write(random_changes(seed, batch))
        serving.write(random_changes(seed, batch))
        if batch % 7 == 0:
            follower.catch_up(with_log=True)
            assert contents(follower) == contents(plain)
    serving.write(Changes(151))
    assert contents(new_copy()) == contents(serving) == contents(plain) != ([], [])


def test_a_process_that_wakes_up_late_can_neither_write_nor_renew(new_copy, age_lease):
    old, new = new_copy(serving=True), new_copy()
    old.write(one(1, "seen"))
    age_lease(5)
    assert not new.try_to_serve(False)
    age_lease(11)
    assert new.try_to_serve(False)
    # The same number as its successor's next commit, so only the term can tell them apart.
    for changes in (Changes(2), one(2, "late")):
        with pytest.raises(Deposed):
            old.write(changes)
    new.write(one(2, "new"))
    with pytest.raises(Deposed):
        old.write(one(2, "late"))
    assert not old.try_to_serve(False)
    assert dict(old.items("kind")) == dict(new_copy().items("kind")) == {"seen": b"1", "new": b"1"}


@pytest.mark.parametrize("fault", ["lose request", "lose answer", "swallow answer"])
def test_a_commit_of_unknown_fate_is_written_once(new_copy, link, fault):
    copy = new_copy(link.url, serving=True)
    changes, link.fault = one(1, "a"), fault
    if fault == "swallow answer":
        copy._database._link._answer_seconds = 0.3
    with pytest.raises(Unreachable):
        copy.write(changes)
    copy._database._link._answer_seconds = 60
    copy.write(changes)
    copy.write(one(2, "b", b"2"))
    assert new_copy().log_rows("moves") == copy.log_rows("moves") == [b"1", b"2"]


def test_a_lease_that_is_handed_over_goes_to_the_process_that_asked(new_copy):
    old, bystander, new = new_copy(serving=True), new_copy(), new_copy()
    assert not new.try_to_serve(True)
    old.write(Changes(1))
    assert old.is_asked_to_hand_over
    old.release()
    assert [each.try_to_serve(False) for each in (old, bystander, new)] == [False, False, True]
    new.write(Changes(1))
    assert not new.is_asked_to_hand_over


def test_a_holder_that_is_cut_off_with_the_lock_is_pushed_aside(new_copy, age_lease):
    old, new = new_copy(serving=True), new_copy()
    age_lease(11)
    old._database._link._connection.execute("BEGIN; SELECT FROM tableside_lease FOR UPDATE")
    assert any(new.try_to_serve(False) for _ in range(3))


def test_a_standby_far_behind_learns_of_deletions_that_have_been_forgotten(new_copy, monkeypatch):
    for module in ("database", "postgres"):
        monkeypatch.setattr(f"realtime.runtime.shared.{module}.REMEMBERED_COMMITS", 5)
    monkeypatch.setattr("realtime.runtime.shared.postgres.COMMITS_PER_TIDYING", 2)
    serving = new_copy(serving=True)
    serving.write(one(1, "gone"))
    behind = new_copy()
    serving.write(Changes(2, {("kind", "gone"): None}))
    for batch in range(3, 12):
        serving.write(one(batch, "kept"))
    db = serving._database._link._connection
    assert db.execute("SELECT key FROM tableside_records").fetchall() == [(b"kept",)]
    behind.catch_up(with_log=False)
    assert dict(behind.items("kind")) == {"kept": b"1"}


def test_commits_that_a_promoted_replica_never_had_are_dropped_everywhere(new_copy):
    port = free_port()
    with PostgresProcess() as primary:
        url = f"{primary.url().removesuffix('/postgres')},127.0.0.1:{port}/postgres"
        serving = new_copy(url, serving=True)
        serving.write(one(1, "kept"))
        with PostgresProcess(primary, port) as replica:
            replica.stop()
            serving.write(one(2, "lost"))
            standby = new_copy(url)
            primary.stop(crash=True)
            replica.start()
            replica.promote()
            for each in (serving, standby):
                with pytest.raises(Unreachable):
                    each._database.has_data()
            with pytest.raises(Deposed):
                serving.write(one(3, "after"))
            assert serving.try_to_serve(False)
            for batch in (2, 3):
                serving.write(one(batch, "anew"))
            standby.catch_up(with_log=False)
            assert dict(standby.items("kind")).keys() == {"kept", "anew"}


def test_a_standby_older_than_the_data_gives_up(new_copy, database_url):
    standby = new_copy()
    with psycopg.connect(database_url) as db:
        db.execute("UPDATE tableside_lease SET format = format + 1")
    with pytest.raises(OperatorError, match="newer Tableside"):
        standby.try_to_serve(True)
    assert standby._database.take_lease(ask=True) is None


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_the_encoding_of_the_database_does_not_matter(new_copy, postgres, encoding):
    name = f"in_{encoding.lower()}"
    postgres.sql(f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
    new_copy(postgres.url(name), serving=True).write(one(1, "é🂡"))
    copy = new_copy(postgres.url(name))
    assert (dict(copy.items("kind")), copy.log_rows("moves")) == ({"é🂡": b"1"}, [b"1"])


def test_a_standby_that_froze_in_the_middle_of_a_fetch_tries_again(new_copy, database_url):
    new_copy(serving=True).write(one(1, "a"))
    standby = new_copy()
    with (
        psycopg.connect(database_url, autocommit=True) as db,
        pytest.raises(Unreachable),
        standby._database.read(None) as news,
    ):
        session = standby._database._link._connection
        session.execute("SET idle_in_transaction_session_timeout = 1")
        is_there = f"SELECT FROM pg_stat_activity WHERE pid = {session.info.backend_pid}"
        while db.execute(is_there).rowcount:
            time.sleep(0.01)
        list(news.records)
    assert standby.catch_up(with_log=True)


def test_the_first_fetch_waits_for_a_long_sort_until_it_is_told_to_stop(new_copy, monkeypatch):
    serving, sorting = new_copy(serving=True), postgres_sql.ALL_RECORDS + ", pg_sleep({})::text"
    serving.write(one(1, "a"))
    database = new_copy()._database
    monkeypatch.setattr(postgres_sql, "ALL_RECORDS", sorting.format(0.8))
    with database.read(None) as news:
        database._link._connection.answer_seconds = 0.5
        assert len(list(news.records)) == 1

    monkeypatch.setattr(postgres_sql, "ALL_RECORDS", sorting.format(600))
    with pytest.raises(Stopped), database.read(None) as news:
        monkeypatch.setattr("realtime.runtime.shared.postgres_link.ANSWER_SECONDS", 0.2)
        threading.Timer(0.1, database.stop_waiting).start()
        list(news.records)


def test_a_process_that_is_told_to_stop_neither_fetches_on_nor_asks_for_the_lease(new_copy):
    serving, late = new_copy(serving=True), new_copy()
    late._database.stop_waiting()
    assert not late.try_to_serve(True)
    serving.write(one(1, "a"))
    assert not serving.is_asked_to_hand_over
    with pytest.raises(Stopped):
        late.catch_up(with_log=False)


def test_a_fetch_that_fails_at_its_very_end_changes_nothing(new_copy, link, monkeypatch):
    """Or the copy would keep commits that a promoted replica lacks, without knowing of them."""
    serving, standby = new_copy(serving=True), new_copy(link.url)
    serving.write(one(1, "a"))
    read = standby._database.read

    @contextmanager
    def read_then_fail(since):
        with read(since) as news:
            yield news
            link.fault = "lose request"

    monkeypatch.setattr(standby._database, "read", read_then_fail)
    with pytest.raises(Unreachable):
        standby.catch_up(with_log=False)
    assert not list(standby.all_records())


def test_what_was_played_during_a_long_fetch_is_fetched_before_asking(new_copy, monkeypatch):
    serving, new = new_copy(serving=True), new_copy()
    new._position, read, moves = None, new._database.read, [one(1, "meanwhile")]

    @contextmanager
    def read_while_play_goes_on(since):
        with read(since) as news:
            if moves:
                serving.write(moves.pop())
            yield news

    monkeypatch.setattr(new._database, "read", read_while_play_goes_on)
    assert not new.try_to_serve(True)
    assert new.get("kind", "meanwhile")
