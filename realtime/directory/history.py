"""Finished hands and ended tables. They live on disk only, and outlast their table by 30 days.

They go sooner, oldest first, if history fills its room and their table's address has the most.
"""

from bisect import bisect_left
from typing import Any

import msgspec

from realtime.runtime.context import Runtime
from realtime.runtime.instants import DAY, HOUR
from realtime.runtime.records import Records
from realtime.table.effects import PastHand
from realtime.table.ledger import Ledger
from realtime.table.state import AccessRules, Bank, Ending, Table, TableRecord
from realtime.table.stream import unpack, visible

KEEP_SECONDS = 30 * DAY
# A table at which nothing was played is remembered only to tell latecomers why it is gone.
UNPLAYED_KEEP_SECONDS = HOUR

# All three kinds of record share this, so that one sweep of an ended table's id removes them.
_KIND = "history"


class EndedTable(AccessRules, kw_only=True):
    hands: int
    observers: list[str]
    expires_at: float
    people: list[str] = []
    ending: Ending | None = None
    ledger: Ledger | None = None
    bank: Bank = "wallets"


def events_for(hand: PastHand, player_id: str) -> list[dict[str, Any]]:
    shown = (event for update in unpack(hand.pages) for event in visible(update.events, player_id))
    return [msgspec.json.decode(event) for event in shown]


def _hand_key(table_id: str, number: int) -> str:
    return f"{table_id}/{number}"


def _player_key(table_id: str, player_id: str) -> str:
    return f"{table_id}/player/{player_id}"


class History:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._journal = runtime.journal
        self._ended = Records(runtime.journal, _KIND, EndedTable)
        self._hands = Records(runtime.journal, _KIND, PastHand)
        self._played = Records(runtime.journal, _KIND, bool)

    def add_player(self, table_id: str, player_id: str) -> None:
        self._played.put(_player_key(table_id, player_id), True)

    def add_hand(self, table: TableRecord, hand: PastHand) -> None:
        self._hands.put(_hand_key(table.id, hand.number), hand, owner=table.address)

    def add_ended_table(self, table: TableRecord, ending: Ending) -> None:
        is_kept = table.hands or table.dealt_to or table.chosen_id
        ended = EndedTable(
            **{name: getattr(table, name) for name in AccessRules.__struct_fields__},
            hands=table.hands,
            observers=list(table.observers),
            expires_at=self._clock.now() + (KEEP_SECONDS if is_kept else UNPLAYED_KEEP_SECONDS),
            people=table.people,
            ending=ending,
            ledger=table.ledger,
            bank=table.bank,
        )
        self._ended.put(table.id, ended, ended.expires_at, owner=table.address)

    def holds_id(self, table_id: str) -> bool:
        """True until the sweep is done, so that a new table never finds an old one's hands."""
        return self._ended.get(table_id) is not None

    def ended_table(self, table_id: str) -> EndedTable | None:
        ended = None if "/" in table_id else self._ended.get(table_id)
        return ended if ended and ended.expires_at > self._clock.now() else None

    def has_played(self, table_id: str, player_id: str) -> bool:
        return self._played.get(_player_key(table_id, player_id)) is not None

    def tables_by_player(self) -> dict[str, list[str]]:
        """It reads all of history, so it is for start-up."""
        tables: dict[str, list[str]] = {}
        for key, _body in self._journal.store.items(_KIND):
            table_id, _, player_id = key.partition("/player/")
            if player_id:
                tables.setdefault(player_id, []).append(table_id)
        return tables

    def hand(self, table_id: str, number: int) -> PastHand | None:
        return self._hands.get(_hand_key(table_id, number))

    def hands(self, table: Table | EndedTable, after: int, limit: int) -> list[PastHand]:
        numbers = range(after + 1, table.hands + 1)
        if numbers and self.hand(table.id, numbers[0]) is None:
            gone = bisect_left(numbers, True, key=lambda n: self.hand(table.id, n) is not None)
            numbers = numbers[gone:]
        return [hand for number in numbers[:limit] if (hand := self.hand(table.id, number))]
