"""Finished hands. They live on disk only, and outlast their table by 30 days."""

from functools import partial
from typing import Any

import msgspec

from realtime.runtime.clock import DAY
from realtime.runtime.context import Runtime
from realtime.runtime.records import Records
from realtime.tables.stream import unpack, visible
from realtime.tables.table import Door, SeatName, Table

KEEP_SECONDS = 30 * DAY
HANDS_PER_TABLE = 10_000

# One kind, so that the sweep of an archive takes all that is filed under its table's id.
_KIND = "history"


class Hand(msgspec.Struct):
    number: int
    ended_at: float
    game_id: str | None
    seat_names: list[SeatName]
    players: list[str | None]
    # JSON, as the game gave it.
    summary: bytes
    pages: list[bytes]

    def events_for(self, player_id: str) -> list[dict[str, Any]]:
        shown = (event for update in unpack(self.pages) for event in visible(update, player_id))
        return [msgspec.json.decode(event) for event in shown]


class Archive(Door, kw_only=True):
    hands: int
    observers: list[str]
    expires_at: float


def _hand_key(table_id: str, number: int) -> str:
    return f"{table_id}/{number}"


def _player_key(table_id: str, player_id: str) -> str:
    return f"{table_id}/player/{player_id}"


class History:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._archives = Records(runtime.journal, _KIND, Archive)
        self._hands = Records(runtime.journal, _KIND, Hand)
        self._played = Records(runtime.journal, _KIND, bool)

    def open_hand(self, table: Table, seats: list[int]) -> None:
        table.dealt_to = [id if seat in seats else None for seat, id in enumerate(table.seat_ids())]
        for seat, human in table.humans():
            if seat in seats and not human.has_played:
                human.has_played = True
                key = _player_key(table.id, human.id)
                table.effects.append(partial(self._played.put, key, True))

    def close_hand(self, table: Table, summary: dict[str, Any]) -> None:
        table.hands += 1
        hand = Hand(
            table.hands,
            self._clock.now(),
            table.game_id,
            list(table.game.seat_names()),
            table.dealt_to or [],
            msgspec.json.encode(summary),
            table.stream.end_hand(),
        )
        table.dealt_to = None
        table.effects.append(partial(self._store, table.id, hand))

    def archive(self, table: Table, ended_at: float) -> None:
        if table.hands or table.dealt_to or table.chosen_id:
            archive = Archive(
                **{name: getattr(table, name) for name in Door.__struct_fields__},
                hands=table.hands,
                observers=list(table.observers),
                expires_at=ended_at + KEEP_SECONDS,
            )
            self._archives.put(table.id, archive, expires=archive.expires_at)

    def holds_id(self, table_id: str) -> bool:
        """True until the sweep is done, so that a new table never finds an old one's hands."""
        return self._archives.get(table_id) is not None

    def find_archive(self, table_id: str) -> Archive | None:
        archive = None if "/" in table_id else self._archives.get(table_id)
        return archive if archive and archive.expires_at > self._clock.now() else None

    def has_played(self, table_id: str, player_id: str) -> bool:
        return self._played.get(_player_key(table_id, player_id)) is not None

    def hand(self, table_id: str, number: int) -> Hand | None:
        return self._hands.get(_hand_key(table_id, number))

    def hands(self, table: Table | Archive, after: int, limit: int) -> list[Hand]:
        first = max(after, table.hands - HANDS_PER_TABLE) + 1
        numbers = range(first, min(first + limit, table.hands + 1))
        return [hand for number in numbers if (hand := self.hand(table.id, number))]

    def _store(self, table_id: str, hand: Hand) -> None:
        self._hands.put(_hand_key(table_id, hand.number), hand)
        if hand.number > HANDS_PER_TABLE:
            self._hands.delete(_hand_key(table_id, hand.number - HANDS_PER_TABLE))
