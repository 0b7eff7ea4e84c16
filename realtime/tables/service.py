"""The parts of the table layer, wired together."""

from collections.abc import Mapping

import trio

from realtime.games.game import Game
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.tables.access import Access
from realtime.tables.autoplay import Autoplay
from realtime.tables.cashier import Cashier
from realtime.tables.chat import Chat
from realtime.tables.deposits import Deposits
from realtime.tables.directory import Directory
from realtime.tables.history import History
from realtime.tables.hosting import Hosting
from realtime.tables.invitations import Invitations
from realtime.tables.lifetimes import Lifetimes
from realtime.tables.links import Links
from realtime.tables.lobby import Lobby
from realtime.tables.observing import Observing
from realtime.tables.opening import Opening
from realtime.tables.presence import Presence
from realtime.tables.referee import Referee
from realtime.tables.room import Room
from realtime.tables.seating import Seating
from realtime.tables.storage import Storage
from realtime.tables.table import Table
from realtime.tables.views import Views

# Any change to a public table's seats or observers is sent to every socket in the lobby.
CHANGE_RATE = (1000, 100.0)


class Tables:
    def __init__(self, runtime: Runtime, players: Players, games: Mapping[str, type[Game]]) -> None:
        self.games = games
        self.changes = runtime.rate_limit(*CHANGE_RATE, "changes to tables")
        directory = self.directory = Directory()
        links = self.links = Links(runtime)
        access = self.access = Access(players, links)
        views = self.views = Views(players)
        room = self.room = Room(runtime, access, views)
        lobby = self.lobby = Lobby(runtime, players, games, directory, access, views)
        history = self.history = History(runtime)
        cashier = Cashier(players)
        storage = self._storage = Storage(runtime, games, directory)
        referee = self.referee = Referee(
            runtime, players, directory, storage, room, lobby, history, cashier
        )
        seating = self.seating = Seating(runtime, directory, access, links, room, cashier, referee)
        autoplay = self.autoplay = Autoplay(runtime, referee)
        self.hosting = Hosting(runtime, referee)
        self._lifetimes = Lifetimes(runtime, directory, links, referee, seating, self.hosting)
        self.find = self._lifetimes.find
        self.opening = Opening(runtime, directory, history, seating, referee)
        self.observing = Observing(runtime, directory, access, referee)
        self.invitations = Invitations(
            runtime, players, directory, links, views, referee, self.find
        )
        self.deposits = Deposits(runtime, players, directory, access, cashier, seating, referee)
        self.presence = Presence(runtime, room, referee, seating, autoplay)
        self.chat = Chat(runtime, players, views, referee)
        players.keep_if.append(directory.has_player)
        players.on_logout.append(self._leave_waiting_tables)
        for table in sorted(storage.load_all(), key=lambda table: table.created_at):
            directory.sync(table)
            try:
                self._reopen(table)
            except Refusal:
                pass  # A command failed, and has already put its table back.
            except Exception:
                referee.set_aside(table)

    def get(self, table_id: str) -> Table:
        table = self.find(table_id)
        if table is None:
            raise Refusal(404, "TABLE_NOT_FOUND", "There is no such table.")
        return table

    def of(self, player_id: str) -> list[Table]:
        """Where a player hosts, sits or observes, latest first."""
        found = (self.find(table.id) for table in reversed(self.directory.of(player_id)))
        return [table for table in found if table is not None]

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.autoplay.run)
            nursery.start_soon(self._lifetimes.reaper.run)
            nursery.start_soon(self.links.reaper.run)
            nursery.start_soon(self.presence.windows.run)
            nursery.start_soon(self._storage.moves.run)

    async def checkpoint(self) -> None:
        await self._storage.moves.checkpoint()

    def statistics(self) -> dict[str, int]:
        return {
            **self.directory.statistics(),
            **self.links.statistics(),
            **self.lobby.statistics(),
            **self.autoplay.statistics(),
            "reconnect_windows": len(self.presence.windows),
            "table_lifetimes": len(self._lifetimes.reaper),
        }

    def _reopen(self, table: Table) -> None:
        for _, human in table.humans():
            # Every reconnect window starts afresh, so that an outage plays nobody's cards.
            human.absent = False
            if human.has_connected:
                self.directory.signed_off.add(human.id)
        self.referee.track(table)
        self.autoplay.schedule(table)
        for player_id in list(table.passing):
            self.seating.leave(table, player_id)

    def _leave_waiting_tables(self, player_id: str) -> None:
        for table in self.of(player_id):
            if table.status == "waiting" and table.holds(player_id):
                self.seating.leave(table, player_id)
