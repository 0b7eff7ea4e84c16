"""A table: what is stored of it, and what it holds besides while the server runs."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import Any, Literal, TypeVar

import msgspec
import trio

from realtime.games.actions import Action
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.runtime.hub import Client
from realtime.tables.stream import Stream

Visibility = Literal["public", "friends-only", "private"]
JoinPolicy = Literal["open", "friends-only", "invite-only"]
SeatName = str | int

_Value = TypeVar("_Value")


class Author(IntEnum):
    PLAYER = 0
    SERVER = 1
    TIME_OUT = 2


class Move(msgspec.Struct, array_like=True, gc=False):
    """The small row that stands for a change until the table's next snapshot."""

    table_id: str
    seq: int
    seat: int
    action: bytes
    author: Author
    at: float


class LastAction(msgspec.Struct, array_like=True, gc=False):
    turn: int
    action: bytes
    seq: int


class Occupant(msgspec.Struct, omit_defaults=True, gc=False):
    id: str
    active_at: float
    # A bot's level.
    bot: str | None = None
    last_action: LastAction | None = None
    has_played: bool = False
    # Only someone who has had a socket in the room can be away.
    has_connected: bool = False
    # The room has been told that the socket is gone.
    away: bool = False
    # Away for so long that a bot plays.
    absent: bool = False
    # Gone, but with chips in a hand that is still to be finished.
    leaving: bool = False


class Prompt(msgspec.Struct, gc=False):
    turn: int
    legal: list[Action]
    opened_at: float
    # On the wall clock for clients, and on Trio's for the timer, which must not jump.
    deadline: float | None = None
    due: float | None = None
    thinking: bool = False


class Mode(IntEnum):
    """What a watcher is sent for each change."""

    EVENTS = 0
    BATCH = 1
    VIEW_WHEN_PROMPTED = 2
    VIEW_ALWAYS = 3


class Watcher(msgspec.Struct, eq=False, gc=False):
    client: Client
    mode: Mode


class Door(msgspec.Struct, kw_only=True):
    """What decides who may see a table. It outlives the table, with its history."""

    id: str
    game_type: str
    host_id: str
    visibility: Visibility
    spectating: bool
    # An id that the creator chose can be guessed, so knowing it proves nothing.
    chosen_id: bool


class TableRecord(Door, kw_only=True):
    name: str | None
    join_policy: JoinPolicy
    created_at: float
    active_at: float
    seats: list[Occupant | None]
    # When each was last seen.
    observers: dict[str, float] = {}
    # Observers who came by opening a socket, and go when their last one closes.
    passing: list[str] = []
    spectators_only: list[str] = []
    # Seated once by a link or an invite, and so past any policy.
    admitted: list[str] = []
    game_id: str | None = None
    seq: int = 0
    turn: int = 0
    hands: int = 0
    # Who held each seat at the deal, while a hand is under way.
    dealt_to: list[str | None] | None = None


class Table(TableRecord, kw_only=True, eq=False):
    game: Game
    stream: Stream
    prompts: dict[int, Prompt] = {}
    watchers: list[Watcher] = []
    unsaved: list[Move] = []
    # Changes outside the table. They wait for its snapshot, so that a fault leaves none behind.
    effects: list[Callable[[], object]] = []
    # Set when the server has no more moves to make, for replies that wait on the bots.
    resting: trio.Event | None = None
    deal_due: float = 0.0
    looked_at: float = float("-inf")
    upkeep_at: float = float("inf")
    faults: int = 0
    # Ended, set aside, or replaced by a copy read back from disk.
    closed: bool = False

    @property
    def chips(self) -> ChipGame | None:
        return self.game if isinstance(self.game, ChipGame) else None

    @property
    def status(self) -> Literal["waiting", "playing", "active"]:
        if self.chips:
            return "active"
        return "waiting" if self.game_id is None else "playing"

    @property
    def finished(self) -> bool:
        return self.game_id is not None and self.game.outcome() is not None

    def occupant(self, seat: int) -> Occupant:
        occupant = self.seats[seat]
        assert occupant is not None
        return occupant

    def seat_of(self, player_id: str) -> int | None:
        for seat, occupant in enumerate(self.seats):
            if occupant is not None and occupant.id == player_id and not occupant.leaving:
                return seat
        return None

    def humans(self) -> Iterator[tuple[int, Occupant]]:
        """In seat order, with those who are leaving."""
        return ((seat, o) for seat, o in enumerate(self.seats) if o is not None and not o.bot)

    def holds(self, player_id: str) -> bool:
        """Whether the player sits or observes here."""
        return player_id in self.observers or self.seat_of(player_id) is not None

    def drop_observer(self, player_id: str) -> None:
        self.observers.pop(player_id, None)
        self.passing = [other for other in self.passing if other != player_id]

    def is_watched_by(self, player_id: str) -> bool:
        return any(watcher.client.player_id == player_id for watcher in self.watchers)

    def seat_name(self, seat: int) -> SeatName:
        return self.game.seat_names()[seat]

    def by_seat(self, values: Sequence[_Value]) -> dict[Any, _Value] | list[_Value]:
        """An object where seats have names, and a list where they have numbers."""
        names = self.game.seat_names()
        return list(values) if isinstance(names[0], int) else dict(zip(names, values, strict=True))

    def seat_ids(self) -> list[str | None]:
        return [occupant.id if occupant else None for occupant in self.seats]
