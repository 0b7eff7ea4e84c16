"""Each player's wins, losses and latest games. They live on disk only."""

from collections.abc import Mapping
from typing import Any

import msgspec

from realtime.players.roster import Roster
from realtime.runtime.context import Runtime
from realtime.runtime.records import Records

RECENT_GAMES = 20


class Result(msgspec.Struct):
    game_id: str
    game_type: str
    played_at: float
    seat: str | int
    won: bool
    details: dict[str, Any] = {}


class Career(msgspec.Struct):
    wins: int = 0
    losses: int = 0
    # Newest first.
    recent: list[Result] = []


class Results:
    def __init__(self, runtime: Runtime, roster: Roster) -> None:
        self._clock = runtime.clock
        self._roster = roster
        self._careers = Records(runtime.journal, "career", Career)

    def career(self, player_id: str) -> Career:
        return self._careers.get(player_id) or Career()

    def record(
        self,
        player_id: str,
        *,
        game_id: str,
        game_type: str,
        seat: str | int,
        won: bool,
        details: Mapping[str, Any],
    ) -> None:
        """Add a finished game to a profile. Bots and removed guests have none."""
        if player_id not in self._roster:
            return
        career = self.career(player_id)
        career.wins += won
        career.losses += not won
        result = Result(game_id, game_type, self._clock.now(), seat, won, dict(details))
        career.recent = [result, *career.recent][:RECENT_GAMES]
        self._careers.put(player_id, career)

    def forget(self, player_id: str) -> None:
        self._careers.delete(player_id)
