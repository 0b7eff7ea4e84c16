"""Opening tables of stored format 1.

Its instants are on the wall clock. Running time goes on from the latest of them, so they hold.
"""

import contextlib

import msgspec

from realtime.engine.snapshot import Snapshot
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.players.names import tidy
from realtime.table.formats.cash import Cash
from realtime.table.formats.match import Match
from realtime.table.formats.results import Starters
from realtime.table.ledger import Account, Ledger
from realtime.table.state import Attendance, Presence


class _Occupant(msgspec.Struct):
    id: str
    has_connected: bool = False
    away: bool = False


class _Table(msgspec.Struct):
    seats: list[_Occupant | None]
    passing: list[str] = []
    game_id: str | None = None


class _Stack(msgspec.Struct):
    chips: int
    top_up: int


class _CashGame(msgspec.Struct):
    occupants: dict[int, _Stack]


def upgrade(snapshot: Snapshot, body: bytes, game: Game) -> None:
    is_over = not snapshot.dealt_to and game.outcome() is not None
    _upgrade(snapshot, body, has_chips=isinstance(game, ChipGame), is_over=is_over)
    if isinstance(game, ChipGame):
        # Format 1 kept no ledger, so it starts from the chips that are at the table.
        seated = ((seat, taken) for seat, taken in enumerate(snapshot.seats) if taken)
        snapshot.ledger = Ledger({taken.id: Account(game.chips_of(seat)) for seat, taken in seated})


def upgrade_unloadable(snapshot: Snapshot, body: bytes) -> None:
    """Enough to end a table whose game cannot be loaded. Format 1 kept chips in the game alone."""
    with contextlib.suppress(msgspec.DecodeError):
        stacks = msgspec.msgpack.decode(snapshot.game, type=_CashGame).occupants
        held = {seat: stack.chips + stack.top_up for seat, stack in stacks.items()}
        snapshot.chips = [held.get(seat, 0) for seat in range(len(snapshot.seats))]
    _upgrade(snapshot, body, has_chips=bool(snapshot.chips), is_over=not snapshot.dealt_to)


def _upgrade(snapshot: Snapshot, body: bytes, *, has_chips: bool, is_over: bool) -> None:
    old = msgspec.msgpack.decode(body, type=_Table)
    starters = Starters(old.game_id, 0) if old.game_id and not is_over else None
    snapshot.format = Cash() if has_chips else Match(old.game_id, starters)
    snapshot.name = tidy(snapshot.name or "") or None
    snapshot.socket_observers = old.passing
    snapshot.has_links = True
    for seated in old.seats:
        if seated and seated.has_connected:
            attendance = Attendance.AWAY if seated.away else Attendance.CONNECTED
            snapshot.presence[seated.id] = Presence(attendance, snapshot.active_at)
    for _, human in snapshot.humans():
        human.sat_while_public = snapshot.visibility == "public"
    snapshot.was_watched = bool(snapshot.presence)
    seated_ids = (human.id for _, human in snapshot.humans())
    snapshot.people = list(dict.fromkeys((snapshot.host_id, *seated_ids, *snapshot.observers)))
