"""The tables in memory, by id and by player."""

from collections.abc import Sequence

from realtime.runtime.refusal import Refusal
from realtime.tables.table import Table

MAX_TABLES = 100_000
TABLES_PER_PLAYER = 200


class Directory:
    def __init__(self) -> None:
        self.by_id: dict[str, Table] = {}
        self.set_aside: set[str] = set()
        # Seated players whose last socket has closed since they sat: they count as offline.
        self.signed_off: set[str] = set()
        self._by_player: dict[str, list[str]] = {}
        self._members: dict[str, tuple[str, ...]] = {}

    def of(self, player_id: str) -> Sequence[Table]:
        """Where a player hosts, sits or observes, latest last."""
        return [self.by_id[table_id] for table_id in self._by_player.get(player_id, ())]

    def has_player(self, player_id: str) -> bool:
        return player_id in self._by_player

    def check_room_for_table(self) -> None:
        if len(self.by_id) >= MAX_TABLES:
            raise Refusal(503, "SERVER_FULL", f"The server has its limit of {MAX_TABLES} tables.")

    def check_room_for(self, player_id: str, table_id: str | None = None) -> None:
        tables = self._by_player.get(player_id, ())
        if len(tables) >= TABLES_PER_PLAYER and table_id not in tables:
            message = f"You are at the limit of {TABLES_PER_PLAYER} tables. Leave or end one."
            raise Refusal(429, "TOO_MANY_TABLES", message)

    def sync(self, table: Table) -> None:
        self.by_id[table.id] = table
        seated = (occupant.id for _, occupant in table.humans())
        self._set_members(
            table.id, tuple(dict.fromkeys((table.host_id, *seated, *table.observers)))
        )

    def remove(self, table: Table) -> None:
        table.closed = True
        self._set_members(table.id, ())
        del self.by_id[table.id], self._members[table.id]

    def statistics(self) -> dict[str, int]:
        return {
            "tables": len(self.by_id),
            "tables_set_aside": len(self.set_aside),
            "players_at_tables": len(self._by_player),
            "players_signed_off": len(self.signed_off),
        }

    def _set_members(self, table_id: str, members: tuple[str, ...]) -> None:
        before = self._members.get(table_id, ())
        if members == before:
            return
        self._members[table_id] = members
        for player_id in members:
            if player_id not in before:
                self._by_player.setdefault(player_id, []).append(table_id)
        for player_id in before:
            if player_id not in members:
                self._by_player[player_id].remove(table_id)
                if not self._by_player[player_id]:
                    del self._by_player[player_id]
                    self.signed_off.discard(player_id)
