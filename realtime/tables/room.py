"""The sockets that have joined a table, and what each is sent."""

from collections.abc import Container

from realtime.runtime.context import Runtime
from realtime.runtime.hub import Client
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Connection, encode_json
from realtime.tables.access import Access
from realtime.tables.stream import Secret, Update, visible
from realtime.tables.table import Mode, Table, Watcher
from realtime.tables.views import Views

# Those who sit or observe are limited already. This is for those who look at a table's free seats.
ONLOOKERS_PER_ROOM = 200

# Looking a member up in its enum is slow, and this is asked of every watcher at every move.
_BATCH = Mode.BATCH
_UPDATE = b'{"type":"UPDATE","payload":{"tableId":"%b","seq":%d,"events":[%b]%b}}'


def _encode_update(table: Table, update: Update, viewer: str | None, extra: bytes = b"") -> bytes:
    if viewer in update.prompts:
        extra += b',"prompt":' + update.prompts[viewer]
    events = b",".join(visible(update, viewer))
    return _UPDATE % (table.id.encode(), update.seq, events, extra)


class Room:
    def __init__(self, runtime: Runtime, access: Access, views: Views) -> None:
        self._send = runtime.journal.send
        self._hub = runtime.hub
        self._access = access
        self._views = views

    def watcher(self, table: Table, client: Client) -> Watcher | None:
        for watcher in table.watchers:
            if watcher.client is client:
                return watcher
        return None

    def check_room_for(self, table: Table, player_id: str) -> None:
        def looks_on(player_id: str) -> bool:
            return player_id != table.host_id and not table.holds(player_id)

        crowded = len(table.watchers) >= ONLOOKERS_PER_ROOM and looks_on(player_id)
        if (
            crowded
            and sum(looks_on(w.client.player_id) for w in table.watchers) >= ONLOOKERS_PER_ROOM
        ):
            raise Refusal(429, "LIMIT_REACHED", "Too many sockets are looking at this table.")

    def enter(self, table: Table, watcher: Watcher, since: int | None) -> None:
        """Add a socket, or change its mode, and bring it up to date."""
        client = watcher.client
        if earlier := self.watcher(table, client):
            table.watchers.remove(earlier)
        table.watchers.append(watcher)
        self._hub.reply(client, "JOINED", {"tableId": table.id})
        if watcher.mode is Mode.EVENTS:
            return
        # Past views are not kept, so a socket that wants them starts afresh.
        resuming = since is not None and watcher.mode is Mode.BATCH
        missed = table.stream.after(since or 0) if resuming else []
        for update in missed:
            shown = visible(update, client.player_id)
            update.events = [e for e in shown if self._access.may_hear(client.player_id, e)]
            self._send((client.connection,), _encode_update(table, update, client.player_id))
        if not missed:
            self.send_snapshot(table, client)

    def send_snapshot(self, table: Table, client: Client) -> None:
        view = self._views.state(table, client.player_id)
        payload = {"tableId": table.id, "seq": table.seq, "gameType": table.game_type, "view": view}
        if "prompt" in view:
            payload["prompt"] = view["prompt"]
        self._hub.reply(client, "SNAPSHOT", payload)

    def broadcast(self, table: Table, update: Update) -> None:
        """Encode once for all whom the update does not name, and once for each that it does."""
        named: Container[str] = update.prompts
        if Secret in map(type, update.events):
            named = self._deliver_secrets(table, update)
        crowd: list[Connection] = []
        for watcher in table.watchers:
            client = watcher.client
            if client.revoked:
                continue
            if watcher.mode is not _BATCH:
                self._send_unbatched_or_with_view(table, update, watcher)
            elif client.player_id in named:
                self._send((client.connection,), _encode_update(table, update, client.player_id))
            else:
                crowd.append(client.connection)
        if crowd:
            self._send(crowd, _encode_update(table, update, None))

    def dismiss(self, table: Table, player_id: str | None, reason: str) -> None:
        """Stop sending to one player's sockets, or with None to all of them."""
        staying = []
        for watcher in table.watchers:
            if player_id not in (None, watcher.client.player_id):
                staying.append(watcher)
            elif watcher.mode is not Mode.EVENTS:
                self._hub.reply(watcher.client, "LEFT", {"tableId": table.id, "reason": reason})
        table.watchers = staying

    def dismiss_outsiders(self, table: Table) -> None:
        for watcher in table.watchers:
            if not self._access.may_view(table, watcher.client.player_id):
                self.dismiss(table, watcher.client.player_id, "not_at_table")

    def _send_unbatched_or_with_view(self, table: Table, update: Update, watcher: Watcher) -> None:
        player_id, to = watcher.client.player_id, (watcher.client.connection,)
        if watcher.mode is Mode.EVENTS:
            for event in visible(update, player_id):
                self._send(to, event)
            return
        extra = b""
        prompted = watcher.mode is Mode.VIEW_WHEN_PROMPTED and player_id in update.prompts
        if prompted or watcher.mode is Mode.VIEW_ALWAYS:
            extra = b',"view":' + encode_json(self._views.state(table, player_id))
        self._send(to, _encode_update(table, update, player_id, extra))

    def _deliver_secrets(self, table: Table, update: Update) -> set[str]:
        """Send players' own events to their sockets outside the room. Returns all who are named."""
        named = set(update.prompts)
        for secret in update.events:
            if isinstance(secret, Secret):
                named.update(secret.players)
                for player_id in () if secret.except_ else secret.players:
                    for client in self._hub.clients_of(player_id):
                        outside = self.watcher(table, client) is None
                        if outside and table.seat_of(player_id) is not None:
                            self._send((client.connection,), secret.json)
        return named
