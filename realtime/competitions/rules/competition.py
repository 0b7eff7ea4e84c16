"""What every format has: entrants, tables, a start, pauses and an end.

A method either raises `Refusal` having changed nothing, or changes the competition in place. Its
picture of its tables is as they will be once `orders` have been carried out, oldest first.
"""

import math
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Literal

import msgspec

from realtime.competitions.rules.orders import (
    Cancelled,
    Close,
    Order,
    Placed,
    Seat,
    SeatingReason,
    Step,
)
from realtime.runtime.instants import DAY, MINUTE
from realtime.runtime.refusal import Refusal
from realtime.table.formats.controlled import Place
from realtime.table.reports import Report, Result
from realtime.table.state import BOT_PREFIX, Visibility

FormatName = Literal["freezeout", "round-robin", "league"]
Status = Literal["open", "running", "paused", "finished", "cancelled"]

UNSTARTED_SECONDS = 31 * DAY
# All of a competition's pauses together, with and without a buy-in.
STAKED_PAUSE_SECONDS = 30 * MINUTE
PAUSE_SECONDS = 30 * DAY


class Entrant(msgspec.Struct, array_like=True, gc=False):
    # The network address that they entered from.
    address: str
    partner_id: str | None = None
    table_id: str | None = None
    is_out: bool = False
    chips: int = 0


class Seating(msgspec.Struct, array_like=True):
    number: int
    seats: list[str | None]
    is_playing: bool = False
    big_blind_seat: int = 0

    @property
    def players(self) -> int:
        return len(self.seats) - self.seats.count(None)


class Tally(msgspec.Struct, array_like=True, gc=False):
    won: int = 0
    drawn: int = 0
    lost: int = 0
    byes: int = 0

    @property
    def points(self) -> float:
        return self.won + self.byes + self.drawn / 2

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    def add(self, result: Result) -> None:
        self.won += result == "won"
        self.drawn += result == "drew"
        self.lost += result in ("lost", "forfeited")


class Rank(msgspec.Struct, gc=False):
    entrant_id: str
    place: int
    prize: int | None = None
    tally: Tally | None = None


