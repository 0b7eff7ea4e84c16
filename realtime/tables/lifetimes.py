"""When idle tables end, and idle players are cashed out."""

from realtime.runtime.clock import DAY, HOUR
from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.expiry import Deadlines
from realtime.runtime.refusal import Refusal
from realtime.tables.directory import Directory
from realtime.tables.hosting import Hosting
from realtime.tables.links import Links
from realtime.tables.referee import Referee
from realtime.tables.seating import Seating
from realtime.tables.table import Table

IDLE_SECONDS = HOUR
EMPTY_SECONDS = 30 * DAY


class Lifetimes:
    """A move only puts deadlines off, so it touches no queue: each is worked out when it is due."""

    def __init__(
        self,
        runtime: Runtime,
        directory: Directory,
        links: Links,
        referee: Referee,
        seating: Seating,
        hosting: Hosting,
    ) -> None:
        self._clock = runtime.clock
        self._directory = directory
        self._links = links
        self._seating = seating
        self._hosting = hosting
        self._referee = referee
        self.reaper: Deadlines[str] = Deadlines(runtime.clock.now, self._due)
        referee.after_snapshot.append(self._arm)
        referee.after_close.append(self._closed)

    def find(self, table_id: str) -> Table | None:
        """Look a table up, having first done whatever a late reaper has not."""
        table = self._directory.by_id.get(table_id)
        if table is None:
            if table_id in self._directory.set_aside:
                message = "This table is set aside until the operator mends it. Its data is kept."
                raise Refusal(503, "TABLE_SET_ASIDE", message)
            respelled = as_uuid(table_id)
            return self.find(respelled) if respelled and respelled != table_id else None
        if table.upkeep_at <= self._clock.now():
            self._due(table_id)
            return self._directory.by_id.get(table_id)
        return table

    def _due(self, table_id: str) -> None:
        self._referee.attempt(table_id, self._keep_up)

    def _keep_up(self, table: Table) -> None:
        now = self._clock.now()
        if table.chips:
            if table.active_at + IDLE_SECONDS <= now:
                self._links.remove_all(table.id)
            self._send_idlers_away(table, now)
        if (ends_at := self._ends_at(table)) <= now:
            self._links.remove_all(table.id, ended_at=ends_at)
            self._hosting.terminate(table, ends_at)
        else:
            self._arm(table)

    def _send_idlers_away(self, table: Table, now: float) -> None:
        for player_id in table.observers:
            if table.is_watched_by(player_id):
                table.observers[player_id] = now
        for player_id, seen_at in self._last_seen(table).items():
            if seen_at + IDLE_SECONDS <= now and table.holds(player_id):
                self._seating.leave(table, player_id)

    def _last_seen(self, table: Table) -> dict[str, float]:
        seen = dict(table.observers)
        for seat, human in table.humans():
            if human.leaving:
                continue
            # In a hand, a player is idle only while the others wait for them.
            if seat in table.prompts:
                seen[human.id] = table.prompts[seat].opened_at
            elif table.dealt_to and table.dealt_to[seat] == human.id:
                seen[human.id] = self._clock.now()
            else:
                seen[human.id] = human.active_at
        return seen

    def _ends_at(self, table: Table) -> float:
        return table.active_at + (EMPTY_SECONDS if table.chips else IDLE_SECONDS)

    def _arm(self, table: Table) -> None:
        deadlines = [self._ends_at(table)]
        if table.chips:
            deadlines += [seen_at + IDLE_SECONDS for seen_at in self._last_seen(table).values()]
            if self._links.any_at(table.id):
                deadlines.append(table.active_at + IDLE_SECONDS)
        table.upkeep_at = min(deadlines)
        self.reaper.set(table.id, table.upkeep_at)

    def _closed(self, table: Table) -> None:
        self.reaper.cancel(table.id)
        if table.id not in self._directory.set_aside:
            self._links.remove_all(table.id, ended_at=self._clock.now())
