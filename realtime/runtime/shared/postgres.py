"""The shared database, in PostgreSQL."""

import math
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from psycopg import errors

from realtime.runtime.refusal import OperatorError
from realtime.runtime.shared import postgres_sql as sql
from realtime.runtime.shared.database import REMEMBERED_COMMITS, Lease, News, Position, Stopped
from realtime.runtime.shared.postgres_link import Connection, Link
from realtime.runtime.store import FORMAT_VERSION, Changes, LogRow, StoredRecord

ROWS_PER_FETCH = 200
COMMITS_PER_TIDYING = 1000
# PostgreSQL is silent until it has sorted all of the records.
SORTING_SECONDS = 300.0


class Postgres:
    """A `SharedDatabase`, which also keeps the operator's notes and takes a backup in."""

    def __init__(self, url: str) -> None:
        self._link = Link(url)
        self._me = {"me": self._link.name}

    def close(self) -> None:
        self._link.close()

    def stop_waiting(self) -> None:
        """From now on no lease is taken, and a fetch or an outage raises `Stopped`."""
        self._link.stop_waiting()

    def create_tables(self) -> None:
        with self._link.connected() as db:
            if db.execute(sql.HAS_SCHEMA).fetchone() != (True,):
                db.execute(sql.SCHEMA)

    def has_data(self) -> bool:
        with self._link.connected() as db:
            return _read_lease(db).position.number > 0

    @contextmanager
    def read(self, since: Position | None) -> Iterator[News]:
        with self._link.connected() as db, db.transaction():
            db.execute(sql.BEGIN_READING)
            lease = _read_lease(db)
            rows: Iterable[Any] = ()
            if since is None or not lease.follows_from(since):
                since, rows = None, _fetch_all(db, sql.ALL_RECORDS, SORTING_SECONDS)
            elif since.number < lease.position.number:
                rows = _fetch_all(db, sql.RECORDS_SINCE, number=since.number)
            records = ((kind, key.decode(), *rest) for kind, key, *rest in rows)
            yield News(lease.position, since is None, records, _fetch_all(db, sql.WHOLE_LOG))

    def take_lease(self, *, ask: bool) -> str | None:
        if self._link.is_stopping:
            return None
        term = secrets.token_hex(16)
        with self._link.connected() as db:
            try:
                if db.execute(sql.TAKE_LEASE, {"term": term, **self._me}).rowcount:
                    return term
                if ask:
                    db.execute(sql.ASK_FOR_LEASE, self._me)
            except errors.LockNotAvailable:
                # The holder was cut off in the middle of a statement.
                db.execute(sql.END_LAPSED_HOLDERS_SESSIONS)
        return None

    def commit(self, position: Position, changes: Changes) -> Lease | None:
        statement, values = _commit_statement(changes)
        with self._link.connected() as db:
            row = db.execute(statement, values | position._asdict()).fetchone()
            if row and position.number % COMMITS_PER_TIDYING == 0:
                db.execute(sql.FORGET_DELETIONS, {"number": position.number - REMEMBERED_COMMITS})
        return _lease(*row) if row else None

    def renew(self, position: Position) -> Lease | None:
        with self._link.connected() as db:
            row = db.execute(sql.RENEW, position._asdict()).fetchone()
        return _lease(*row) if row else None

    def release(self) -> None:
        with self._link.connected() as db:
            db.execute(sql.RELEASE, self._me)

    @contextmanager
    def locked_for_restore(self) -> Iterator[bool]:
        """One transaction, in which nobody can begin to serve. Yields whether there is data."""
        with self._link.connected() as db, db.transaction():
            db.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            if not db.execute(sql.LOCK_IF_LAPSED).rowcount:
                raise OperatorError("A server is using that database. Stop it and its standbys.")
            yield _read_lease(db).position.number > 0

    def replace_all(self, records: Iterable[StoredRecord], log: Iterable[LogRow]) -> None:
        """Call it inside `locked_for_restore`."""
        with self._link.connected() as db:
            db.answer_seconds = math.inf
            db.execute(sql.START_AFRESH)
            with db.cursor().copy(sql.COPY_RECORDS) as copy:
                for kind, key, *rest in records:
                    copy.write_row((kind, key.encode(), *rest, 0))
            with db.cursor().copy(sql.COPY_LOG) as copy:
                for row in log:
                    copy.write_row(row)

    def read_note(self, name: str) -> bytes | None:
        with self._link.connected() as db:
            row = db.execute(sql.READ_NOTE, {"name": name}).fetchone()
        return bytes(row[0]) if row else None

    def write_note(self, name: str, body: bytes) -> None:
        with self._link.connected() as db:
            db.execute(sql.WRITE_NOTE, {"name": name, "body": body})


def _read_lease(db: Connection) -> Lease:
    [(version, *row)] = db.execute(sql.READ_LEASE).fetchall()
    if version > FORMAT_VERSION:
        raise OperatorError("The database was written by a newer Tableside. Upgrade to open it.")
    return _lease(*row)


def _lease(term: str, number: int, last_term: str, last_number: int, is_asked_for: bool) -> Lease:
    return Lease(Position(term, number), Position(last_term, last_number), is_asked_for)


def _fetch_all(
    db: Connection, statement: str, first_seconds: float = 0.0, **values: object
) -> Iterator[Any]:
    """A few rows at a time. The transaction's end closes the cursor, however far it was read."""
    name = f"rows_{secrets.token_hex(4)}"
    db.execute(f"DECLARE {name} NO SCROLL CURSOR FOR {statement}", values, prepare=False)
    fetch = f"FETCH {ROWS_PER_FETCH} FROM {name}"
    usual_seconds = db.answer_seconds
    db.answer_seconds += first_seconds
    while rows := db.execute(fetch, binary=True, prepare=False).fetchall():
        db.answer_seconds = usual_seconds
        if db.is_stopping:
            raise Stopped
        yield from rows
    db.answer_seconds = usual_seconds


def _commit_statement(changes: Changes) -> tuple[str, dict[str, Any]]:
    """It has only the parts that are needed, since each value costs the server time to send."""
    statement = sql.FENCE
    values: dict[str, Any] = {"batch": changes.batch}
    for n, (name, entries) in enumerate(changes.log_rows.items()):
        statement += sql.ADD_TO_LOG.format(n=n)
        values |= {f"log{n}": name, f"entries{n}": entries}
    for n, (name, batch) in enumerate(changes.trims.items()):
        statement += sql.TRIM_LOG.format(n=n)
        values |= {f"trimmed{n}": name, f"until{n}": batch}
    if changes.records:
        statement += sql.PUT_RECORDS
        rows = changes.records.values()
        values |= {
            "kinds": [kind for kind, _ in changes.records],
            "keys": [key.encode() for _, key in changes.records],
            "bodies": [row and row.body for row in rows],
            "expiries": [_float(row.expires) if row else None for row in rows],
            "owners": [row and row.owner for row in rows],
        }
    return statement + sql.COMMIT_RESULT, values


def _float(number: float | None) -> float | None:
    """psycopg refuses an array that mixes whole numbers with others."""
    return None if number is None else float(number)
