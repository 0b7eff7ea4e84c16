"""The socket at `/`, for every refereed game."""

import contextlib
from codecs import BOM_UTF8

import msgspec

from realtime.api.native.players.auth import SocketIdentity
from realtime.api.native.tables import messages
from realtime.api.native.tables.lookups import newcomer
from realtime.api.native.tables.messages import (
    ActPayload,
    Answer,
    ChatPayload,
    ClientMessage,
    JoinDenied,
    JoinPayload,
    TypedMessage,
)
from realtime.api.routing import Routes, Shape
from realtime.community.service import Community
from realtime.competitions.followers import Followers
from realtime.engine.engine import Engine
from realtime.engine.messages import Left, ShownEnding
from realtime.engine.rooms import Mode
from realtime.games.actions import Action
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.hub import Client
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import BAD_JSON, Connection, ServerMessage
from realtime.table import access
from realtime.table.chat import Say, within_earshot
from realtime.table.chips import Ready
from realtime.table.observers import Arrive, check_arrival
from realtime.table.play import Act
from realtime.table.presence import Connect, Disconnect
from realtime.table.state import Table

routes = Routes("Socket")

SOCKETS_PER_PLAYER = 20
ROOMS_PER_SOCKET = 250
# For the sake of the people who read it.
CHAT_RATE = (100, 50.0)
MESSAGE_BYTES = 8 * 1024

_decode = msgspec.json.Decoder(TypedMessage).decode
_decode_answer = msgspec.json.Decoder(Answer).decode


class TableSockets:
    """What all of these sockets share."""

    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        engine: Engine,
        followers: Followers,
        community: Community,
    ) -> None:
        self.community = community
        self.sanctions = players.sanctions
        self.followers = followers
        self.runtime = runtime
        self.hub = runtime.hub
        self.friends = players.friends
        self.engine = engine
        self.chat_rate = runtime.rate_limit(*CHAT_RATE, "chat messages")


class SocketQuery(Shape):
    table_id: str | None = None


