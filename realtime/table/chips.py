"""What people do at a cash game between moves: buy in, sit out, show cards, change the blinds."""

from typing import Any

import msgspec

from realtime.games.actions import IllegalAction
from realtime.games.validation import InvalidSettings, check_settings
from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.access import Visitor
from realtime.table.change import Change, Command, PlayerCommand
from realtime.table.events import SettingsChanged
from realtime.table.formats.cash import cash_format
from realtime.table.formats.stacks import bring_chips, chip_game, is_mid_play, range_for_seat
from realtime.table.seats import check_free, check_not_ending, free_seat, gives_way, place
from realtime.table.state import Table


class BuyIn(PlayerCommand):
    """Sit down with chips, or top up. A `seat` of None means any."""

    visitor: Visitor
    chips: int
    seat: int | None
    # None where the chips touch no wallet.
    balance: int | None

    def apply(self, table: Table, change: Change) -> None:
        cash, game = cash_format(table), chip_game(table)
        held = table.seat_of(self.player_id)
        if held is not None and self.seat not in (None, held):
            raise Refusal(409, "ALREADY_SEATED", "You already have a seat at this table.")
        seat = self._new_seat(table) if held is None else held
        least, most = buy_in_range(table, self.player_id, self.balance, change.now)
        if not least <= self.chips <= most:
            raise Refusal(400, "INVALID_AMOUNT", f"You may bring from {least} to {most} chips.")
        if self.balance is not None and self.balance < self.chips:
            raise Refusal(409, "INSUFFICIENT_FUNDS", "Your wallet does not hold that many chips.")
        if held is None:
            if table.seats[seat] is not None:
                cash.give_up_seat(table, change, seat, None)
                cash.settle(table, change)
            place(table, change, self.visitor, seat)
        table.occupant(seat).active_at = change.now
        bring_chips(table, change, seat, self.chips)
        if held is None and cash.recent_takings(self.player_id, change.now) is not None:
            game.note_return(seat)

    def _new_seat(self, table: Table) -> int:
        if not table.format.seats_people(table):
            raise Refusal(403, "HOSTED_ONLY", "Only hosted agents sit at this table.")
        access.check_not_barred(table, self.visitor)
        if not access.may_sit(table, self.visitor):
            raise Refusal(403, "FORBIDDEN", "You may not sit at this table.")
        check_not_ending(table)
        if self.player_id in table.seat_ids():
            raise Refusal(409, "SEAT_TAKEN", "Your old seat is held until its hand ends.")
        bots = [seat for seat in range(len(table.seats)) if gives_way(table, seat, self.visitor)]
        any_seat = bots[0] if bots and None not in table.seats else free_seat(table)
        if self.seat is None:
            return any_seat
        if self.seat not in bots:
            check_free(table, self.seat)
        return self.seat


class SitOut(PlayerCommand):
    sitting_out: bool

    def apply(self, table: Table, change: Change) -> None:
        if table.status != "active":
            raise Refusal(409, "NOT_PLAYED_FOR_CHIPS", "This table's game has no chips.")
        seat = table.require_seat(self.player_id)
        occupant = table.occupant(seat)
        occupant.active_at, occupant.missed_play = change.now, False
        occupant.chose_to_sit_out = self.sitting_out
        table.format.set_sitting_out(table, change, seat, self.sitting_out)


class PostBlind(PlayerCommand):
    """Pay to be dealt into the next hand, rather than wait for the big blind."""

    def apply(self, table: Table, change: Change) -> None:
        SitOut(self.player_id, False).apply(table, change)
        change.events += chip_game(table).post_blind(table.require_seat(self.player_id))


class Ready(PlayerCommand):
    """The player's screen has shown the last result."""

    is_stored = False

    def apply(self, table: Table, change: Change) -> None:
        table.format.note_ready(self.player_id)


class ShowCards(PlayerCommand):
    cards: list[str]

    def apply(self, table: Table, change: Change) -> None:
        cash, seat = cash_format(table), table.require_seat(self.player_id)
        try:
            shown = chip_game(table).show_cards(seat, self.cards)
        except IllegalAction as error:
            raise Refusal(409 if error.untimely else 400, "ILLEGAL_ACTION", str(error)) from None
        if shown:
            change.events += shown
            cash.prolong_pause(change.now)


class ChangeSettings(Command):
    changes: dict[str, Any]

    def apply(self, table: Table, change: Change) -> None:
        cash, game = cash_format(table), chip_game(table)
        if not game.changeable_settings:
            raise Refusal(409, "FIXED_SETTINGS", "This game's settings cannot be changed.")
        if not self.changes or not self.changes.keys() <= set(game.changeable_settings):
            message = f"You can change only: {', '.join(game.changeable_settings)}."
            raise Refusal(400, "VALIDATION_FAILED", message)
        changes = cash.next_settings | self.changes
        try:
            # The table's own seed, if it has one, has been accepted already.
            wanted = msgspec.to_builtins(game.settings) | changes
            checked = check_settings(game.settings_type(), wanted, test_mode=True).public()
        except InvalidSettings as error:
            raise Refusal(400, "VALIDATION_FAILED", f"{error}.", details=error.issues) from None
        cash.next_settings = {name: checked.get(name, value) for name, value in changes.items()}
        cash.settings_changed_by = table.host_id
        if is_mid_play(table):
            change.announce(SettingsChanged(cash.next_settings, pending=True))


def buy_in_range(table: Table, player_id: str, balance: int | None, now: float) -> tuple[int, int]:
    """The least and most that a player may bring. Leaving takes no winnings out of play."""
    cash = cash_format(table)
    if (held := table.seat_of(player_id)) is not None:
        return range_for_seat(table, held)
    # At a full table, ask about a seat that nobody has.
    least, most = range_for_seat(table, table.seats.index(None) if None in table.seats else -1)
    taken_away = min(cash.recent_takings(player_id, now) or 0, most)
    return max(least, taken_away if balance is None else min(taken_away, balance)), most
