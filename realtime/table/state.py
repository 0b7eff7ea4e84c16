"""A table: what is stored of it, and what it holds besides while the server runs.

Unless it says otherwise, an instant is in running time, which stops while the server is down.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import msgspec

from realtime.games.game import Game
from realtime.runtime.refusal import Refusal
from realtime.table.ledger import Account, Ledger
from realtime.table.stream import Stream

if TYPE_CHECKING:
    from realtime.table.formats.base import Format

Visibility = Literal["public", "friends-only", "private"]
JoinPolicy = Literal["open", "friends-only", "invite-only"]
Status = Literal["waiting", "playing", "active"]
SeatName = str | int
DepartureReason = Literal["kicked", "after_hand"]
# Who may kick, end and invite: the host, or nobody where a competition or the queue is in charge.
Controller = Literal["host", "competition", "queue"]
# Where chips come from and go to: players' wallets, or a supply with no worth away from the table.
Bank = Literal["wallets", "own"]

BOT_PREFIX = "bot:"
# The `host_id` of a table that no person controls.
NO_HOST = "tableside"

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
    # Has left, but holds the seat until the hand that their chips are in is over.
    leaving: bool = False
    # Plays on, and goes when the hand is over.
    departure: DepartureReason | None = None
    chose_to_sit_out: bool = False
    # Timed out or stayed away, and so may be sitting out without having chosen to.
    missed_play: bool = False
    # In a tournament: is dealt in while sitting out, and the server checks or folds at once.
    is_blinded_off: bool = False
    # Had the clock called on a slow turn, so each of their turns in this hand or match is timed.
    is_on_clock: bool = False
    time_bank_used: float = 0
    sat_while_public: bool = False


class Attendance(IntEnum):
    """From surely here to long gone. The order is compared, and the numbers are stored."""

    CONNECTED = 0
    # Has no socket in the room, but has just sent a command.
    HEARD_FROM = 1
    # Was here when the server stopped, and has not yet come back.
    EXPECTED = 2
    AWAY = 3
    LONG_AWAY = 4
    # The server moves for them.
    STOOD_IN_FOR = 5


class Presence(msgspec.Struct, gc=False):
    attendance: Attendance
    since: float
    clock_called: bool = False


class Prompt(msgspec.Struct, gc=False):
    turn: int
    legal: list[dict[str, Any]]
    # In a cash game with no timer, this starts again when somebody begins to wait.
    opened_at: float
    # When the turn times out, and the same instant on the wall clock, for clients.
    due: float | None = None
    deadline: float | None = None
    # The player is gone and nobody is waiting, so the turn does not time out.
    paused: bool = False
    bot_is_searching: bool = False
    on_time_bank: bool = False
    # False while a cash game's turn with no timer holds nobody up.
    is_awaited: bool = True
    # A turn with no timer has lasted so long that the others may call the clock.
    is_slow: bool = False


class Pause(msgspec.Struct, gc=False):
    since: float
    # What was left of each turn's clock, by seat.
    seconds_left: dict[int, float]
    anybody_may_end: bool = False
    seats_on_time_bank: list[int] = []


class Ending(msgspec.Struct, rename="camel", gc=False):
    cause: Literal["host", "operator", "idle", "last_player_left", "competition"]
    player_id: str | None = None


class AccessRules(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What decides who may see a table. It outlives the table, to guard its past hands."""

    id: str
    game_type: str
    host_id: str
    visibility: Visibility
    spectating: bool
    # An id that the creator chose can be guessed, so knowing it proves nothing.
    chosen_id: bool
    # Everybody kicked since their last invite, and whether that was a ban.
    kicked: dict[str, bool] = {}


