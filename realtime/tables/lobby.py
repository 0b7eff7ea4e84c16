"""The list of tables that can be joined, and the events that keep a client's copy of it true."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from realtime.games.catalogue import DEFAULT_GAME
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.hub import Client
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Connection, encode_message
from realtime.tables.access import Access
from realtime.tables.directory import Directory
from realtime.tables.table import JoinPolicy, Table, Visibility
from realtime.tables.views import Seats, Views

ALL_GAMES = "all"


class Row(msgspec.Struct, rename="camel", omit_defaults=True):
    table_id: str
    name: str | None
    host_player_id: str
    host_username: str
    seats: Seats
    seats_available: int
    observer_count: int
    join_policy: JoinPolicy
    visibility: Visibility
    ruleset: str
    spectating: bool
    can_join: bool
    # Left out of a Spades row that was not asked for by `gameType`.
    game_type: str | None = None
    settings: dict[str, object] | None = None


class _Listing(NamedTuple):
    """What was last announced."""

    visibility: Visibility
    host_id: str
    rest: tuple[object, ...]


class GameFilter(NamedTuple):
    """A client that names no game knows only Spades."""

    name: str = DEFAULT_GAME

    def takes(self, table: Table) -> bool:
        return self.name in (ALL_GAMES, table.game_type)


class Lobby:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        games: Iterable[str],
        directory: Directory,
        access: Access,
        views: Views,
    ) -> None:
        self._filters = (*games, ALL_GAMES)
        self._runtime = runtime
        self._friends = players.friends
        self._directory = directory
        self._access = access
        self._views = views
        self._listings: dict[str, _Listing] = {}
        self._open: dict[str, None] = {}
        self.sockets: dict[Client, GameFilter] = {}
        self._friends.on_change.append(self._friendship_changed)

    def game_filter(self, game_type: str | None) -> GameFilter:
        name = (game_type or DEFAULT_GAME).strip().lower()
        if name not in self._filters:
            message = f"gameType must be one of: {', '.join(self._filters)}."
            raise Refusal(400, "UNKNOWN_GAME", message)
        return GameFilter(name)

    def open_tables(self, games: GameFilter, has_seats: bool, search: str) -> Iterator[Table]:
        """Public tables that are not in play, newest first."""
        wanted = search.casefold()
        for table_id in reversed(self._open):
            table = self._directory.by_id[table_id]
            if (
                games.takes(table)
                and (not has_seats or None in table.seats)
                and wanted in (table.name or "").casefold()
            ):
                yield table

    def row(self, table: Table, player_id: str | None, *, typed: bool) -> Row:
        return Row(
            table.id,
            table.name,
            table.host_id,
            self._views.name(table.host_id),
            self._views.seats(table),
            table.seats.count(None),
            len(table.observers),
            table.join_policy,
            table.visibility,
            "Standard",
            table.spectating,
            self._can_join(table, player_id),
            table.game_type if typed else None,
            table.game.settings.public() if typed else None,
        )

    def refresh(self, table: Table) -> None:
        """Announce whatever has changed in how the table is listed."""
        rest = (*table.seat_ids(), len(table.observers), table.status, table.join_policy)
        old, new = self._listings.get(table.id), _Listing(table.visibility, table.host_id, rest)
        if new == old:
            return
        self._listings[table.id] = new
        if table.visibility == "public" and table.status != "playing":
            self._open.setdefault(table.id)
        else:
            self._open.pop(table.id, None)
        before = self._audience(table, old) if old else {}
        after = self._audience(table, new)
        same = old is not None and old.visibility == new.visibility
        kept = {client: None for client in after if same and client in before}
        self._tell_removed(table, (client for client in before if client not in kept))
        self._tell(table, "TABLE_CREATED", (client for client in after if client not in kept))
        self._tell(table, "TABLE_UPDATED", kept)

    def remove(self, table: Table) -> None:
        self._open.pop(table.id, None)
        if listing := self._listings.pop(table.id, None):
            self._tell_removed(table, self._audience(table, listing))

    def statistics(self) -> dict[str, int]:
        return {"lobby_sockets": len(self.sockets), "listings": len(self._listings)}

    def _can_join(self, table: Table, player_id: str | None) -> bool:
        if None not in table.seats or (table.chips and table.chips.hosted_only()):
            return False
        if table.join_policy == "friends-only" and player_id is not None:
            return self._access.policy_admits(table, player_id)
        return table.join_policy == "open"

    def _audience(self, table: Table, listing: _Listing) -> dict[Client, None]:
        if listing.visibility == "public":
            return {client: None for client, games in self.sockets.items() if games.takes(table)}
        if listing.visibility == "friends-only":
            return dict.fromkeys(self._sockets_of(table, self._friends.of(listing.host_id)))
        return {}

    def _sockets_of(self, table: Table, player_ids: Iterable[str]) -> Iterator[Client]:
        for player_id in player_ids:
            for client in self._runtime.hub.clients_of(player_id):
                if self.sockets.get(client, GameFilter()).takes(table):
                    yield client

    def _friendship_changed(self, one: str, other: str, friends: bool) -> None:
        for host_id, friend_id in ((one, other), (other, one)):
            for table in self._directory.of(host_id):
                if table.host_id == host_id and table.visibility == "friends-only":
                    sockets = self._sockets_of(table, (friend_id,))
                    if friends:
                        self._tell(table, "TABLE_CREATED", sockets)
                    else:
                        self._tell_removed(table, sockets)

    def _tell(self, table: Table, type: str, clients: Iterable[Client]) -> None:
        # Recipients differ only in `canJoin`, so there are two messages at most.
        groups: dict[bool, list[Connection]] = {}
        personal = table.join_policy == "friends-only"
        anyone = self._can_join(table, None)
        for client in clients:
            can_join = self._can_join(table, client.player_id) if personal else anyone
            groups.setdefault(can_join, []).append(client.connection)
        for can_join, connections in groups.items():
            payload = msgspec.to_builtins(self.row(table, None, typed=True)) | {
                "host": table.host_id,
                "seats": table.by_seat(table.seat_ids()),
                "status": table.status,
                "canJoin": can_join,
            }
            self._runtime.journal.send(connections, encode_message(type, payload))

    def _tell_removed(self, table: Table, clients: Iterable[Client]) -> None:
        if connections := [client.connection for client in clients]:
            message = encode_message("TABLE_REMOVED", {"tableId": table.id})
            self._runtime.journal.send(connections, message)
