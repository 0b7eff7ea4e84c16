"""What any table announces, whatever its game. A class here is also its entry in OpenAPI."""

from typing import Any, ClassVar

import msgspec

from realtime.table.state import Ending, JoinPolicy, SeatName, Visibility


class TableEvent(msgspec.Struct, rename="camel", omit_defaults=True, gc=False):
    type: ClassVar[str]


class SeatTaken(TableEvent):
    """It names the player when the host has moved one."""

    type = "SEAT_TAKEN"
    seat: SeatName
    player_id: str | None = None


class SeatVacated(TableEvent):
    """It names the player when the host has moved one."""

    type = "SEAT_VACATED"
    seat: SeatName
    player_id: str | None = None


class ObserverJoined(TableEvent):
    type = "OBSERVER_JOINED"
    player_id: str


class ObserverLeft(TableEvent):
    type = "OBSERVER_LEFT"
    player_id: str


class PlayerRenamed(TableEvent):
    type = "PLAYER_RENAMED"
    player_id: str


class KickPending(TableEvent):
    """The player will be removed when the hand or match is over."""

    type = "KICK_PENDING"
    player_id: str
    seat: SeatName


class PlayerKicked(TableEvent):
    type = "PLAYER_KICKED"
    player_id: str
    seat: SeatName | None


class LeavingAfterHand(TableEvent):
    type = "LEAVING_AFTER_HAND"
    seat: SeatName
    leaving: bool


class PlayerDisconnected(TableEvent):
    type = "PLAYER_DISCONNECTED"
    seat: SeatName
    reconnect_window_seconds: int


class PlayerReconnected(TableEvent):
    type = "PLAYER_RECONNECTED"
    seat: SeatName


class ClockCalled(TableEvent):
    type = "CLOCK_CALLED"
    seat: SeatName


class TimedOut(TableEvent):
    """The move that was made for the seat follows."""

    type = "TIMED_OUT"
    seat: SeatName


class StandInStarted(TableEvent):
    """The server moves for this seat until its player is back."""

    type = "STAND_IN_STARTED"
    seat: SeatName


class HostChanged(TableEvent):
    type = "HOST_CHANGED"
    new_host_player_id: str
    new_host_seat: SeatName


class VisibilityChanged(TableEvent):
    type = "TABLE_VISIBILITY_CHANGED"
    table_id: str
    visibility: Visibility
    old_visibility: Visibility
    join_policy: JoinPolicy


class ViewChanged(TableEvent):
    """Something has changed that no other event tells. Read the view again."""

    type = "TABLE_UPDATED"
    table_id: str


class GameStarted(TableEvent):
    type = "GAME_STARTED"


class SeatsChanged(TableEvent):
    """The host has swapped or shuffled seats."""

    type = "SEATS_CHANGED"


class TablePaused(TableEvent):
    type = "TABLE_PAUSED"


class TableResumed(TableEvent):
    type = "TABLE_RESUMED"


class SettingsChanged(TableEvent):
    """If `pending`, this comes again when the hand is over and the change is made."""

    type = "SETTINGS_CHANGED"
    changes: dict[str, Any]
    pending: bool


class PlayAgainAsked(TableEvent):
    type = "PLAY_AGAIN_ASKED"
    seat: SeatName


class TimeBankStarted(TableEvent):
    type = "TIME_BANK_STARTED"
    seat: SeatName


class TableEnding(TableEvent):
    """The table will end when the hand or match is over."""

    type = "TABLE_ENDING"


class TableEnded(TableEvent):
    type = "TABLE_ENDED"
    ending: Ending


class ChatLine(TableEvent):
    """`id` is whatever the sender gave."""

    type = "CHAT"
    player_id: str
    username: str
    text: str
    id: str | None = None
