"""Where friends are, and going there."""

from typing import Literal

from realtime.api.native.tables.lookups import AtTable, newcomer
from realtime.api.routing import Routes, Shape
from realtime.engine.engine import Engine
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.instants import iso
from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.observers import Arrive
from realtime.table.state import Table, Visibility
from realtime.table.view import Person

routes = Routes("Friends")


class TableInfo(Shape):
    table_name: str | None


class Friend(Person):
    since: str
    presence_status: Literal["in-game", "online", "offline"]
    table_info: TableInfo | None


class Requester(Person):
    sent_at: str


class FriendList(Shape):
    friends: list[Friend]
    pending: list[Requester]


class VisibleTable(AtTable):
    name: str | None
    host_player_id: str
    status: str
    visibility: Visibility
    spectating: bool


class FriendsTable(Shape, omit_defaults=True):
    table: VisibleTable | None
    can_go_to_table: bool | None = None


@routes.get("/api/friends")
def list_friends(player: Player, players: Players, engine: Engine, runtime: Runtime) -> FriendList:
    """Friends with their presence, and incoming requests."""
    friends = []
    for friend_id, since in players.friends.of(player.id).items():
        friend = Friend(
            friend_id, engine.people.person(friend_id).username, iso(since), "offline", None
        )
        online = bool(runtime.hub.clients_of(friend_id))
        seated = [t for t in _tables_of(engine, friend_id) if t.seat_of(friend_id) is not None]
        gone = friend_id in engine.index.signed_off or not any(
            t.is_present(friend_id) for t in seated
        )
        if seated and (online or not gone):
            name = seated[0].name if _is_visible(engine, seated[0], player.id) else None
            friend.presence_status, friend.table_info = "in-game", TableInfo(name)
        elif online:
            friend.presence_status = "online"
        friends.append(friend)
    pending = [
        Requester(requester_id, engine.people.person(requester_id).username, iso(sent_at))
        for requester_id, sent_at in players.friends.pending_for(player.id).items()
    ]
    return FriendList(friends, pending)


@routes.get("/api/friends/<player_id>/table", refusals=(400, 403))
def friends_table(player: Player, players: Players, engine: Engine, player_id: str) -> FriendsTable:
    """The table that a friend is at, if the caller may see it."""
    for table in _tables_of(engine, _friend(players, player, player_id)):
        if _is_visible(engine, table, player.id):
            shown = VisibleTable(
                table.id,
                table.name,
                table.host_id,
                table.status,
                table.visibility,
                table.spectating,
            )
            visitor = engine.people.visitor(table, player.id)
            may_watch = table.spectating and not access.is_barred(table, visitor)
            return FriendsTable(shown, may_watch or access.may_sit(table, visitor))
    return FriendsTable(None)


@routes.post("/api/friends/<player_id>/go-to-table", refusals=(400, 403, 404, 409))
def go_to_table(player: Player, players: Players, engine: Engine, player_id: str) -> AtTable:
    """Arrive at a friend's table as an observer."""
    theirs = _tables_of(engine, _friend(players, player, player_id))
    if not theirs:
        raise Refusal(404, "TABLE_NOT_FOUND", "Your friend is not at a table.")
    for table in theirs:
        if _is_visible(engine, table, player.id):
            engine.execute(table, Arrive(newcomer(engine, table, player)))
            return AtTable(table.id)
    raise Refusal(403, "FORBIDDEN", "Your friend's table is not open to you.")


def _friend(players: Players, player: Player, text: str) -> str:
    friend_id = as_uuid(text)
    if friend_id is None:
        raise Refusal(400, "INVALID_PLAYER", "A player's id is a UUID.")
    if not players.friends.are_friends(player.id, friend_id):
        raise Refusal(403, "NOT_FRIENDS", "That player is not your friend.")
    return friend_id


def _tables_of(engine: Engine, player_id: str) -> list[Table]:
    """Unfinished tables, those with a seat first."""
    held = [t for t in engine.index.of(player_id) if t.holds(player_id) and not t.finished]
    return sorted(held, key=lambda table: player_id in table.observers)


def _is_visible(engine: Engine, table: Table, player_id: str) -> bool:
    return table.holds(player_id) or access.may_see(table, engine.people.visitor(table, player_id))
