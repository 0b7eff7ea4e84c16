"""Each player's wins, losses and latest games. They live on disk only."""

from typing import Any

import msgspec

from realtime.players.roster import Roster
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.records import Records

RECENT_GAMES = 20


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


class Career(msgspec.Struct):
    wins: int = 0
    losses: int = 0
    # Both newest first.
    recent: list[Result] = []
    unscored: list[Result] = []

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
        self._stored_new = Records(runtime.journal, "new_results", list[Result])
        self._new = dict(self._stored_new.items())
        self._to_file: Deadlines[str] = Deadlines(runtime.clock.now, self._file)
        for player_id in self._new:
            self._to_file.set(player_id, 0)

    async def run(self) -> None:
        await self._to_file.run()

    def career(self, player_id: str) -> Career:
        career = self._careers.get(player_id) or Career()
        for result in self._new.get(player_id, ()):
            career.add(result)
        return career

    def record(self, player_id: str, result: Result) -> None:
        """A guest who has been removed has no career."""
        if player_id in self._roster:
            self._new.setdefault(player_id, []).append(result)
            self._stored_new.put(player_id, self._new[player_id])
            self._to_file.set(player_id, 0)

    def forget(self, player_id: str) -> None:
        self._careers.delete(player_id)
        self._drop_new(player_id)

    def _file(self, player_id: str) -> None:
        self._careers.put(player_id, self.career(player_id))
        self._drop_new(player_id)

    def _drop_new(self, player_id: str) -> None:
        self._new.pop(player_id, None)
        self._stored_new.delete(player_id)
        self._to_file.cancel(player_id)
