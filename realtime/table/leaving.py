"""Leaving a table, being removed from it, and its end."""

from realtime.runtime.refusal import Refusal
from realtime.table.change import Change, Command, PlayerCommand
from realtime.table.events import (
    LeavingAfterHand,
    ObserverLeft,
    PlayerKicked,
    SeatVacated,
    TableEnded,
)
from realtime.table.state import DepartureReason, Ending, Table


class Leave(PlayerCommand):
    after_hand: bool = False
    # What the player's screen said that they would get. If it is now less, they are asked again.
    expected_chips: int | None = None

    def apply(self, table: Table, change: Change) -> None:
        if not table.holds(self.player_id):
            raise Refusal(409, "NOT_AT_TABLE", "You are neither seated nor observing here.")
        seat = table.seat_of(self.player_id)
        if seat is not None and self.after_hand:
            _plan_departure(table, change, seat, True)
            return
        stakes = None if seat is None else table.format.stakes(table, seat)
        if stakes and stakes.chips < (self.expected_chips or 0):
            message = f"Play has moved on: if you leave now, you get {stakes.chips:,} chips."
            raise Refusal(409, "AMOUNT_CHANGED", message)
        Remove(self.player_id, None).apply(table, change)


class Stay(PlayerCommand):
    """Take back a decision to leave after this hand."""

    def apply(self, table: Table, change: Change) -> None:
        _plan_departure(table, change, table.require_seat(self.player_id), False)


class Remove(Command):
    """Take somebody off the table now: kicked, or for any other `reason` as if they had left."""

    occupant_id: str
    reason: DepartureReason | None

    def apply(self, table: Table, change: Change) -> None:
        player_id, kicked = self.occupant_id, self.reason == "kicked"
        seat = table.seat_of(player_id)
        if kicked:
            change.kicked, name = player_id, None if seat is None else table.seat_name(seat)
            change.announce(PlayerKicked(player_id, name))
        else:
            change.leavers += (player_id,)
            if seat is None:
                change.announce(ObserverLeft(player_id))
        if seat is None:
            table.drop_observer(player_id)
            table.format.observer_left(table, change, player_id)
        else:
            table.format.give_up_seat(table, change, seat, self.reason)


class EndNow(Command):
    ending: Ending

    def apply(self, table: Table, change: Change) -> None:
        end_table(table, change, self.ending)


def end_table(table: Table, change: Change, ending: Ending) -> None:
    table.format.table_ended(table, change, ending)
    change.ending = ending
    # Clients that know no TABLE_ENDED reload on SEAT_VACATED, and so find the table gone.
    told = any(getattr(item, "type", None) == SeatVacated.type for item in change.events)
    change.announce(TableEnded(ending))
    if not told:
        change.announce(SeatVacated(table.seat_name(table.seat_of(table.host_id) or 0)))


def has_rival_with_stake(table: Table) -> bool:
    """Whether anybody but the host stands to win or lose in a hand or match that is not over."""
    return any(
        table.format.has_stake(table, seat)
        and (not human.leaving or table.format.awaits_payout(table, seat))
        for seat, human in table.humans()
        if human.id != table.host_id
    )


def _plan_departure(table: Table, change: Change, seat: int, leaving: bool) -> None:
    if table.format.stakes(table, seat) is None:
        raise Refusal(409, "NOT_PLAYED_FOR_CHIPS", "Only a game for chips is left between hands.")
    occupant = table.occupant(seat)
    if occupant.departure == (None if leaving else "after_hand"):
        occupant.departure = "after_hand" if leaving else None
        change.announce(LeavingAfterHand(table.seat_name(seat), leaving))
