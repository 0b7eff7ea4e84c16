"""The list of tables that can be joined, and the events that keep a client's copy of it true."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import msgspec

from realtime.directory.index import TableIndex
from realtime.directory.people import People
from realtime.players.names import fold
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.hub import Client
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Connection, ServerMessage, encode_message
from realtime.table import access
from realtime.table.state import JoinPolicy, Status, Table, Visibility
from realtime.table.view import SeatIds, Seats, show_seats

ALL_GAMES = "all"


class _Listed(msgspec.Struct, rename="camel", kw_only=True):
    table_id: str
    game_type: str
    name: str | None
    host_player_id: str
    host_username: str
    seats_available: int
    observer_count: int
    join_policy: JoinPolicy
    visibility: Visibility
    spectating: bool
    can_join: bool
    settings: dict[str, object]


class Row(_Listed, kw_only=True):
    seats: Seats


class TableListed(_Listed, ServerMessage, kw_only=True):
    """A new row for the listing."""

    type = "TABLE_CREATED"
    seats: SeatIds
    host: str
    status: Status


class TableRelisted(TableListed):
    """A row of the listing has changed."""

    type = "TABLE_UPDATED"


class TableUnlisted(ServerMessage):
    type = "TABLE_REMOVED"
    table_id: str


class _Entry(NamedTuple):
    """What was last announced."""

    visibility: Visibility
    host_id: str
    rest: tuple[object, ...]


class GameFilter(NamedTuple):
    name: str

    def takes(self, table: Table) -> bool:
        return self.name in (ALL_GAMES, table.game_type)


class Listing:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        games: Iterable[str],
        default_game: str,
        index: TableIndex,
        people: People,
    ) -> None:
        self._filters = (*games, ALL_GAMES)
        # For a client that names no game.
        self._default = GameFilter(default_game)
        self._runtime = runtime
        self._friends = players.friends
        self._index = index
        self._people = people
        self._entries: dict[str, _Entry] = {}
        self._open: dict[str, None] = {}
        self.sockets: dict[Client, GameFilter] = {}

    def game_filter(self, game_type: str | None) -> GameFilter:
        name = (game_type or self._default.name).strip().lower()
        if name not in self._filters:
            message = f"gameType must be one of: {', '.join(self._filters)}."
            raise Refusal(400, "UNKNOWN_GAME", message)
        return GameFilter(name)

    def open_tables(
        self, games: GameFilter, has_seats: bool, search: str, friend_id: str | None = None
    ) -> Iterator[Table]:
        """Public tables that are not in play, newest first, after any that are for `friend_id`."""
        wanted = fold(search)
        public = (self._index.by_id[table_id] for table_id in reversed(self._open))
        hosts = self._friends.of(friend_id) if friend_id else ()
        for_friends = (t for host in hosts for t in self._for_friends_of(host))
        for table in chain((t for t in for_friends if t.status != "playing"), public):
            if (
                games.takes(table)
                and (not has_seats or None in table.seats)
                and (not wanted or wanted in fold(table.name or ""))
            ):
                yield table

    def row(self, table: Table, player_id: str | None) -> Row:
        names = self._people.names(table.people)
        return Row(
            table_id=table.id,
            game_type=table.game_type,
            name=table.name,
            host_player_id=table.host_id,
            host_username=names[table.host_id],
            seats=show_seats(table, names),
            seats_available=table.seats.count(None),
            observer_count=len(table.observers),
            join_policy=table.join_policy,
            visibility=table.visibility,
            spectating=table.spectating,
            can_join=self._can_join(table, player_id),
            settings=table.game.settings.public(),
        )

    def refresh(self, table: Table, *, renamed: bool = False) -> None:
        """Announce whatever has changed in how the table is listed."""
        rest = (*table.seat_ids(), len(table.observers), table.status, table.join_policy)
        old, new = self._entries.get(table.id), _Entry(table.visibility, table.host_id, rest)
        if new == old and not renamed:
            return
        self._entries[table.id] = new
        if table.visibility == "public" and table.status != "playing":
            self._open.setdefault(table.id)
        else:
            self._open.pop(table.id, None)
        before = self._audience(table, old) if old else {}
        after = self._audience(table, new)
        same = old is not None and old.visibility == new.visibility
        kept = {client: None for client in after if same and client in before}
        self._tell_removed(table, (client for client in before if client not in kept))
        self._tell(table, TableListed, (client for client in after if client not in kept))
        self._tell(table, TableRelisted, kept)

    def remove(self, table: Table) -> None:
        self._open.pop(table.id, None)
        if entry := self._entries.pop(table.id, None):
            self._tell_removed(table, self._audience(table, entry))

    def statistics(self) -> dict[str, int]:
        return {"lobby_sockets": len(self.sockets), "listings": len(self._entries)}

    def friendship_changed(self, one: str, other: str, are_friends: bool) -> None:
        for host_id, friend_id in ((one, other), (other, one)):
            for table in self._for_friends_of(host_id):
                sockets = self._sockets_of(table, (friend_id,))
                if are_friends:
                    self._tell(table, TableListed, sockets)
                else:
                    self._tell_removed(table, sockets)

    def _for_friends_of(self, host_id: str) -> Iterator[Table]:
        tables = self._index.of(host_id)
        return (t for t in tables if t.host_id == host_id and t.visibility == "friends-only")

    def _can_join(self, table: Table, player_id: str | None) -> bool:
        if None not in table.seats or not table.format.seats_people(table):
            return False
        if player_id is None or not (table.join_policy == "friends-only" or table.kicked):
            return table.join_policy == "open"
        visitor = self._people.visitor(table, player_id)
        is_open = table.join_policy != "invite-only" and access.policy_admits(table, visitor)
        return is_open and not access.is_barred(table, visitor)

    def _audience(self, table: Table, entry: _Entry) -> dict[Client, None]:
        if entry.visibility == "public":
            return {client: None for client, games in self.sockets.items() if games.takes(table)}
        if entry.visibility == "friends-only":
            return dict.fromkeys(self._sockets_of(table, self._friends.of(entry.host_id)))
        return {}

    def _sockets_of(self, table: Table, player_ids: Iterable[str]) -> Iterator[Client]:
        for player_id in player_ids:
            for client in self._runtime.hub.clients_of(player_id):
                if self.sockets.get(client, self._default).takes(table):
                    yield client

    def _tell(self, table: Table, kind: type[TableListed], clients: Iterable[Client]) -> None:
        # Recipients differ only in `canJoin`, so there are two messages at most.
        groups: dict[bool, list[Connection]] = {}
        personal = table.join_policy == "friends-only" or table.kicked
        anyone = self._can_join(table, None)
        for client in clients:
            can_join = self._can_join(table, client.player_id) if personal else anyone
            groups.setdefault(can_join, []).append(client.connection)
        for can_join, connections in groups.items():
            fields = msgspec.structs.asdict(self.row(table, None))
            fields.update(seats=table.by_seat(table.seat_ids()), can_join=can_join)
            message = kind(**fields, host=table.host_id, status=table.status)
            self._runtime.journal.send(connections, encode_message(message))

    def _tell_removed(self, table: Table, clients: Iterable[Client]) -> None:
        if connections := [client.connection for client in clients]:
            message = encode_message(TableUnlisted(table.id))
            self._runtime.journal.send(connections, message)
