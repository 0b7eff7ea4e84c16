"""The sockets that follow tables by the lean protocol."""

import itertools
from typing import Any

from realtime.directory.people import People
from realtime.runtime.context import Runtime
from realtime.runtime.hub import Client
from realtime.runtime.refusal import Refusal
from realtime.table.change import Change
from realtime.table.mirror import Mirror
from realtime.table.state import Table
from realtime.table.stream import by_viewer
from realtime.table.view import Views


class _Room:
    __slots__ = ("clients", "handle", "mirror", "table")

    def __init__(self, table: Table, handle: int, mirror: Mirror) -> None:
        self.table = table
        self.handle = handle
        self.mirror = mirror
        self.clients: list[Client] = []


class LeanRooms:
    def __init__(self, runtime: Runtime, people: People) -> None:
        self._send = runtime.journal.send
        self._views_of = people.views
        self._by_table: dict[str, _Room] = {}
        self._by_handle: dict[int, _Room] = {}
        # Never used twice, so that a late answer cannot reach another table.
        self._handles = itertools.count()

    def table_of(self, handle: int, client: Client) -> Table:
        room = self._by_handle.get(handle)
        if room is None or client not in room.clients:
            raise Refusal(404, "NOT_JOINED", f"This socket has no table with the handle {handle}.")
        return room.table

    def enter(self, views: Views, client: Client) -> tuple[int, dict[str, Any]]:
        """The client is being sent a snapshot. Returns its handle and shorthand."""
        table = views.table
        room = self._by_table.get(table.id)
        if room is None:
            room = _Room(table, next(self._handles), Mirror(table, self._views_of))
        room.mirror.add(views, client.player_id)
        self._by_table[table.id] = self._by_handle[room.handle] = room
        if client not in room.clients:
            room.clients.append(client)
        return room.handle, room.mirror.shorthand(table)

    def exit(self, table_id: str, client: Client) -> None:
        room = self._by_table.get(table_id)
        if room is not None and client in room.clients:
            room.clients.remove(client)
            room.mirror.keep_only(other.player_id for other in room.clients)
            if not room.clients:
                del self._by_table[table_id], self._by_handle[room.handle]

    def start_afresh(self, table: Table) -> None:
        """Every client is about to be sent a snapshot."""
        if room := self._by_table.get(table.id):
            room.mirror = Mirror(table, self._views_of)
            for client in room.clients:
                room.mirror.add(self._views_of(table), client.player_id)

    def send(self, table: Table, change: Change) -> int:
        """Returns how many lean sockets the room has."""
        room = self._by_table.get(table.id)
        if room is None:
            return 0
        if (steps := room.mirror.advance(table, change)) is not None:
            public, own = by_viewer([b"[%d" % room.handle, *steps])
            crowd = []
            for client in room.clients:
                if client.revoked:
                    continue
                if client.player_id in own:
                    self._send((client.connection,), b",".join(own[client.player_id]) + b"]")
                else:
                    crowd.append(client.connection)
            if crowd:
                self._send(crowd, b",".join(public) + b"]")
        return len(room.clients)