class Competition(msgspec.Struct, tag=True, kw_only=True, eq=False):
    format: ClassVar[FormatName]
    most_entrants: ClassVar[int] = 200

    id: str
    game_type: str
    settings: dict[str, Any]
    # The seats of each side of one game.
    sides: list[list[int]]
    name: str
    organiser_id: str
    address: str
    visibility: Visibility
    max_entrants: int
    # These two are on the wall clock.
    created_at: float
    starts_at: float | None = None
    buy_in: int = 0
    # Being gone from a game for this long forfeits it.
    absence_seconds: float | None = None
    # Digests of the join links' tokens.
    links: list[str] = []
    status: Status = "open"
    paused_seconds: float = 0
    entrants: dict[str, Entrant] = {}
    tables: dict[str, Seating] = {}
    orders: list[Order] = []
    tables_opened: int = 0
    bots_added: int = 0

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def seats_per_table(self) -> int:
        return sum(map(len, self.sides))

    @property
    def pause_seconds_left(self) -> float:
        allowed = STAKED_PAUSE_SECONDS if self.buy_in else PAUSE_SECONDS
        return max(allowed - self.paused_seconds, 0)

    def takes_entries(self) -> bool:
        return self.status == "open"

    def table_name(self, seating: Seating) -> str:
        return f"{self.name}, table {seating.number}"

    def standings(self, month: str | None = None) -> list[Rank]:
        """Best first. Only a league has months."""
        raise NotImplementedError

    def enter(
        self, step: Step, player_id: str, address: str, balance: int, partner_id: str | None = None
    ) -> None:
        if partner_id is not None and not self._has_fixed_pairs():
            raise Refusal(400, "INVALID_PARTNER", "This competition has no fixed pairs.")
        if entrant := self.entrants.get(player_id):
            if self.status == "open":
                entrant.partner_id = partner_id
            return
        self._check_room_for(1)
        if balance < self.buy_in:
            message = f"The buy-in is {self.buy_in:,} chips, and your wallet holds {balance:,}."
            raise Refusal(409, "INSUFFICIENT_FUNDS", message)
        step.payments.append((player_id, -self.buy_in))
        self.entrants[player_id] = Entrant(address, partner_id)
        self._entered(step, player_id)

    def add_bots(self, step: Step, count: int) -> None:
        if self.buy_in:
            raise Refusal(409, "NO_BOTS", "Bots have no wallets, so they cannot pay a buy-in.")
        self._check_room_for(count)
        for _ in range(count):
            self._entered(step, self._new_bot())

    def withdraw(self, step: Step, player_id: str) -> None:
        self._check_not_over()
        if player_id not in self.entrants:
            raise Refusal(409, "NOT_ENTERED", "You have not entered this competition.")
        if self.status == "open":
            self.remove(step, player_id)
        else:
            self._withdraw_from_play(player_id)

    def remove(self, step: Step, entrant_id: str) -> None:
        if entrant_id not in self.entrants:
            raise Refusal(400, "INVALID_PLAYER", "That player has not entered.")
        if self.status != "open":
            raise Refusal(409, "IN_PLAY", "Nobody can be removed once it has started.")
        del self.entrants[entrant_id]
        step.payments.append((entrant_id, self.buy_in))

    def let_go(self, step: Step, player_id: str) -> None:
        """A deleted or banned player withdraws if they may, and nothing waits for them."""
        if self.is_over:
            return
        if player_id in self.entrants:
            # Where nobody withdraws, they are blinded off.
            with suppress(Refusal):
                self.withdraw(step, player_id)
        if player_id == self.organiser_id:
            if self.status == "paused":
                self.resume()
            elif self.status == "open" and self.starts_at is None:
                self.cancel(step)

    def tables_at_start(self) -> int:
        return math.ceil(len(self.entrants) / self.seats_per_table)

    def start(self, step: Step) -> None:
        self._check_not_over()
        if self.status != "open":
            return
        if len(self.entrants) < self._fewest_entrants():
            message = f"It takes {self._fewest_entrants()} entrants, and has {len(self.entrants)}."
            raise Refusal(409, "CANNOT_START", message)
        self.status = "running"
        self._begin(step)

    def pause(self) -> None:
        self._check_started()
        if not self.pause_seconds_left:
            raise Refusal(409, "NO_MORE_PAUSES", "This competition has used all its pause time.")
        self.status = "paused"

    def resume(self) -> None:
        self._check_started()
        self.status = "running"

    def cancel(self, step: Step, *, by_operator: bool = False) -> None:
        self._check_not_over()
        if self.buy_in and self.status != "open" and not by_operator:
            message = "Buy-ins are at stake, so only the server's operator can cancel it now."
            raise Refusal(403, "BUY_IN_AT_STAKE", message)
        self._end("cancelled")
        for entrant_id in self.entrants:
            step.payments.append((entrant_id, self.buy_in))
            step.news.append((entrant_id, Cancelled(self.id, self.buy_in)))

    def hear(self, step: Step, table_id: str, report: Report) -> None:
        """Take in a report from one of `tables`."""
        raise NotImplementedError

    def pass_time(self, seconds: float) -> None:
        """Time passes only while the server runs."""
        if self.status == "paused":
            self.paused_seconds += seconds
        elif self.status == "running":
            self._run_clock(seconds)

    def proceed(self, step: Step) -> None:
        """Do whatever has become due. Call this after every change."""
        if self.status == "open" and self.seconds_until_due(step.wall_time) <= 0:
            if self.starts_at is not None and len(self.entrants) >= self._fewest_entrants():
                self.start(step)
            else:
                self.cancel(step)
        if self.status == "paused" and not self.pause_seconds_left:
            self.resume()
        if self.status in ("running", "paused"):
            self._direct_play(step)

    def seconds_until_due(self, wall_time: float) -> float:
        if self.status == "open":
            return (self.starts_at or self.created_at + UNSTARTED_SECONDS) - wall_time
        if self.status == "paused":
            return self.pause_seconds_left
        return self._seconds_on_clock(wall_time)

    # What a format supplies.

    def _has_fixed_pairs(self) -> bool:
        return False

    def _fewest_entrants(self) -> int:
        return 2

    def _entered(self, step: Step, entrant_id: str) -> None:
        pass

    def _withdraw_from_play(self, player_id: str) -> None:
        raise NotImplementedError

    def _begin(self, step: Step) -> None:
        pass

    def _run_clock(self, seconds: float) -> None:
        pass

    def _seconds_on_clock(self, wall_time: float) -> float:
        raise NotImplementedError

    def _direct_play(self, step: Step) -> None:
        raise NotImplementedError

    # What a format uses.

    def _new_bot(self) -> str:
        bot_id = f"{BOT_PREFIX}{self.bots_added}"
        self.bots_added += 1
        self.entrants[bot_id] = Entrant(self.address)
        return bot_id

    def _seat(
        self, step: Step, table_id: str | None, places: Sequence[Place], reason: SeatingReason
    ) -> str:
        """With no `table_id`, at a new table."""
        name = None
        if table_id is None:
            table_id = str(uuid.UUID(int=step.rng.getrandbits(128), version=4))
            self.tables_opened += 1
            self.tables[table_id] = Seating(self.tables_opened, [None] * self.seats_per_table)
            name = self.table_name(self.tables[table_id])
        for place in places:
            self.tables[table_id].seats[place.seat] = place.entrant_id or BOT_PREFIX
            if place.entrant_id:
                self.entrants[place.entrant_id].table_id = table_id
        self.orders.append(Seat(table_id, list(places), reason, name))
        return table_id

    def _free_seat(self, table_id: str, entrant_id: str) -> None:
        seats = self.tables[table_id].seats
        seats[seats.index(entrant_id)] = self.entrants[entrant_id].table_id = None

    def _forget_table(self, table_id: str) -> list[str]:
        """Returns who sat there."""
        seated = [id for id in self.tables.pop(table_id).seats if id and id in self.entrants]
        for entrant_id in seated:
            self.entrants[entrant_id].table_id = None
        return seated

    def _finish(self, step: Step) -> None:
        self._end("finished")
        for rank in self.standings():
            prize = rank.prize or 0
            step.payments.append((rank.entrant_id, prize))
            step.news.append((rank.entrant_id, Placed(self.id, rank.place, prize, final=True)))

    def _end(self, status: Status) -> None:
        self.status = status
        for table_id in list(self.tables):
            self._forget_table(table_id)
            self.orders.append(Close(table_id))

    def _check_room_for(self, count: int) -> None:
        if not self.takes_entries():
            raise Refusal(409, "ENTRY_CLOSED", "This competition takes no more entries.")
        if len(self.entrants) + count > self.max_entrants:
            message = f"This competition takes {self.max_entrants:,} entrants."
            raise Refusal(409, "COMPETITION_FULL", message)

    def _check_not_over(self) -> None:
        if self.is_over:
            raise Refusal(409, "COMPETITION_OVER", f"This competition is {self.status}.")

    def _check_started(self) -> None:
        self._check_not_over()
        if self.status == "open":
            raise Refusal(409, "NOT_STARTED", "This competition has not started.")


def places_by(merits: Mapping[str, tuple[float, ...]]) -> dict[str, int]:
    """Best first. Equals share a place, and the places after it are skipped: 1, 2, 2, 4."""
    best_first = sorted(merits, key=merits.__getitem__, reverse=True)
    first_with: dict[tuple[float, ...], int] = {}
    return {id: first_with.setdefault(merits[id], n) for n, id in enumerate(best_first, 1)}
