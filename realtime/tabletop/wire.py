"""What goes over /ws, in each of its two protocols."""

from typing import Any, Literal, NotRequired, TypedDict

from realtime.tabletop.rules.moves import AnyMove

PatchRequestType = Literal["update", "camera", "sync", "connect"]
PatchMessageType = Literal["sync", "update", "camera", "error"]
MoveRequestType = Literal["move", "sync", "ping"]


class RelayRequest(TypedDict):
    """`value` is a patch of the table's state for `update`, and any object for `camera`."""

    type: PatchRequestType
    timestamp: NotRequired[int]
    value: NotRequired[dict[str, Any]]


class RelayMessage(TypedDict):
    """`value` is the player's view for `sync`, a patch for `update`, and a sentence for `error`."""

    type: PatchMessageType
    playerId: str
    timestamp: int
    value: dict[str, Any] | str


class MoveRequest(TypedDict):
    """With `protocol=moves`. `value` is the move, named by its `do`, and `n` marks its answer."""

    type: MoveRequestType
    n: NotRequired[int]
    value: NotRequired[AnyMove]


class MoveMessage(TypedDict):
    """With `protocol=moves`. In an `update`, `value` has the whole of each thing that changed."""

    type: Literal["sync", "update", "error", "pong", "notice"]
    you: NotRequired[str]
    now: NotRequired[int]
    expiresAt: NotRequired[int | None]
    value: NotRequired[dict[str, Any] | str | None]
    answers: NotRequired[list[dict[str, Any]]]
