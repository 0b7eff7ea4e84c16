"""A table's room is the sockets that have joined it. This sends each what it may see."""

from collections.abc import Container, Sequence
from enum import IntEnum
from typing import Any

import msgspec
from msgspec import UNSET, Raw, UnsetType

from realtime.directory.people import People
from realtime.engine.lean_rooms import LeanRooms
from realtime.engine.messages import Joined, Left, LeftReason, ShownEnding, TableUpdate, WholeTable
from realtime.runtime.context import Runtime
from realtime.runtime.hub import Client
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Connection, encode_json, encode_message
from realtime.table import access
from realtime.table.change import Change
from realtime.table.chat import without_lines_of
from realtime.table.state import Ending, Table
from realtime.table.stream import Secret, Update, by_viewer, visible
from realtime.table.view import TableView

# Those who sit or observe are limited already. This is for those who look at a table's free seats.
ONLOOKERS_PER_ROOM = 200


class Mode(IntEnum):
    """What a socket is sent for each change."""

    EVENTS = 0
    BATCH = 1
    VIEW_WHEN_PROMPTED = 2
    VIEW_ALWAYS = 3
    LEAN = 4


# Looking a member up in its enum is slow, and this is asked of every socket at every move.
_BATCH, _LEAN = Mode.BATCH, Mode.LEAN


