"""What a client may send on the socket, and the answers that are not about a table's changes."""

from typing import Annotated, Literal

import msgspec

from realtime.api.routing import Shape
from realtime.engine.messages import ShownEnding
from realtime.games.actions import Action
from realtime.runtime.wire import ServerMessage

TableId = Annotated[str, msgspec.Meta(max_length=100)]
# OpenAPI finds this by its title, and puts there the actions of the games that a server offers.
ChosenAction = Annotated[Action, msgspec.Meta(title="Action")]


class OfTable(Shape, gc=False):
    table_id: TableId


class JoinPayload(OfTable):
    batch: bool = False
    since: int | None = None
    # Puts the view in each UPDATE, or in those that prompt the caller. Implies `batch`.
    views: bool | Literal["prompted"] = False
    # After a snapshot, only what changes: see docs/lean-protocol.md.
    lean: bool = False
    # With chips, the next deal waits a while for this player's READY.
    paced: bool = False


class ActPayload(OfTable):
    turn: int
    action: ChosenAction


class ChatPayload(OfTable):
    text: str
    # Comes back in the CHAT event, so that the sender can tell that the line arrived.
    id: Annotated[str, msgspec.Meta(max_length=64)] | None = None


class ListingPayload(Shape):
    game_type: str | None = None


class OfCompetition(Shape):
    competition_id: Annotated[str, msgspec.Meta(max_length=100)]


class Join(msgspec.Struct, tag="JOIN"):
    payload: JoinPayload


class Leave(msgspec.Struct, tag="LEAVE"):
    payload: OfTable


class Act(msgspec.Struct, tag="ACT", gc=False):
    payload: ActPayload


class Answer(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A lean client's ACT. `action` may be its place in the prompt's `legal`, from 0."""

    handle: int
    turn: int
    action: int | ChosenAction


class Chat(msgspec.Struct, tag="CHAT"):
    payload: ChatPayload


class Ready(msgspec.Struct, tag="READY"):
    payload: OfTable


class WatchListing(msgspec.Struct, tag="JOIN_LOBBY"):
    payload: ListingPayload | None = None


class UnwatchListing(msgspec.Struct, tag="LEAVE_LOBBY"):
    pass


class Follow(msgspec.Struct, tag="FOLLOW_COMPETITION"):
    payload: OfCompetition


class Unfollow(msgspec.Struct, tag="UNFOLLOW_COMPETITION"):
    payload: OfCompetition


class Ping(msgspec.Struct, tag="PING"):
    pass


TypedMessage = (
    Join | Leave | Act | Chat | Ready | WatchListing | UnwatchListing | Follow | Unfollow | Ping
)
ClientMessage = TypedMessage | Answer


class JoinDenied(ServerMessage):
    """`ending` is for those who were at a table that has lately ended, or could watch it."""

    type = "JOIN_DENIED"
    table_id: str
    reason: Literal["table_not_found", "not_seated_or_observing", "error"]
    ending: ShownEnding | None = None


class Acknowledgement(ServerMessage):
    """Answers an ACT that brings this socket no UPDATE: a retry, or one from outside the room."""

    type = "ACK"
    table_id: str
    turn: int
    seq: int


class SocketError(ServerMessage):
    """The socket stays open."""

    type = "ERROR"
    error: str
    code: str
    table_id: str | None = None
    turn: int | None = None


class WatchingListing(ServerMessage):
    type = "JOINED_LOBBY"


class NotWatchingListing(ServerMessage):
    type = "LEFT_LOBBY"


class Pong(ServerMessage):
    """The latest `seq` of each table that this socket has joined."""

    type = "PONG"
    seqs: dict[str, int]
