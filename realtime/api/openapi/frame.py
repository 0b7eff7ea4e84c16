"""What every table adds to its game's view, and the events of any table."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import Meta

from realtime.tables.table import JoinPolicy, SeatName, Visibility
from realtime.tables.views import Person, SeatIds, Seats

Instant = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
TableStatus = Literal["waiting", "playing", "active"]


class Nothing(TypedDict):
    pass


class Prompt(TypedDict):
    """A decision. Send back `turn` and an entry of `legal`.

    In place of an entry's `min` and `max`, send an `amount` between them. In place of `choose` and
    `from`, send `cards`: that many of those.
    """

    turn: int
    legal: list[dict[str, Any]]
    deadline: Instant | None


class DueSeat(TypedDict):
    seat: SeatName
    deadline: Instant | None


class TableDetails(TypedDict):
    hostPlayerId: str
    status: TableStatus
    finished: bool
    winners: Annotated[list[SeatName] | None, Meta(description="Null until the game is finished.")]
    visibility: Visibility
    joinPolicy: JoinPolicy
    spectating: bool
    spectatorOnly: bool
    settings: dict[str, Any]
    hands: int
    away: list[SeatName]
    toAct: list[DueSeat]


class _Frame(TypedDict):
    tableId: str
    name: str | None
    seq: int
    mySeat: SeatName | None
    observers: list[Person]
    isHost: bool
    hostSeat: SeatName | None
    table: TableDetails


class WaitingView(_Frame):
    """A table whose seats are not yet full."""

    gameType: str
    status: Literal["waiting"]
    seats: Seats


class InPlay(_Frame, total=False):
    status: Annotated[Literal["spectating"], Meta(description="For a spectator.")]
    seats: Annotated[Seats, Meta(description="For a spectator.")]
    gameId: Annotated[str | None, Meta(description="For a player.")]
    players: Annotated[SeatIds, Meta(description="For a player.")]
    playerNames: Annotated[Seats, Meta(description="For a player.")]
    prompt: Annotated[Prompt, Meta(description="For a player who is due.")]


class AboutTable(TypedDict):
    tableId: str


class AboutSeat(TypedDict):
    seat: SeatName


class AboutPlayer(TypedDict):
    playerId: str


class SeatChange(AboutSeat):
    """It names the player when the host has moved one."""

    playerId: NotRequired[str]


class Disconnection(AboutSeat):
    reconnectWindowSeconds: float


class Kicking(AboutPlayer):
    seat: SeatName | None


class HostChange(TypedDict):
    newHostPlayerId: str
    newHostSeat: SeatName


class VisibilityChange(AboutTable):
    visibility: Visibility
    oldVisibility: Visibility
    joinPolicy: JoinPolicy


class ChatLine(AboutPlayer):
    username: str
    text: str


EVENTS: dict[str, Any] = {
    "SEAT_TAKEN": SeatChange,
    "SEAT_VACATED": SeatChange,
    "OBSERVER_JOINED": AboutPlayer,
    "OBSERVER_LEFT": AboutPlayer,
    "PLAYER_KICKED": Kicking,
    "PLAYER_DISCONNECTED": Disconnection,
    "PLAYER_RECONNECTED": AboutSeat,
    "HOST_CHANGED": HostChange,
    "TABLE_VISIBILITY_CHANGED": VisibilityChange,
    "TABLE_UPDATED": AboutTable,
    "GAME_STARTED": Nothing,
    "CHAT": ChatLine,
}
