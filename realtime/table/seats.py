"""Taking a seat, changing it, and standing up."""

from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.access import Visitor
from realtime.table.change import Change, Command, PlayerCommand
from realtime.table.effects import SpendLink
from realtime.table.events import HostChanged, ObserverJoined, SeatTaken, SeatVacated
from realtime.table.observers import check_observer_slot
from realtime.table.state import Occupant, Table, without

ADMITTED_REMEMBERED = 200


class Sit(PlayerCommand):
    visitor: Visitor
    seat: int

    def apply(self, table: Table, change: Change) -> None:
        visitor = self.visitor
        access.check_not_barred(table, visitor)
        if visitor.id in table.spectators_only and not visitor.has_pass:
            message = "You came by a spectator link. To sit, ask the host for a link or an invite."
            raise Refusal(403, "SPECTATOR_ONLY", message)
        table.format.check_seats_may_change()
        held = table.seat_of(visitor.id)
        if held == self.seat:
            return
        if held is not None:
            raise Refusal(409, "ALREADY_SEATED", "You already have a seat at this table.")
        if not gives_way(table, self.seat, visitor):
            check_free(table, self.seat)
        if not access.may_sit(table, visitor):
            raise Refusal(403, "FORBIDDEN", f"This table is {table.join_policy}.")
        place(table, change, visitor, self.seat)


class AddBot(Command):
    seat: int
    level: str

    def apply(self, table: Table, change: Change) -> None:
        if self.level not in table.game.bots:
            raise Refusal(400, "INVALID_LEVEL", f"level must be {' or '.join(table.game.bots)}.")
        check_not_ending(table)
        table.format.seat_bot(table, change, self.seat, self.level)


class ChangeSeat(Command):
    occupant_id: str
    seat: int
    by_host: bool

    def apply(self, table: Table, change: Change) -> None:
        table.format.check_seats_may_change()
        held = table.require_seat(self.occupant_id, 409)
        if held == self.seat:
            return
        check_free(table, self.seat)
        order = list(range(len(table.seats)))
        order[held], order[self.seat] = self.seat, held
        table.reorder_seats(order)
        named = self.occupant_id if self.by_host else None
        change.announce(SeatVacated(table.seat_name(held), named))
        change.announce(SeatTaken(table.seat_name(self.seat), named))


class Stand(PlayerCommand):
    keep_host: bool = False

    def apply(self, table: Table, change: Change) -> None:
        table.format.check_seats_may_change()
        seat = table.require_seat(self.player_id, 409)
        hands_over = self.player_id == table.host_id and not self.keep_host
        others = [other for other, _ in table.humans() if other != seat]
        if hands_over and not others:
            message = "The host cannot stand up while nobody else is seated."
            raise Refusal(409, "HOST_MUST_SIT", message)
        check_observer_slot(table)
        table.seats[seat] = None
        table.observers[self.player_id] = change.now
        change.announce(SeatVacated(table.seat_name(seat)))
        change.announce(ObserverJoined(self.player_id))
        if hands_over:
            make_host(table, change, others[0])


def place(table: Table, change: Change, visitor: Visitor, seat: int) -> None:
    """Seat somebody who may sit there, and spend their link and their invite."""
    is_public = table.visibility == "public"
    table.seats[seat] = Occupant(visitor.id, change.now, sat_while_public=is_public)
    table.drop_observer(visitor.id)
    if visitor.has_pass:
        keys = filter(None, (visitor.join_link, visitor.invite))
        change.effects += [SpendLink(key, visitor.id) for key in keys]
        table.spectators_only = without(table.spectators_only, visitor.id)
        admit(table, visitor.id)
    table.format.seat_taken(table, change, seat)


def admit(table: Table, player_id: str) -> None:
    table.admitted = [*without(table.admitted, player_id), player_id][-ADMITTED_REMEMBERED:]


def gives_way(table: Table, seat: int, visitor: Visitor) -> bool:
    """A bot that is not in a hand gives its seat to somebody whom the host has asked."""
    occupant = table.seats[seat]
    is_bot = occupant is not None and occupant.bot is not None
    return is_bot and visitor.has_pass and not table.format.has_stake(table, seat)


def make_host(table: Table, change: Change, seat: int) -> None:
    # A host needs no link, so one who steps down would otherwise be shut out of a private table.
    if table.holds(table.host_id):
        admit(table, table.host_id)
    table.host_id = table.occupant(seat).id
    change.announce(HostChanged(table.host_id, table.seat_name(seat)))


def check_free(table: Table, seat: int) -> None:
    if table.seats[seat] is not None:
        raise Refusal(409, "SEAT_TAKEN", "That seat is taken.")


def free_seat(table: Table) -> int:
    if None not in table.seats:
        raise Refusal(409, "TABLE_FULL", "Every seat is taken.")
    return table.seats.index(None)


def check_not_ending(table: Table) -> None:
    if table.pending_ending:
        raise Refusal(409, "TABLE_ENDING", "This table ends when the hand is over.")
