"""A league: its members play when they like, and it keeps the score by month and overall."""

from typing import ClassVar

from realtime.competitions.rules.competition import (
    Competition,
    FormatName,
    Rank,
    Status,
    Tally,
    places_by,
)
from realtime.competitions.rules.orders import Step, Unseat
from realtime.runtime.instants import DAY, iso
from realtime.runtime.refusal import Refusal
from realtime.table.formats.controlled import Place
from realtime.table.reports import GameDecided, Report, SeatFreed, TableLost

MONTHS_KEPT = 24
IDLE_SECONDS = 365 * DAY


class League(Competition, kw_only=True):
    format: ClassVar[FormatName] = "league"

    status: Status = "running"
    # Of everybody who has started a game.
    overall: dict[str, Tally] = {}
    # By month in UTC, as in "2027-01", oldest first.
    months: dict[str, dict[str, Tally]] = {}
    played_at: float | None = None

    def takes_entries(self) -> bool:
        return not self.is_over

    def standings(self, month: str | None = None) -> list[Rank]:
        """By points, and then by fewer games."""
        kept = self.overall if month is None else self.months.get(month, {})
        tallies = {entrant_id: kept.get(entrant_id) or Tally() for entrant_id in self.entrants}
        places = places_by({id: (tally.points, -tally.played) for id, tally in tallies.items()})
        return [Rank(id, place, None, tallies[id]) for id, place in places.items()]

    def enter(
        self, step: Step, player_id: str, address: str, balance: int, partner_id: str | None = None
    ) -> None:
        super().enter(step, player_id, address, balance, partner_id)
        self.entrants[player_id].is_out = False

    def add_bots(self, step: Step, count: int) -> None:
        raise Refusal(409, "NO_BOTS", "A league has no bots as members. They can fill a table.")

    def remove(self, step: Step, entrant_id: str) -> None:
        self._check_not_over()
        if entrant_id not in self.entrants:
            raise Refusal(400, "INVALID_PLAYER", "That player is not a member.")
        if self.entrants[entrant_id].table_id:
            raise Refusal(409, "IN_PLAY", "That member is at a table. Try again after the game.")
        del self.entrants[entrant_id]
        for tallies in (self.overall, *self.months.values()):
            tallies.pop(entrant_id, None)

    def finish(self, step: Step) -> None:
        self._check_not_over()
        if any(seating.is_playing for seating in self.tables.values()):
            raise Refusal(409, "IN_PLAY", "A game is being played. Pause, and let it end first.")
        self._finish(step)

    def play(
        self, step: Step, player_id: str, table_id: str | None, seat: int | None, with_bots: bool
    ) -> None:
        """Sit at a table that is waiting, or with no `table_id` at a new one."""
        self._check_not_over()
        entrant = self.entrants.get(player_id)
        if entrant is None or entrant.is_out:
            raise Refusal(403, "NOT_ENTERED", "Only a member plays in a league. Enter it first.")
        if self.status == "paused":
            raise Refusal(409, "PAUSED", "The organiser has paused this league.")
        if entrant.table_id and table_id not in (None, entrant.table_id):
            raise Refusal(409, "ALREADY_SEATED", "You have a seat at another table of this league.")
        table_id = entrant.table_id or table_id
        if table_id is not None and table_id not in self.tables:
            raise Refusal(404, "TABLE_NOT_FOUND", "This league has no such table.")
        if table_id and self.tables[table_id].is_playing:
            if entrant.table_id:
                return
            raise Refusal(409, "IN_PLAY", "That game has already started.")
        empty: list[str | None] = [None] * self.seats_per_table
        seats = list(self.tables[table_id].seats) if table_id else empty
        places = [] if entrant.table_id else [Place(_free(seats, seat), player_id)]
        for place in places:
            seats[place.seat] = player_id
        if with_bots:
            if sum(any(seats[seat] for seat in side) for side in self.sides) < 2:
                raise Refusal(409, "NO_OPPONENT", "A league game needs members on two sides.")
            places += [Place(free, None) for free, taken in enumerate(seats) if not taken]
        if places:
            seating = self.tables[self._seat(step, table_id, places, "chosen")]
            seating.is_playing = None not in seating.seats
            if seating.is_playing:
                for member_id in (id for id in self.entrants if id in seating.seats):
                    self.overall.setdefault(member_id, Tally())

    def hear(self, step: Step, table_id: str, report: Report) -> None:
        match report:
            case SeatFreed(entrant_id):
                self._free_seat(table_id, entrant_id)
            case GameDecided():
                self._forget_table(table_id)
                self._score(step, report)
            case TableLost():
                self._forget_table(table_id)

    def _score(self, step: Step, game: GameDecided) -> None:
        self.played_at = step.wall_time
        month = self.months.setdefault(iso(step.wall_time)[:7], {})
        self.months = dict(sorted(self.months.items())[-MONTHS_KEPT:])
        for side in game.sides:
            for entrant_id in filter(self.entrants.__contains__, side):
                for tallies in (self.overall, month):
                    tallies.setdefault(entrant_id, Tally()).add(side[entrant_id])

    def _withdraw_from_play(self, player_id: str) -> None:
        entrant = self.entrants[player_id]
        entrant.is_out = True
        if entrant.table_id:
            self.orders.append(Unseat(entrant.table_id, player_id))

    def _seconds_on_clock(self, wall_time: float) -> float:
        return (self.played_at or self.created_at) + IDLE_SECONDS - wall_time

    def _direct_play(self, step: Step) -> None:
        # Somebody who withdraws without having played leaves no row, and so makes room.
        for entrant_id in self.entrants.keys() - self.overall.keys():
            if self.entrants[entrant_id].is_out and not self.entrants[entrant_id].table_id:
                del self.entrants[entrant_id]
        if self._seconds_on_clock(step.wall_time) <= 0:
            self._finish(step)


def _free(seats: list[str | None], wanted: int | None) -> int:
    if wanted is not None and seats[wanted] is not None:
        raise Refusal(409, "SEAT_TAKEN", "That seat is taken.")
    return seats.index(None) if wanted is None else wanted
