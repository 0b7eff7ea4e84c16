"""The table layer as one part of a server, and what it does when something happens to a player."""

from collections.abc import Mapping

import trio

from realtime.engine.engine import Engine
from realtime.engine.invitations import Invitations
from realtime.engine.opening import Opening
from realtime.games.game import Game
from realtime.players.notices import (
    Banned,
    Blocked,
    FriendshipChanged,
    LastSessionEnded,
    Notice,
    Removed,
    Renamed,
    SignedOutOfTables,
)
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.table.deletion import LetGo
from realtime.table.leaving import Remove
from realtime.table.presence import Disconnect, Rename
from realtime.table.timers import Tick


class Tables:
    def __init__(
        self, runtime: Runtime, players: Players, games: Mapping[str, type[Game]], default_game: str
    ) -> None:
        engine = self.engine = Engine(runtime, players, games, default_game)
        self._invitations = Invitations(runtime, players, engine)
        players.notices.listeners.append(self._hear)
        players.keep_if.append(engine.index.has_player)
        # Format 1 could not find a player's past hands from the player.
        if not players.results.knows_any_table():
            for player_id, table_ids in engine.history.tables_by_player().items():
                players.results.note_tables(player_id, table_ids)
        # A table that was set aside has missed any deletion or ban since.
        for player_id in engine.index.players():
            if engine.people.is_gone(player_id):
                self._let_go(player_id)
        # What a handler may ask for by its type.
        self.services = [
            engine,
            engine.index,
            engine.history,
            engine.listing,
            engine.people,
            self._invitations,
            Opening(runtime, engine, players),
        ]

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.engine.run)
            nursery.start_soon(self._invitations.reaper.run)

    def statistics(self) -> dict[str, int]:
        return self.engine.statistics()

    def _hear(self, notice: Notice) -> None:
        engine = self.engine
        match notice:
            case Renamed(player_id):
                for table in engine.index.of(player_id):
                    engine.attempt(table.id, Rename(player_id))
                    engine.listing.refresh(table, renamed=True)
            case LastSessionEnded(player_id):
                for table in engine.index.of(player_id):
                    engine.attempt(table.id, Disconnect(player_id))
            case SignedOutOfTables(player_id):
                for table in engine.index.of(player_id):
                    if table.status == "waiting" and table.holds(player_id):
                        engine.attempt(table.id, Remove(player_id, None))
            case Banned(player_id) | Removed(player_id):
                self._let_go(player_id)
            case FriendshipChanged(one, other, are_friends):
                engine.listing.friendship_changed(one, other, are_friends)
                self._recheck_rooms(one, other)
            case Blocked(one, other):
                self._invitations.withdraw_between(one, other)
                self._recheck_rooms(one, other)

    def _let_go(self, player_id: str) -> None:
        engine = self.engine
        self._invitations.withdraw_all_of(player_id)
        for table in engine.index.of(player_id):
            engine.attempt(table.id, LetGo(player_id))
            if table.id in engine.index.by_id:
                engine.listing.refresh(table, renamed=True)

    def _recheck_rooms(self, one: str, other: str) -> None:
        """The engine checks who may stay in a room after each command, so run an empty one."""
        for host_id, visitor_id in ((one, other), (other, one)):
            for table in self.engine.index.of(host_id):
                if visitor_id in table.connected:
                    self.engine.attempt(table.id, Tick())
