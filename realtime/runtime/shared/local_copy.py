"""A SQLite copy of the shared database, so that a read never waits for the network."""

from pathlib import Path

from realtime.runtime.shared.database import Deposed, Position, SharedDatabase
from realtime.runtime.store import ADD_TO_LOG, Changes, LogRow, Store

MOST_UNCOPIED_ROWS = 32
MOST_FETCHES_TO_CATCH_UP = 5
FEW_COMMITS = 100


class LocalCopy(Store):
    """It holds only what the shared database has committed, and is thrown away at the exit.

    Sweeps, trims and disk shares are worked out here, as for any store. The shared database is
    sent the rows that they come to, and has no such rules of its own.
    """

    def __init__(self, path: Path | None, database: SharedDatabase) -> None:
        super().__init__(path)
        self._writer.execute("PRAGMA synchronous = OFF")
        self._database = database
        self._position: Position | None = None
        # Applied in a transaction that stays open until the shared database has it too.
        self._unconfirmed: Changes | None = None
        # Committed there. They are copied here several at a time, which costs less.
        self._uncopied: list[LogRow] = []
        self.is_asked_to_hand_over = False

    def catch_up(self, *, with_log: bool) -> Position:
        """The log is short, so it is not followed, but fetched whole when it is needed."""
        self._writer.rollback()
        self._unconfirmed, self._uncopied = None, []
        # The read ends first. If that fails, the copy must stay at the position that it names.
        with self._writer, self._database.read(self._position) as news:
            self._writer.execute("BEGIN IMMEDIATE")
            if news.replaces_all:
                self._writer.execute("DELETE FROM records")
            for kind, key, body, expires, owner in news.records:
                self._put(kind, key, body, expires, owner)
            if with_log:
                self._writer.execute("DELETE FROM log")
                self._writer.executemany(ADD_TO_LOG, news.log)
        self._position = news.position
        return news.position

    def try_to_serve(self, ask: bool) -> bool:
        """Take the lease if it is free. The slow part of catching up comes before that."""
        # A long fetch ends far behind, and players would wait while the rest is fetched.
        for _ in range(MOST_FETCHES_TO_CATCH_UP):
            before, after = self._position, self.catch_up(with_log=False)
            if before and before.term == after.term and after.number - before.number < FEW_COMMITS:
                break
        self.is_asked_to_hand_over = False
        term = self._database.take_lease(ask=ask)
        return term is not None and self.catch_up(with_log=True).term == term

    def write(self, changes: Changes) -> None:
        """Commit through the fence, or raise `Deposed`. With no changes, only pass the fence.

        After `Unreachable`, call it again with the same changes: they are written once.
        """
        assert self._position is not None
        if self._unconfirmed is None:
            self._unconfirmed = self._stage(changes)
        position, lease = self._position, None
        if self._unconfirmed:
            position = Position(position.term, position.number + 1)
            lease = self._database.commit(position, self._unconfirmed)
        # An earlier try may have got through. This looks that up, and as it is a write, it also
        # waits until a synchronous replica has that commit.
        lease = lease or self._database.renew(position)
        if lease is None:
            raise Deposed("The database has given the lease to another process.")
        self.is_asked_to_hand_over = lease.is_asked_for
        self._position, self._unconfirmed = position, None
        if self._writer.in_transaction:
            self._writer.commit()
            self._give_room_back(changes)
        else:
            self._uncopied += [(changes.batch, *row) for row in changes.log_rows.items()]

    def release(self) -> None:
        self._database.release()

    def _stage(self, changes: Changes) -> Changes:
        """Returns the rows to send. Most commits only add to the log, which no player reads."""
        only_adds_to_log = changes == Changes(changes.batch, log_rows=changes.log_rows)
        if changes and only_adds_to_log and len(self._uncopied) < MOST_UNCOPIED_ROWS:
            return changes
        if changes or self._uncopied:
            self._writer.execute("BEGIN IMMEDIATE")
            self._writer.executemany(ADD_TO_LOG, self._uncopied)
            self._uncopied = []
        return self._apply(changes)
