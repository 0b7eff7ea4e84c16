"""Who won and who lost. A result belongs to those who started the game, wherever they are now."""

from collections.abc import Iterator, Mapping
from typing import Final

import msgspec

from realtime.games.game import Outcome
from realtime.table.effects import RecordResult, ResultReason
from realtime.table.state import Ending, Table

UNSCORED_BECAUSE: Final[Mapping[str, ResultReason]] = {
    "host": "ended_by_host",
    "operator": "ended_by_operator",
    "idle": "abandoned",
    "last_player_left": "abandoned",
    "competition": "abandoned",
}


class Starter(msgspec.Struct, gc=False):
    player_id: str
    seat: int
    # False for somebody whom the host's rematch drew in, until they make a move.
    agreed: bool
    # For somebody who was kicked: where the host sat then, if anywhere.
    removed: bool = False
    host_seat: int | None = None


class Starters(msgspec.Struct, omit_defaults=True):
    """Nobody sits down in play, so the starters are those seated and those who were kicked.

    Somebody who leaves by choice has their result at once.
    """

    game_id: str
    started_after_seq: int
    # For a rematch: those who did not ask for it.
    drawn_in: list[str] = []
    removed: list[Starter] = []

    def note_removal(self, table: Table, seat: int) -> None:
        starter = self._seated(table, seat)
        starter.removed, starter.host_seat = True, table.seat_of(table.host_id)
        self.removed.append(starter)

    def forfeit(self, table: Table, seat: int, reason: ResultReason) -> RecordResult:
        return self._result(table, self._seated(table, seat), False, reason)

    def played_out(self, table: Table, outcome: Outcome) -> Iterator[RecordResult]:
        winners = outcome.winners
        opponents = [gone for gone in self.removed if not _was_hosts_partner(table, gone, outcome)]
        won_by_removal = any(gone.host_seat in winners for gone in opponents)
        for starter in self._all(table):
            won = starter.seat in winners
            if won and won_by_removal:
                result = self._result(table, starter, None, "opponent_removed")
            elif not won and starter in opponents:
                result = self._result(table, starter, None, "removed")
            else:
                result = self._result(table, starter, won)
            result.details = dict(outcome.details)
            yield result

    def cut_short(self, table: Table, ending: Ending) -> Iterator[RecordResult]:
        starters, team = self._all(table), table.game.team
        for starter in starters:
            ended_it = ending.cause == "host" and starter.player_id == ending.player_id
            if ended_it and any(team(other.seat) != team(starter.seat) for other in starters):
                yield self._result(table, starter, False, "ended_table")
            elif ending.cause == "idle" and self._has_removed_opponent(table, starter):
                # Or a losing host could remove everybody who would wait for them, and walk away.
                yield self._result(table, starter, False, "left")
            else:
                yield self._result(table, starter, None, UNSCORED_BECAUSE[ending.cause])

    def _has_removed_opponent(self, table: Table, starter: Starter) -> bool:
        seat, team = starter.seat, table.game.team
        return any(
            gone.host_seat == seat and team(gone.seat) != team(seat) for gone in self.removed
        )

    def _all(self, table: Table) -> list[Starter]:
        return [*(self._seated(table, seat) for seat, _ in table.humans()), *self.removed]

    def _seated(self, table: Table, seat: int) -> Starter:
        occupant = table.occupant(seat)
        moved = occupant.last_action and occupant.last_action.seq > self.started_after_seq
        return Starter(occupant.id, seat, occupant.id not in self.drawn_in or bool(moved))

    def _result(
        self, table: Table, starter: Starter, won: bool | None, reason: ResultReason | None = None
    ) -> RecordResult:
        if not starter.agreed:
            won, reason = None, "never_played"
        seat = table.seat_name(starter.seat)
        return RecordResult(starter.player_id, self.game_id, seat, won, reason)


def _was_hosts_partner(table: Table, removed: Starter, outcome: Outcome) -> bool:
    if removed.host_seat is None:
        return False
    # Winning together shows a partnership even in a game that does not declare its teams.
    won_together = removed.seat in outcome.winners and removed.host_seat in outcome.winners
    return won_together or table.game.team(removed.seat) == table.game.team(removed.host_seat)