class TableRecord(AccessRules, kw_only=True):
    name: str | None
    join_policy: JoinPolicy
    # On the wall clock.
    created_at: float
    active_at: float
    seats: list[Occupant | None]
    controller: Controller = "host"
    competition_id: str | None = None
    bank: Bank = "wallets"
    # None in a game without chips.
    ledger: Ledger | None = None
    auto_start: bool = True
    time_bank_seconds: int = 0
    pause: Pause | None = None
    may_be_paused: bool = True
    # How long this match's earlier pauses lasted.
    seconds_paused: float = 0
    # The network address that the table was created from.
    address: str = ""
    # The host, the seated people and the observers, in order of arrival.
    people: list[str] = []
    # Of the host and the seated people. Somebody who has never had a socket here has no entry.
    presence: dict[str, Presence] = {}
    # When each was last seen.
    observers: dict[str, float] = {}
    # Observers who came by opening a socket, and go when their last one closes.
    socket_observers: list[str] = []
    spectators_only: list[str] = []
    # Seated once by a link or an invite, and so past any policy.
    admitted: list[str] = []
    has_links: bool = False
    # Whether any socket was in the room when this was stored.
    was_watched: bool = False
    # Set while the end waits for a hand to be over.
    pending_ending: Ending | None = None
    # A kick or the end waits for this hand, so nobody may take long over a turn.
    hurried: bool = False
    seq: int = 0
    turn: int = 0
    hands: int = 0
    # Who held each seat at the deal, while a hand is under way.
    dealt_to: list[str | None] | None = None

    def humans(self) -> Iterator[tuple[int, Occupant]]:
        """In seat order, with those who are leaving."""
        return ((seat, o) for seat, o in enumerate(self.seats) if o is not None and not o.bot)


class Table(TableRecord, kw_only=True, eq=False):
    format: "Format"
    game: Game
    stream: Stream
    prompts: dict[int, Prompt] = {}
    # Everybody with a socket in the room, and whether deals wait for their screen.
    connected: dict[str, bool] = {}

    @property
    def status(self) -> Status:
        return self.format.status()

    @property
    def finished(self) -> bool:
        return self.status == "playing" and self.game.outcome() is not None

    def occupant(self, seat: int) -> Occupant:
        occupant = self.seats[seat]
        assert occupant is not None
        return occupant

    def seat_of(self, player_id: str) -> int | None:
        for seat, occupant in enumerate(self.seats):
            if occupant is not None and occupant.id == player_id and not occupant.leaving:
                return seat
        return None

    def require_seat(self, player_id: str, status: int = 403) -> int:
        seat = self.seat_of(player_id)
        if seat is None:
            raise Refusal(status, "NOT_SEATED", "That takes a seat at this table.")
        return seat

    def holds(self, player_id: str) -> bool:
        """Whether the player sits or observes here."""
        return player_id in self.observers or self.seat_of(player_id) is not None

    def attendance(self, player_id: str) -> Attendance:
        """A bot, or somebody who plays over HTTP alone, cannot be seen to go."""
        presence = self.presence.get(player_id)
        return presence.attendance if presence else Attendance.CONNECTED

    def is_present(self, player_id: str) -> bool:
        return self.attendance(player_id) <= Attendance.HEARD_FROM

    def is_away(self, player_id: str) -> bool:
        return self.attendance(player_id) >= Attendance.AWAY

    def drop_observer(self, player_id: str) -> None:
        self.observers.pop(player_id, None)
        self.socket_observers = without(self.socket_observers, player_id)

    def seat_name(self, seat: int) -> SeatName:
        return self.game.seat_names()[seat]

    def seat_named(self, name: object) -> int:
        names = self.game.seat_names()
        for seat, known in enumerate(names):
            if known == name and not isinstance(name, bool):
                return seat
        raise Refusal(400, "INVALID_SEAT", f"seat must be one of: {', '.join(map(str, names))}.")

    def by_seat(self, values: Sequence[_Value]) -> dict[Any, _Value] | list[_Value]:
        """An object where seats have names, and a list where they have numbers."""
        names = self.game.seat_names()
        return list(values) if isinstance(names[0], int) else dict(zip(names, values, strict=True))

    def seat_ids(self) -> list[str | None]:
        return [occupant.id if occupant else None for occupant in self.seats]

    def reorder_seats(self, order: Sequence[int]) -> None:
        """Seat `n` gets the occupant of seat `order[n]`."""
        self.seats = [self.seats[old] for old in order]
        for seat, occupant in enumerate(self.seats):
            if occupant and occupant.bot:
                # A bot's id names its seat.
                self.seats[seat] = self.new_bot(seat, occupant.bot, occupant.active_at)

    def account(self, player_id: str) -> Account:
        assert self.ledger is not None
        return self.ledger.account(player_id)

    def time_bank_of(self, seat: int) -> float:
        return max(self.time_bank_seconds - self.occupant(seat).time_bank_used, 0)

    def new_bot(self, seat: int, level: str, now: float) -> Occupant:
        return Occupant(f"{BOT_PREFIX}{self.seat_name(seat)}", now, level)


def without(players: list[str], player_id: str) -> list[str]:
    return [other for other in players if other != player_id]
