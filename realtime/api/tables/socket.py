"""The socket at `/`, for every refereed game."""

import contextlib
from codecs import BOM_UTF8

import msgspec

from realtime.api.players.auth import SocketIdentity
from realtime.api.routing import Routes, Shape
from realtime.api.tables import messages
from realtime.api.tables.messages import ActPayload, ClientMessage, JoinPayload
from realtime.runtime.context import Runtime
from realtime.runtime.hub import Client
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import BAD_JSON, Connection, SocketLimits
from realtime.tables.service import Tables
from realtime.tables.table import Mode, Table, Watcher

routes = Routes("Socket")

SOCKETS_PER_PLAYER = 20
ROOMS_PER_SOCKET = 250
# Accepted moves are left out of this, since the game itself paces them.
MESSAGE_RATE = (400, 8.0)
LIMITS = SocketLimits(
    message_bytes=8 * 1024, backlog_bytes=256 * 1024, frames_per_second=500, frame_burst=1000
)
_UNLIMITED_RATE = LIMITS._replace(frames_per_second=1e9, frame_burst=10**9)

_decode = msgspec.json.Decoder(ClientMessage).decode


class TableSockets:
    """What all of these sockets share."""

    def __init__(self, runtime: Runtime, tables: Tables) -> None:
        self.runtime = runtime
        self.hub = runtime.hub
        self.tables = tables
        self.limits = LIMITS if runtime.config.rate_limits else _UNLIMITED_RATE
        self.rate = runtime.rate_limit(*MESSAGE_RATE, "messages")


class Opening(Shape):
    table_id: str | None = None


