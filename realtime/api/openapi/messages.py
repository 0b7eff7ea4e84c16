"""What the server sends on the tables' socket, and the relay's messages."""

from typing import Any, Literal, NotRequired, TypedDict

from realtime.api.native.tables.socket import JoinDenied
from realtime.api.openapi.schemas import AnyOf
from realtime.api.openapi.views import TableView
from realtime.directory.links import InviteWithdrawn
from realtime.directory.listing import Row
from realtime.engine.invitations import InviteDeclined, InviteReceived
from realtime.engine.rooms import Left
from realtime.table.state import Status
from realtime.table.view import SeatIds, ShownPrompt


class Nothing(TypedDict):
    pass


class AboutTable(TypedDict):
    tableId: str


class TableEvent(AnyOf):
    """Something that happened at a table. Each watcher gets only those that it may see."""

    # They depend on the games that a server offers.
    options = ()


class PluginEvent(TypedDict):
    """A plug-in game chooses its own events."""

    type: str
    payload: Any


class Snapshot(AboutTable):
    """The whole table, to start from. The next UPDATE has the next `seq`."""

    seq: int
    gameType: str
    view: TableView
    missed: NotRequired[list[TableEvent]]
    prompt: NotRequired[ShownPrompt]
    # For a lean JOIN.
    handle: NotRequired[int]
    shorthand: NotRequired[dict[str, Any]]


class Update(AboutTable):
    """One change. `seq` grows by one each time, so a gap means loss."""

    seq: int
    events: list[TableEvent]
    prompt: NotRequired[ShownPrompt]
    view: NotRequired[TableView]


class Acknowledgement(AboutTable):
    """Answers an ACT that brings this socket no UPDATE: a retry, or one from outside the room."""

    turn: int
    seq: int


class SocketError(TypedDict):
    """The socket stays open."""

    code: str
    error: str
    tableId: NotRequired[str]
    turn: NotRequired[int]


class Pong(TypedDict):
    """The latest `seq` of each table that this socket has joined."""

    seqs: dict[str, int]


class Listing(Row, kw_only=True):
    seats: SeatIds  # type: ignore[assignment]
    host: str
    status: Status


class FromPlayer(TypedDict):
    fromPlayerId: str
    fromUsername: str


NOTICES: dict[str, Any] = {
    "JOINED": AboutTable,
    "JOIN_DENIED": JoinDenied,
    "SNAPSHOT": Snapshot,
    "UPDATE": Update,
    "ACK": Acknowledgement,
    "ERROR": SocketError,
    "LEFT": Left,
    "PONG": Pong,
    "KICKED_FROM_TABLE": AboutTable,
    "JOINED_LOBBY": Nothing,
    "LEFT_LOBBY": Nothing,
    "TABLE_CREATED": Listing,
    "TABLE_UPDATED": Listing,
    "TABLE_REMOVED": AboutTable,
    "INVITE_RECEIVED": InviteReceived,
    "INVITE_DECLINED": InviteDeclined,
    "INVITE_WITHDRAWN": InviteWithdrawn,
    "FRIEND_REQUEST_RECEIVED": FromPlayer,
    "FRIEND_REQUEST_ACCEPTED": FromPlayer,
}


class RelayRequest(TypedDict):
    """`value` is a patch of the table's state for `update`, and any object for `camera`."""

    type: Literal["update", "camera", "sync", "connect"]
    timestamp: NotRequired[int]
    value: NotRequired[dict[str, Any]]


class RelayMessage(TypedDict):
    """`value` is the player's view for `sync`, a patch for `update`, and a sentence for `error`."""

    type: Literal["sync", "update", "camera", "error"]
    playerId: str
    timestamp: int
    value: dict[str, Any] | str


class MoveRequest(TypedDict):
    """With `protocol=moves`. `value` is the move, named by its `do`, and `n` marks its answer."""

    type: Literal["move", "sync", "ping"]
    n: NotRequired[int]
    value: NotRequired[dict[str, Any]]


class MoveMessage(TypedDict):
    """With `protocol=moves`. In an `update`, `value` has the whole of each thing that changed."""

    type: Literal["sync", "update", "error", "pong"]
    you: NotRequired[str]
    now: NotRequired[int]
    expiresAt: NotRequired[int | None]
    value: NotRequired[dict[str, Any] | str]
    answers: NotRequired[list[dict[str, Any]]]
