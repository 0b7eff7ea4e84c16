"""What happens to players that other parts of the server must act on."""

from collections.abc import Callable
from typing import NamedTuple

from realtime.players.player import Player


class Renamed(NamedTuple):
    player_id: str


class LastSessionEnded(NamedTuple):
    player_id: str


class SignedOutOfTables(NamedTuple):
    """The player has signed out, and has not asked to keep their seats."""

    player_id: str


class FriendshipChanged(NamedTuple):
    one: str
    other: str
    are_friends: bool


class Blocked(NamedTuple):
    blocker_id: str
    blocked_id: str


class Banned(NamedTuple):
    """The player is shut out, so nothing must wait for them."""

    player_id: str


class Removed(NamedTuple):
    """The player has deleted their account, or was a guest whose session is over."""

    player_id: str
    # As they were. They are no longer in the roster.
    player: Player


Notice = (
    Renamed | LastSessionEnded | SignedOutOfTables | FriendshipChanged | Blocked | Banned | Removed
)


class Notices:
    """Listeners run at once, so what they change lands in the same commit."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[Notice], None]] = []

    def tell(self, notice: Notice) -> None:
        for listener in self.listeners:
            listener(notice)
