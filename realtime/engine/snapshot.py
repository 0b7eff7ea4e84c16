"""A table as it is stored."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from realtime.games.stored import store_game
from realtime.table.effects import Effect, RecordResult, ReturnChips
from realtime.table.formats.cash import Cash
from realtime.table.formats.fixture import Fixture
from realtime.table.formats.match import Match
from realtime.table.formats.tournament import Tournament
from realtime.table.state import Table, TableRecord


class Snapshot(TableRecord, kw_only=True):
    # None in stored format 1, until it is upgraded.
    format: Match | Cash | Fixture | Tournament | None = None
    game: bytes
    game_version: int = 1
    # What each seat holds, so that a table whose game cannot be read can still be paid out.
    chips: list[int] = []
    # The `turn` of each open prompt, by seat.
    turns: dict[int, int]
    hand_pages: list[bytes]

    def wallet_chips(self) -> Counter[str]:
        """What ending the table would pay into each person's wallet."""
        held = zip(self.seats, self.chips if self.bank == "wallets" else (), strict=False)
        return Counter({seated.id: chips for seated, chips in held if seated and not seated.bot})

    def effects_of_ending(self) -> Iterator[Effect]:
        """What the operator's end comes to, worked out without the game."""
        for occupant, chips in zip(self.seats, self.chips, strict=False):
            if occupant is not None:
                if self.ledger:
                    self.ledger.account(occupant.id).cashed_out += chips
                yield ReturnChips(occupant, chips)
        if isinstance(self.format, Match) and (starters := self.format.starters):
            seated = [(human.id, seat) for seat, human in self.humans()]
            for player_id, seat in seated + [(s.player_id, s.seat) for s in starters.removed]:
                yield RecordResult(player_id, starters.game_id, seat, None, "ended_by_operator")


_record_values = attrgetter(*TableRecord.__struct_fields__)


def record_of(source: TableRecord) -> dict[str, Any]:
    return dict(zip(TableRecord.__struct_fields__, _record_values(source), strict=True))


def snapshot_of(table: Table) -> Snapshot:
    assert isinstance(table.format, Match | Cash | Tournament)
    return Snapshot(
        **record_of(table),
        format=table.format,
        game=store_game(table.game),
        game_version=table.game.version,
        chips=table.format.chips_by_seat(table),
        turns={seat: prompt.turn for seat, prompt in table.prompts.items()},
        hand_pages=table.stream.hand_pages(),
    )