class TableSocket:
    __slots__ = ("_client", "_first_table", "_identity", "_rooms", "_shared")
    message_bytes = MESSAGE_BYTES

    def __init__(self, shared: TableSockets, who: SocketIdentity, first: Table | None) -> None:
        self._shared = shared
        self._identity = who
        self._first_table = first
        # May still name a room that the server has put this socket out of.
        self._rooms: list[str] = []

    def opened(self, connection: Connection) -> None:
        who, engine = self._identity, self._shared.engine
        player = who.player
        self._client = Client(connection, who.address, player.id, who.credential)
        self._shared.hub.add(self._client)
        table, self._first_table = self._first_table, None
        if table is not None:
            visitor = engine.people.visitor(table, player.id)
            if not access.may_view(table, visitor):
                engine.execute(table, Arrive(visitor, by_socket=True))
            self._enter(table, JoinPayload(table.id, batch=True))
        self._shared.community.board.greet(self._client)

    def received(self, message: bytes) -> None:
        if self._client.revoked or self._shared.runtime.stopping:
            return
        decoded: ClientMessage | None = None
        try:
            message = message.removeprefix(BOM_UTF8).lstrip()
            if message[:1] == b"[":
                decoded = _decode_answer(message)
                table = self._shared.engine.rooms.lean.table_of(decoded.handle, self._client)
                self._act(table, decoded.turn, decoded.action)
                return
            decoded = _decode(message)
            if isinstance(decoded, messages.Act):
                act = decoded.payload
                self._act(self._shared.engine.index.get(act.table_id), act.turn, act.action)
            else:
                self._handle(decoded)
        except BAD_JSON as error:
            self._refuse(Refusal(400, "BAD_MESSAGE", f"The message is not valid: {error}."), None)
        except Refusal as error:
            self._refuse(error, getattr(decoded, "payload", decoded))

    def closed(self) -> None:
        client, hub, engine = self._client, self._shared.hub, self._shared.engine
        hub.remove(client)
        self._shared.followers.unfollow(client)
        engine.listing.sockets.pop(client, None)
        if not hub.clients_of(client.player_id) and engine.index.has_player(client.player_id):
            engine.index.signed_off.add(client.player_id)
        for table in self._joined():
            with contextlib.suppress(Refusal):
                self._exit(table)

    def _handle(self, message: ClientMessage) -> None:
        engine = self._shared.engine
        match message:
            case messages.Join(payload):
                self._join(payload)
            case messages.Leave(payload):
                if table := engine.index.find(payload.table_id):
                    self._exit(table)
                self._reply(Left(payload.table_id))
            case messages.Chat(payload):
                self._chat(engine.index.get(payload.table_id), payload)
            case messages.Ready(payload):
                table = engine.index.find(payload.table_id)
                if table and self._client in engine.rooms.sockets(table.id):
                    engine.execute(table, Ready(self._client.player_id))
            case messages.WatchListing(payload):
                wanted = engine.listing.game_filter(payload.game_type if payload else None)
                engine.listing.sockets[self._client] = wanted
                self._reply(messages.WatchingListing())
            case messages.UnwatchListing():
                engine.listing.sockets.pop(self._client, None)
                self._reply(messages.NotWatchingListing())
            case messages.Follow(payload):
                self._shared.followers.follow(self._client, payload.competition_id)
            case messages.Unfollow(payload):
                self._shared.followers.unfollow(self._client, payload.competition_id)
            case messages.Ping():
                self._reply(messages.Pong({table.id: table.seq for table in self._joined()}))

    def _act(self, table: Table, turn: int, action: Action | int) -> None:
        client, engine = self._client, self._shared.engine
        command = Act(client.player_id, turn, action)
        is_in_room = client in engine.rooms.sockets(table.id)
        change = engine.execute(table, command)
        if not (change.move and is_in_room):
            seq = command.accepted_seq(table, change)
            self._reply(messages.Acknowledgement(table.id, turn, seq))

    def _chat(self, table: Table, payload: ChatPayload) -> None:
        shared, speaker = self._shared, self._client.player_id
        shared.sanctions.check_may_write(self._identity.player)
        shared.chat_rate.check(speaker)
        name = shared.engine.people.names([*table.people, speaker])[speaker]
        blockers = [id for id in within_earshot(table) if shared.friends.blocks(id, speaker)]
        shared.engine.execute(table, Say(speaker, name, payload.text, payload.id, blockers))
        shared.chat_rate.spend(speaker)
        hearers = [id for id in within_earshot(table) if id not in blockers]
        address, text = self._client.address, payload.text.strip()
        shared.community.chat.add(speaker, address, table.id, text, hearers)

    def _join(self, payload: JoinPayload) -> None:
        engine, table_id, player_id = self._shared.engine, payload.table_id, self._client.player_id
        try:
            table = engine.index.find(table_id)
            if table is None:
                denial = JoinDenied(table_id, "table_not_found", self._ending_of(table_id))
            elif not access.may_view(table, engine.people.visitor(table, player_id)):
                denial = JoinDenied(table_id, "not_seated_or_observing")
            else:
                engine.rooms.check_room_for(table, player_id)
                self._enter(table, payload)
                return
        except Refusal as refusal:
            self._refuse(refusal, payload)
            denial = JoinDenied(table_id, "error")
        self._reply(denial)

    def _ending_of(self, table_id: str) -> ShownEnding | None:
        engine, player_id = self._shared.engine, self._client.player_id
        ended = engine.history.ended_table(table_id)
        if ended is None or ended.ending is None:
            return None
        visitor = engine.people.visitor(ended, player_id)
        may_know = player_id in ended.people or access.may_spectate(ended, visitor)
        return engine.rooms.show_ending(ended.ending) if may_know else None

    def _enter(self, table: Table, payload: JoinPayload) -> None:
        others = [room.id for room in self._joined() if room is not table]
        if len(others) >= ROOMS_PER_SOCKET:
            raise Refusal(429, "LIMIT_REACHED", f"A socket may join {ROOMS_PER_SOCKET} tables.")
        self._rooms = [*others, table.id]
        engine = self._shared.engine
        engine.rooms.enter(table, self._client, _mode(payload), payload.since)
        engine.execute(table, Connect(self._client.player_id, payload.paced))

    def _exit(self, table: Table) -> None:
        engine = self._shared.engine
        was_last = engine.rooms.exit(table.id, self._client)
        # When the server stops it closes every socket, and that must not mark players as away.
        if was_last and not self._shared.runtime.stopping:
            engine.execute(table, Disconnect(self._client.player_id))

    def _joined(self) -> list[Table]:
        engine = self._shared.engine
        joined = (id for id in self._rooms if self._client in engine.rooms.sockets(id))
        return [engine.index.by_id[table_id] for table_id in joined]

    def _reply(self, message: ServerMessage) -> None:
        self._shared.hub.reply(self._client, message)

    def _refuse(self, refusal: Refusal, about: object) -> None:
        table_id = about.table_id if isinstance(about, messages.OfTable) else None
        if isinstance(about, Answer):
            with contextlib.suppress(Refusal):
                table_id = self._shared.engine.rooms.lean.table_of(about.handle, self._client).id
        turn = about.turn if isinstance(about, ActPayload | Answer) else None
        self._reply(messages.SocketError(refusal.message, refusal.code, table_id, turn))


def _mode(payload: JoinPayload) -> Mode:
    if payload.lean:
        return Mode.LEAN
    if payload.views:
        return Mode.VIEW_ALWAYS if payload.views is True else Mode.VIEW_WHEN_PROMPTED
    return Mode.BATCH if payload.batch else Mode.EVENTS


@routes.socket("/")
def open_socket(who: SocketIdentity, shared: TableSockets, query: SocketQuery) -> TableSocket:
    player_id, engine = who.player.id, shared.engine
    crowded = len(shared.hub.clients_of(player_id)) >= SOCKETS_PER_PLAYER
    if crowded and shared.runtime.config.rate_limits:
        raise Refusal(429, "LIMIT_REACHED", f"A player may have {SOCKETS_PER_PLAYER} sockets.")
    table = engine.index.get(query.table_id) if query.table_id else None
    if table is not None and not access.may_view(table, engine.people.visitor(table, player_id)):
        check_arrival(table, newcomer(engine, table, who.player))
    elif table is not None:
        engine.rooms.check_room_for(table, player_id)
    return TableSocket(shared, who, table)
