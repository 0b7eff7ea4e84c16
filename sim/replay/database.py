"""A shared database in memory, with PostgreSQL's lease and fence, over links that can fail."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import trio

from realtime.runtime.shared.database import (
    LEASE_SECONDS,
    RECONNECT_SECONDS,
    Lease,
    News,
    Position,
    Unreachable,
)
from realtime.runtime.store import Changes, LogRow, Row


class Database:
    def __init__(self) -> None:
        self.lease = Lease(Position("", 0), Position("", 0), is_asked_for=False)
        self.holder: Session | None = None
        self.renewed_at = -math.inf
        # With the number of the commit that last changed each.
        self.records: dict[tuple[str, str], tuple[Row | None, int]] = {}
        self.log: list[LogRow] = []

    def has_lapsed(self) -> bool:
        if self.holder is None:
            return True
        allowed = LEASE_SECONDS if self.holder.is_open else RECONNECT_SECONDS
        return trio.current_time() > self.renewed_at + allowed

    def is_at(self, position: Position) -> bool:
        """The fence."""
        return self.lease.position == position

    def move_to(self, position: Position) -> Lease:
        self.lease = self.lease._replace(position=position)
        self.renewed_at = trio.current_time()
        return self.lease


class Session:
    """One process's link to it. `loses(what)` says whether that gets lost this time."""

    def __init__(self, database: Database, loses: Callable[[str], bool]) -> None:
        self._database = database
        self._loses = loses
        self.is_open = True
        self.is_cut_until = -math.inf

    @contextmanager
    def read(self, since: Position | None) -> Iterator[News]:
        self._reach()
        database = self._database
        known = since.number if since and database.lease.follows_from(since) else None
        records = (
            (kind, key, *row) if row else (kind, key, None, None, None)
            for (kind, key), (row, number) in database.records.items()
            if known is None or number > known
        )
        yield News(database.lease.position, known is None, records, database.log)

    def take_lease(self, *, ask: bool) -> str | None:
        self._reach()
        database = self._database
        if database.holder is not self and not database.has_lapsed():
            database.lease = database.lease._replace(is_asked_for=ask)
            return None
        last = database.lease.position
        database.holder, database.lease = self, Lease(last, last, is_asked_for=False)
        return database.move_to(last._replace(term=f"{last.term}+")).position.term

    def commit(self, position: Position, changes: Changes) -> Lease | None:
        self._reach("commit")
        database = self._database
        if not database.is_at(position._replace(number=position.number - 1)):
            return None
        database.records |= {key: (row, position.number) for key, row in changes.records.items()}
        for trimmed, until in changes.trims.items():
            database.log = [row for row in database.log if row[1] != trimmed or row[0] > until]
        database.log += [(changes.batch, *row) for row in changes.log_rows.items()]
        lease = database.move_to(position)
        self._reach("answer to a commit")
        return lease

    def renew(self, position: Position) -> Lease | None:
        self._reach()
        return self._database.move_to(position) if self._database.is_at(position) else None

    def release(self) -> None:
        if self._database.holder is self:
            self._database.holder = None

    def _reach(self, what: str | None = None) -> None:
        if trio.current_time() < self.is_cut_until or (what and self._loses(what)):
            raise Unreachable("it does not answer.")
