"""What a server needs of a shared database. PostgreSQL provides it, and so does the simulator.

The database decides who serves. A process that takes the *lease* begins a *term*, and a commit goes
through only if it names the present term and the next number. That check is the *fence*. Safety
rests on it alone: the times below only decide how soon another process may begin a term.
"""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from realtime.runtime.store import Changes, LogRow, StoredRecord

RENEW_SECONDS = 0.5
# A lease lapses this long after its last renewal,
LEASE_SECONDS = 10.0
# or this long after it, if its holder has no connection to the database.
RECONNECT_SECONDS = 1.5
# A lease that has been asked for is kept this long for the process that asked.
RESERVED_SECONDS = 3.0
# A copy that is more commits behind than this starts afresh, so older deletions can be forgotten.
REMEMBERED_COMMITS = 200_000


class Unreachable(Exception):
    """The database did not answer. What was asked of it may or may not have been done."""


class Deposed(Exception):
    """This process may no longer serve, and what it holds in memory is of no use."""


class Stopped(Exception):
    """This process has been told to stop, and will not wait for the database."""


class Position(NamedTuple):
    """One commit in the database's history."""

    term: str
    number: int


class Lease(NamedTuple):
    position: Position
    # The last commit of the term before.
    began_after: Position
    is_asked_for: bool

    def follows_from(self, earlier: Position | None) -> bool:
        """Whether a copy at `earlier` can catch up. A restore or a promotion can undo commits."""
        return (
            earlier is not None
            and self.position.number - earlier.number < REMEMBERED_COMMITS
            and any(
                earlier.term == known.term and earlier.number <= known.number
                for known in (self.position, self.began_after)
            )
        )


class News(NamedTuple):
    """What a copy lacks, as of one instant. A record with no body has been deleted."""

    position: Position
    replaces_all: bool
    records: Iterable[StoredRecord]
    log: Iterable[LogRow]


class SharedDatabase(Protocol):
    """One process's connection. Every method blocks, and may raise `Unreachable` or `Stopped`."""

    def read(self, since: Position | None) -> AbstractContextManager[News]:
        """The records that have changed, and the whole log. Each is fetched only if it is used."""

    def take_lease(self, *, ask: bool) -> str | None:
        """Begin a term and return it, if nobody else serves. With `ask`, ask whoever does."""

    def commit(self, position: Position, changes: Changes) -> Lease | None:
        """Write `changes` as that commit, if the database is at the one before, in that term."""

    def renew(self, position: Position) -> Lease | None:
        """Extend the lease, if the database is at exactly that position."""

    def release(self) -> None:
        """If this process holds the lease, let another take it at once."""