class Rooms:
    def __init__(self, runtime: Runtime, people: People) -> None:
        self._send = runtime.journal.send
        self._hub = runtime.hub
        self._people = people
        self._rooms: dict[str, dict[Client, Mode]] = {}
        self.lean = LeanRooms(runtime, people)

    def sockets(self, table_id: str) -> dict[Client, Mode]:
        return self._rooms.get(table_id, {})

    def check_room_for(self, table: Table, player_id: str) -> None:
        room = self.sockets(table.id)
        if len(room) >= ONLOOKERS_PER_ROOM and not access.belongs(table, player_id):
            onlookers = sum(not access.belongs(table, client.player_id) for client in room)
            if onlookers >= ONLOOKERS_PER_ROOM:
                raise Refusal(429, "LIMIT_REACHED", "Too many sockets are looking at this table.")

    def enter(self, table: Table, client: Client, mode: Mode, since: int | None) -> None:
        """Add a socket, or change its mode, and bring it up to date."""
        room = self._rooms.setdefault(table.id, {})
        if room.get(client) is _LEAN:
            self.lean.exit(table.id, client)
        room[client] = mode
        self._hub.reply(client, Joined(table.id))
        if mode is Mode.EVENTS:
            return
        missed = [] if since is None else table.stream.after(since)
        missed = [without_lines_of(update, self._people.is_gone) for update in missed]
        # Past views are not kept, so a socket that wants them starts afresh.
        if mode is not Mode.BATCH or not missed:
            self._send_snapshot(table, client, mode, missed)
            return
        for update in missed:
            seen = visible(update.events, client.player_id)
            self._send((client.connection,), _encode_update(table, update, seen, client.player_id))

    def exit(self, table_id: str, client: Client) -> bool:
        """Take a socket out. True if it was the last that its player had in the room."""
        room = self.sockets(table_id)
        mode = room.pop(client, None)
        if mode is None:
            return False
        if mode is _LEAN:
            self.lean.exit(table_id, client)
        if not room:
            del self._rooms[table_id]
        return all(other.player_id != client.player_id for other in room)

    def dismiss(self, table: Table, players: Container[str], left: Left) -> None:
        for client, mode in list(self.sockets(table.id).items()):
            if client.player_id in players:
                self.exit(table.id, client)
                if mode is not Mode.EVENTS:
                    self._hub.reply(client, left)

    def close(self, table: Table, reason: LeftReason, ending: Ending | None) -> None:
        everybody = {client.player_id for client in self.sockets(table.id)}
        shown = self.show_ending(ending) if ending else None
        self.dismiss(table, everybody, Left(table.id, reason, shown))

    def show_ending(self, ending: Ending) -> ShownEnding:
        by = self._people.person(ending.player_id) if ending.player_id else None
        return ShownEnding(ending.cause, by)

    def start_afresh(self, table: Table) -> None:
        self.lean.start_afresh(table)
        for client, mode in self.sockets(table.id).items():
            if mode is not Mode.EVENTS:
                self._send_snapshot(table, client, mode, ())

    def send(self, table: Table, change: Change) -> None:
        """Encode once for all whom the update does not name, and once for each that it does."""
        room, update = self.sockets(table.id), change.update
        lean_sockets = self.lean.send(table, change)
        if update is None:
            return
        if Secret in map(type, update.events):
            self._tell_sockets_outside(table, update)
        if lean_sockets == len(room):
            return
        public, own = by_viewer(update.events)
        crowd: list[Connection] = []
        for client, mode in room.items():
            player_id = client.player_id
            if mode is _LEAN or client.revoked:
                continue
            if mode is not _BATCH:
                # There is no view of a table that has ended.
                as_mode = min(mode, _BATCH) if change.ending else mode
                self._send_alone(table, update, own.get(player_id, public), client, as_mode)
            elif player_id in own or player_id in update.prompts:
                text = _encode_update(table, update, own.get(player_id, public), player_id)
                self._send((client.connection,), text)
            else:
                crowd.append(client.connection)
        if crowd:
            self._send(crowd, _encode_update(table, update, public, None))

    def _send_snapshot(
        self, table: Table, client: Client, mode: Mode, missed: Sequence[Update]
    ) -> None:
        views = self._people.views(table)
        view = views.whole(client.player_id)
        whole = WholeTable(table.id, table.seq, table.game_type, view, view.get("prompt", UNSET))
        if missed:
            seen = visible([e for update in missed for e in update.events], client.player_id)
            whole.missed = list(map(Raw, seen))
        if mode is _LEAN:
            whole.handle, whole.shorthand = self.lean.enter(views, client)
        self._hub.reply(client, whole)

    def _send_alone(
        self, table: Table, update: Update, events: list[bytes], client: Client, mode: Mode
    ) -> None:
        player_id, to = client.player_id, (client.connection,)
        if mode is Mode.EVENTS:
            for event in events:
                self._send(to, event)
            return
        prompted = mode is Mode.VIEW_WHEN_PROMPTED and player_id in update.prompts
        with_view = prompted or mode is Mode.VIEW_ALWAYS
        view = self._people.view(table, player_id) if with_view else UNSET
        self._send(to, _encode_update(table, update, events, player_id, view))

    def _tell_sockets_outside(self, table: Table, update: Update) -> None:
        """A seated player's own events also reach their sockets that are not in the room."""
        room = self.sockets(table.id)
        for secret in update.events:
            if isinstance(secret, Secret) and not (secret.except_ or secret.in_room_only):
                for player_id in secret.players:
                    clients = self._hub.clients_of(player_id)
                    outside = [client.connection for client in clients if client not in room]
                    if outside and table.seat_of(player_id) is not None:
                        self._send(outside, _naming_its_table(table, secret.json))


def _encode_update(
    table: Table,
    update: Update,
    events: list[bytes],
    viewer: str | None,
    view: TableView | UnsetType = UNSET,
) -> bytes:
    prompt = Raw(update.prompts[viewer]) if viewer in update.prompts else UNSET
    # As one item, which saves wrapping each.
    listed = [Raw(b",".join(events))] if events else []
    return encode_message(TableUpdate(table.id, update.seq, listed, view, prompt))


def _naming_its_table(table: Table, event: bytes) -> bytes:
    message: dict[str, Any] = msgspec.json.decode(event)
    # A plug-in's payload need not be an object.
    (message["payload"] if isinstance(message["payload"], dict) else message)["tableId"] = table.id
    return encode_json(message)
