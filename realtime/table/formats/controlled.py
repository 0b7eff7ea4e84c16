"""What the formats of competitions share: the controller seats people, and nobody else does."""

import msgspec

from realtime.runtime.refusal import Refusal
from realtime.table.change import Change, Command
from realtime.table.events import SeatTaken
from realtime.table.formats.base import Format
from realtime.table.state import BOT_PREFIX, Attendance, Occupant, Presence, Table


class Place(msgspec.Struct, array_like=True, gc=False):
    seat: int
    # None for a bot that only fills the seat.
    entrant_id: str | None
    chips: int = 0
    # Those who came together have the same number.
    party: int | None = None


class Controlled(Format):
    def check_seats_may_change(self) -> None:
        raise Refusal(409, "NOT_YOURS_TO_CHOOSE", "The seats here are given out, not chosen.")

    def take_places(self, table: Table, change: Change, places: list[Place]) -> None:
        raise NotImplementedError

    def take_away(self, table: Table, change: Change, entrant_id: str) -> None:
        raise NotImplementedError


class TakePlaces(Command):
    places: list[Place]

    def apply(self, table: Table, change: Change) -> None:
        assert isinstance(table.format, Controlled)
        table.format.take_places(table, change, self.places)


class TakeAway(Command):
    entrant_id: str

    def apply(self, table: Table, change: Change) -> None:
        assert isinstance(table.format, Controlled)
        if table.seat_of(self.entrant_id) is not None:
            table.format.take_away(table, change, self.entrant_id)


def fill_seat(table: Table, change: Change, place: Place) -> None:
    seat, entrant_id = place.seat, place.entrant_id
    assert table.seats[seat] is None
    if entrant_id is None:
        table.seats[seat] = table.new_bot(seat, "basic", change.now)
    elif entrant_id.startswith(BOT_PREFIX):
        table.seats[seat] = Occupant(entrant_id, change.now, "basic")
    else:
        table.seats[seat] = Occupant(entrant_id, change.now)
        table.drop_observer(entrant_id)
        # They have not chosen to come just now, so they count as here only once they show it.
        if entrant_id not in table.connected:
            table.presence[entrant_id] = Presence(Attendance.EXPECTED, change.now)
    change.announce(SeatTaken(table.seat_name(seat)))
