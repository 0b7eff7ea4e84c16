"""What the server sends to a socket about the tables that it has joined."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Raw, UnsetType

from realtime.runtime.wire import ServerMessage
from realtime.table.view import Person, ShownPrompt, TableView

LeftReason = Literal["left", "kicked", "ended", "set_aside", "not_at_table"]
# These are encoded once, for all who get them. The title names the schema in OpenAPI.
EncodedEvent = Annotated[Raw, Meta(title="TableEvent")]
EncodedPrompt = Annotated[Raw, Meta(title="ShownPrompt")]


class ShownEnding(msgspec.Struct):
    """What ended a table, and who, if it was a player."""

    cause: Literal["host", "operator", "idle", "last_player_left", "competition"]
    by: Person | None


class Joined(ServerMessage):
    type = "JOINED"
    table_id: str


class WholeTable(ServerMessage):
    """The table as it is now, to start from. The next UPDATE has the next `seq`."""

    type = "SNAPSHOT"
    table_id: str
    seq: int
    game_type: str
    view: TableView
    prompt: ShownPrompt | UnsetType = UNSET
    missed: list[EncodedEvent] | UnsetType = UNSET
    # For a lean JOIN.
    handle: int | UnsetType = UNSET
    shorthand: dict[str, Any] | UnsetType = UNSET


class TableUpdate(ServerMessage):
    """One change. `seq` grows by one each time, so a gap means loss."""

    type = "UPDATE"
    table_id: str
    seq: int
    events: list[EncodedEvent]
    view: TableView | UnsetType = UNSET
    prompt: EncodedPrompt | UnsetType = UNSET


class Left(ServerMessage):
    """There is a `reason` unless this answers a LEAVE."""

    type = "LEFT"
    table_id: str
    reason: LeftReason | None = None
    ending: ShownEnding | None = None


class Kicked(ServerMessage):
    type = "KICKED_FROM_TABLE"
    table_id: str
