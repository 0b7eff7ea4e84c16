"""A connection to PostgreSQL that mends itself, never waits for ever, and quotes no secret."""

import re
import secrets
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from realtime.runtime.refusal import OperatorError
from realtime.runtime.shared import postgres_sql as sql
from realtime.runtime.shared.database import Stopped, Unreachable

CONNECT_SECONDS = 3
# Well inside a lease, so that a connection that has gone silent is replaced in time.
ANSWER_SECONDS = 4.0
LONGEST_ANSWER_SECONDS = 32.0

# libpq would read part of such a password as the host, and then quote it.
_AMBIGUOUS_URL = re.compile(r"\w+://[^@]*[/?#@].*@", re.DOTALL)
_PASSING_TROUBLE = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    errors.ReadOnlySqlTransaction,
    errors.IdleInTransactionSessionTimeout,
    errors.TransactionTimeout,
)


class Connection(psycopg.Connection[tuple[Any, ...]]):
    """Only silence counts against `answer_seconds`, so a long answer may take its time."""

    answer_seconds = ANSWER_SECONDS
    is_stopping = False

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        """psycopg waits here for every answer, and has no setting for how long."""
        try:
            return super().wait(self._until_silent(gen), interval, timeout)
        except errors._WaitTimeout:
            self.close()
            raise

    def _until_silent(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """`steps` is told at every interval whether the socket is ready."""
        is_ready, heard_at = None, time.monotonic()
        while True:
            try:
                wanted = steps.send(is_ready)
            except StopIteration as end:
                return end.value
            if is_ready := (yield wanted):
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > (
                ANSWER_SECONDS if self.is_stopping else self.answer_seconds
            ):
                raise errors._WaitTimeout


class Link:
    """For one thread at a time, though any may call `stop_waiting`."""

    def __init__(self, url: str) -> None:
        # PostgreSQL lists sessions by this name, and so can tell whether we are still there.
        self.name = f"tableside {secrets.token_hex(8)}"
        defaults = {"connect_timeout": CONNECT_SECONDS, "target_session_attrs": "read-write"}
        self._settings: dict[str, Any] = defaults | _settings_in(url)
        # Left to a database whose encoding is SQL_ASCII, text would come back as bytes.
        self._settings |= {"application_name": self.name, "client_encoding": "UTF8"}
        self.is_stopping = False
        self._connection: Connection | None = None
        self._answer_seconds = ANSWER_SECONDS

    @contextmanager
    def connected(self) -> Iterator[Connection]:
        try:
            connection = self._connection or self._connect()
            connection.answer_seconds = self._answer_seconds
            connection.is_stopping = self.is_stopping
            yield connection
            self._answer_seconds = ANSWER_SECONDS
        except psycopg.Error as error:
            self.close()
            if self.is_stopping and isinstance(error, _PASSING_TROUBLE):
                raise Stopped from None
            if isinstance(error, errors._WaitTimeout):
                # It may be slow and not gone, and then the same limit would fail for ever.
                self._answer_seconds = min(2 * self._answer_seconds, LONGEST_ANSWER_SECONDS)
                raise Unreachable("it does not answer.") from None
            # Not the detail, which can quote a row.
            cause = " ".join((error.diag.message_primary or str(error)).split())
            if isinstance(error, _PASSING_TROUBLE):
                raise Unreachable(cause) from None
            if isinstance(error, errors.UndefinedTable):
                raise OperatorError("There is no Tableside data in that database.") from None
            raise OperatorError(f"The database refused: {cause}.") from None

    def stop_waiting(self) -> None:
        self.is_stopping = True
        if (connection := self._connection) is not None:
            connection.is_stopping = True

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _connect(self) -> Connection:
        connection = self._connection = Connection.connect(autocommit=True, **self._settings)
        connection.execute(sql.SESSION)
        connection.execute(sql.END_MY_OLD_SESSIONS, {"me": self.name})
        return connection


def _settings_in(url: str) -> dict[str, Any]:
    """libpq's own complaints quote what it was given."""
    if _AMBIGUOUS_URL.match(url):
        raise OperatorError(
            "DATABASE_URL can be read in two ways. In its user and password, "
            "write @ as %40, / as %2F, ? as %3F and # as %23."
        )
    try:
        return conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise OperatorError(
            "DATABASE_URL is not an address such as postgresql://user:password@host/database."
        ) from None
