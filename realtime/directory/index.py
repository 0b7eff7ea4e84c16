"""The tables in memory, by id and by player."""

from collections import Counter
from collections.abc import Sequence

from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.refusal import Refusal
from realtime.table.state import NO_HOST, Table

MAX_TABLES, TABLES_PER_ADDRESS = 100_000, 2000
# Agents play with nobody there, so each is a standing cost.
MAX_AGENTS, AGENTS_PER_ADDRESS = 30_000, 1500
TABLES_PER_PLAYER = 200


class TableIndex:
    def __init__(self, runtime: Runtime) -> None:
        self.tables = runtime.pool("tables", share=TABLES_PER_ADDRESS, total=MAX_TABLES)
        self.agents = runtime.pool("agents", share=AGENTS_PER_ADDRESS, total=MAX_AGENTS)
        self._agents_at: dict[str, int] = {}
        self.by_id: dict[str, Table] = {}
        # Each with the wallet chips that people have there.
        self.set_aside: dict[str, Counter[str]] = {}
        self._chips_set_aside: Counter[str] = Counter()
        # Players whose last socket has closed since they came to a table: they count as offline.
        self.signed_off: set[str] = set()
        # Wallet chips that competitions hold until they pay out, by player.
        self.buy_ins: Counter[str] = Counter()
        self._by_player: dict[str, list[str]] = {}
        self._people: dict[str, list[str]] = {}

    def find(self, typed_id: str) -> Table | None:
        """A table that is set aside is a 503."""
        if table := self.by_id.get(typed_id):
            return table
        if typed_id in self.set_aside:
            message = "This table is set aside until the operator mends it. Its data is kept."
            raise Refusal(503, "TABLE_SET_ASIDE", message)
        respelled = as_uuid(typed_id)
        return self.find(respelled) if respelled and respelled != typed_id else None

    def get(self, typed_id: str) -> Table:
        table = self.find(typed_id)
        if table is None:
            raise Refusal(404, "TABLE_NOT_FOUND", "There is no such table.")
        return table

    def of(self, player_id: str) -> Sequence[Table]:
        """Where a player hosts, sits or observes, latest first."""
        return [self.by_id[table_id] for table_id in reversed(self._by_player.get(player_id, ()))]

    def players(self) -> list[str]:
        return list(self._by_player)

    def has_player(self, player_id: str) -> bool:
        return player_id in self._by_player

    def chips_of(self, player_id: str) -> int:
        """Stacks and stakes at every table, and buy-ins to competitions."""
        staked = (table for table in self.of(player_id) if table.bank == "wallets")
        held = sum(table.format.chips_by_player(table).get(player_id, 0) for table in staked)
        return held + self._chips_set_aside[player_id] + self.buy_ins[player_id]

    def check_room_for(self, player_id: str, table_id: str | None = None) -> None:
        tables = self._by_player.get(player_id, ())
        if len(tables) >= TABLES_PER_PLAYER and table_id not in tables:
            message = f"You are at the limit of {TABLES_PER_PLAYER} tables. Leave or end one."
            raise Refusal(429, "TOO_MANY_TABLES", message)

    def file(self, table: Table) -> None:
        if table.id not in self.by_id:
            self.tables.add(table.address)
        self.by_id[table.id] = table
        bots = sum(1 for seated in table.seats if seated and seated.bot)
        self._set_agents(table, bots if table.status == "active" else 0)
        self._set_people(table.id, [id for id in table.people if id != NO_HOST])

    def remove(self, table: Table) -> None:
        self._set_people(table.id, [])
        del self._people[table.id]
        self._set_agents(table, 0)
        if self.by_id.pop(table.id, None):
            self.tables.remove(table.address)

    def add_set_aside(self, table_id: str, chips: Counter[str]) -> None:
        self.set_aside[table_id] = chips
        self._chips_set_aside.update(chips)

    def remove_set_aside(self, table_id: str) -> None:
        self._chips_set_aside -= self.set_aside.pop(table_id)

    def statistics(self) -> dict[str, int]:
        return {
            "tables": len(self.by_id),
            "tables_set_aside": len(self.set_aside),
            "players_at_tables": len(self._by_player),
            "players_signed_off": len(self.signed_off),
        }

    def _set_agents(self, table: Table, count: int) -> None:
        self.agents.add(table.address, count - self._agents_at.pop(table.id, 0))
        if count:
            self._agents_at[table.id] = count

    def _set_people(self, table_id: str, people: list[str]) -> None:
        before, self._people[table_id] = self._people.get(table_id, []), people
        if people == before:
            return
        for player_id in people:
            if player_id not in before:
                self._by_player.setdefault(player_id, []).append(table_id)
                self.signed_off.discard(player_id)
        for player_id in before:
            if player_id not in people:
                self._by_player[player_id].remove(table_id)
                if not self._by_player[player_id]:
                    del self._by_player[player_id]
                    self.signed_off.discard(player_id)
