"""Each player's wins, losses, latest games and latest tables. They live on disk only."""

from collections.abc import Iterable
from typing import Any

import msgspec

from realtime.players.roster import Roster
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.records import Records

RECENT_GAMES = 20
TABLES_REMEMBERED = 1000


class Result(msgspec.Struct):
    game_id: str
    game_type: str
    played_at: float
    seat: str | int
    # None for a game that does not count.
    won: bool | None
    details: dict[str, Any] = {}
    # Why it does not count, or was lost without being played out.
    reason: str | None = None


class CashSession(msgspec.Struct):
    """All of a player's play at one table with chips."""

    table_key: str
    game_type: str
    played_at: float
    hands: int
    net: int
    chips: str


class _New(msgspec.Struct):
    """What has yet to join a career."""

    results: list[Result] = []
    sessions: list[CashSession] = []
    table_ids: list[str] = []


class Career(msgspec.Struct):
    wins: int = 0
    losses: int = 0
    # All newest first.
    recent: list[Result] = []
    unscored: list[Result] = []
    sessions: list[CashSession] = []

    def add_session(self, session: CashSession) -> None:
        others = (other for other in self.sessions if other.table_key != session.table_key)
        self.sessions = [session, *others][:RECENT_GAMES]

    def add(self, result: Result) -> None:
        if result.won is None:
            self.unscored = [result, *self.unscored][:RECENT_GAMES]
        else:
            self.wins += result.won
            self.losses += not result.won
            self.recent = [result, *self.recent][:RECENT_GAMES]


class Results:
    """A table's commit must not wait for a read, so a result joins its career a moment later."""

    def __init__(self, runtime: Runtime, roster: Roster) -> None:
        self._roster = roster
        self._careers = Records(runtime.journal, "career", Career)
        self._table_ids = Records(runtime.journal, "tables_of", list[str])
        self._stored_new = Records(runtime.journal, "new_results", _New)
        self._new = dict(self._stored_new.items())
        self._to_file: Deadlines[str] = Deadlines(runtime.clock.now, self._file)
        for player_id in self._new:
            self._to_file.set(player_id, 0)

    async def run(self) -> None:
        await self._to_file.run()

    def career(self, player_id: str) -> Career:
        career = self._careers.get(player_id) or Career()
        new = self._new.get(player_id) or _New()
        for result in new.results:
            career.add(result)
        for session in new.sessions:
            career.add_session(session)
        return career

    def table_ids(self, player_id: str) -> list[str]:
        """Where a person has been dealt in, oldest first. It leads to their past hands."""
        new = self._new.get(player_id) or _New()
        listed = dict.fromkeys([*(self._table_ids.get(player_id) or ()), *new.table_ids])
        return list(listed)[-TABLES_REMEMBERED:]

    def knows_any_table(self) -> bool:
        """For start-up."""
        return any(self._table_ids.items())

    def record(self, player_id: str, result: Result | CashSession) -> None:
        """A player who has been removed has no career."""
        if player_id in self._roster:
            new = self._new.setdefault(player_id, _New())
            if isinstance(result, Result):
                new.results.append(result)
            else:
                new.sessions.append(result)
            self._save_new(player_id)

    def note_tables(self, player_id: str, table_ids: Iterable[str]) -> None:
        if player_id in self._roster and not self._roster[player_id].is_bot:
            self._new.setdefault(player_id, _New()).table_ids += table_ids
            self._save_new(player_id)

    def forget(self, player_id: str) -> None:
        self._careers.delete(player_id)
        self._table_ids.delete(player_id)
        self._drop_new(player_id)

    def _save_new(self, player_id: str) -> None:
        self._stored_new.put(player_id, self._new[player_id])
        self._to_file.set(player_id, 0)

    def _file(self, player_id: str) -> None:
        new = self._new[player_id]
        if new.results or new.sessions:
            self._careers.put(player_id, self.career(player_id))
        if new.table_ids:
            self._table_ids.put(player_id, self.table_ids(player_id))
        self._drop_new(player_id)

    def _drop_new(self, player_id: str) -> None:
        self._new.pop(player_id, None)
        self._stored_new.delete(player_id)
        self._to_file.cancel(player_id)