class TableSocket:
    __slots__ = ("_client", "_first_table", "_identity", "_rooms", "_shared")

    def __init__(self, shared: TableSockets, who: SocketIdentity, first: Table | None) -> None:
        self._shared = shared
        self._identity = who
        self._first_table = first
        # May still name a room that the server has put this socket out of.
        self._rooms: list[str] = []

    @property
    def limits(self) -> SocketLimits:
        return self._shared.limits

    def opened(self, connection: Connection) -> None:
        player_id, tables = self._identity.player.id, self._shared.tables
        self._client = Client(connection, player_id, self._identity.credential)
        self._shared.hub.add(self._client)
        table, self._first_table = self._first_table, None
        if table is not None:
            if not tables.access.may_view(table, player_id):
                tables.observing.arrive(table, player_id, passing=True)
            self._enter(table, Watcher(self._client, Mode.BATCH), None)

    def received(self, message: bytes) -> None:
        if self._client.revoked or self._shared.runtime.stopping:
            return
        decoded = None
        try:
            decoded = _decode(message.removeprefix(BOM_UTF8))
            if isinstance(decoded, messages.Act):
                self._act(decoded.payload)
            else:
                self._answer(decoded, None)
        except BAD_JSON as error:
            self._answer(None, Refusal(400, "BAD_MESSAGE", f"The message is not valid: {error}."))
        except Refusal as error:
            self._answer(decoded, error)

    def _answer(self, message: ClientMessage | None, refusal: Refusal | None) -> None:
        """Everything but an accepted move counts against the rate, refusals included."""
        about = getattr(message, "payload", None)
        try:
            self._shared.rate.spend(self._client.player_id)
            if refusal is not None:
                self._refuse(refusal, about)
            elif message is not None:
                self._handle(message)
        except Refusal as error:
            self._refuse(error, about)

    def closed(self) -> None:
        client, hub, tables = self._client, self._shared.hub, self._shared.tables
        hub.remove(client)
        tables.lobby.sockets.pop(client, None)
        if not hub.clients_of(client.player_id) and tables.directory.has_player(client.player_id):
            tables.directory.signed_off.add(client.player_id)
        for table in self._joined():
            with contextlib.suppress(Refusal):
                tables.presence.exit(table, client)

    def _handle(self, message: ClientMessage) -> None:
        tables = self._shared.tables
        match message:
            case messages.Join(payload):
                self._join(payload)
            case messages.Leave(payload):
                if table := tables.find(payload.table_id):
                    tables.presence.exit(table, self._client)
                self._reply("LEFT", {"tableId": payload.table_id})
            case messages.Chat(payload):
                tables.chat.say(tables.get(payload.table_id), self._client.player_id, payload.text)
            case messages.JoinLobby(payload):
                wanted = tables.lobby.game_filter(payload.game_type if payload else None)
                tables.lobby.sockets[self._client] = wanted
                self._reply("JOINED_LOBBY", {})
            case messages.LeaveLobby():
                tables.lobby.sockets.pop(self._client, None)
                self._reply("LEFT_LOBBY", {})
            case messages.Ping():
                self._reply("PONG", {"seqs": {table.id: table.seq for table in self._joined()}})

    def _act(self, payload: ActPayload) -> None:
        client, tables = self._client, self._shared.tables
        table = tables.get(payload.table_id)
        seq, retried = tables.referee.act(table, client.player_id, payload.turn, payload.action)
        watcher = tables.room.watcher(table, client)
        if retried or watcher is None:
            self._reply("ACK", {"tableId": table.id, "turn": payload.turn, "seq": seq})

    def _join(self, payload: JoinPayload) -> None:
        tables = self._shared.tables
        try:
            table = tables.find(payload.table_id)
            if table is None:
                reason = "table_not_found"
            elif not tables.access.may_view(table, self._client.player_id):
                reason = "not_seated_or_observing"
            else:
                tables.room.check_room_for(table, self._client.player_id)
                self._enter(table, Watcher(self._client, _mode(payload)), payload.since)
                return
        except Refusal as refusal:
            self._refuse(refusal, payload)
            reason = "error"
        self._reply("JOIN_DENIED", {"tableId": payload.table_id, "reason": reason})

    def _enter(self, table: Table, watcher: Watcher, since: int | None) -> None:
        others = [room.id for room in self._joined() if room is not table]
        if len(others) >= ROOMS_PER_SOCKET:
            raise Refusal(429, "LIMIT_REACHED", f"A socket may join {ROOMS_PER_SOCKET} tables.")
        self._rooms = [*others, table.id]
        self._shared.tables.presence.enter(table, watcher, since)

    def _joined(self) -> list[Table]:
        tables = self._shared.tables
        found = filter(None, map(tables.directory.by_id.get, self._rooms))
        return [table for table in found if tables.room.watcher(table, self._client)]

    def _reply(self, type: str, payload: object) -> None:
        self._shared.hub.reply(self._client, type, payload)

    def _refuse(self, refusal: Refusal, about: object) -> None:
        payload: dict[str, object] = {}
        if isinstance(about, messages.OfTable):
            payload["tableId"] = about.table_id
        if isinstance(about, ActPayload):
            payload["turn"] = about.turn
        self._reply("ERROR", payload | {"code": refusal.code, "error": refusal.message})


def _mode(payload: JoinPayload) -> Mode:
    if payload.views:
        return Mode.VIEW_ALWAYS if payload.views is True else Mode.VIEW_WHEN_PROMPTED
    return Mode.BATCH if payload.batch else Mode.EVENTS


@routes.socket("/")
def open_socket(who: SocketIdentity, shared: TableSockets, query: Opening) -> TableSocket:
    player_id, tables = who.player.id, shared.tables
    crowded = len(shared.hub.clients_of(player_id)) >= SOCKETS_PER_PLAYER
    if crowded and shared.runtime.config.rate_limits:
        raise Refusal(429, "LIMIT_REACHED", f"A player may have {SOCKETS_PER_PLAYER} sockets.")
    table = tables.get(query.table_id) if query.table_id else None
    if table is not None and not tables.access.may_view(table, player_id):
        tables.changes.spend(player_id)
        tables.observing.check_arrival(table, player_id)
    elif table is not None:
        tables.room.check_room_for(table, player_id)
    return TableSocket(shared, who, table)
