"""Sitting down with chips, topping up, and sitting out."""

from realtime.games.chip_game import ChipGame
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.tables.access import Access
from realtime.tables.cashier import Cashier
from realtime.tables.directory import Directory
from realtime.tables.faults import command
from realtime.tables.links import Link
from realtime.tables.referee import Referee, seat_of
from realtime.tables.seating import Seating, check_free, free_seat, seat_event
from realtime.tables.table import Table


def chip_game(table: Table) -> ChipGame:
    if table.chips is None:
        raise Refusal(409, "NOT_PLAYED_FOR_CHIPS", "This table's game has no chips.")
    return table.chips


class Deposits:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        directory: Directory,
        access: Access,
        cashier: Cashier,
        seating: Seating,
        referee: Referee,
    ) -> None:
        self._clock = runtime.clock
        self._wallets = players.wallets
        self._directory = directory
        self._access = access
        self._cashier = cashier
        self._seating = seating
        self._referee = referee
        self.recover = referee.recover

    def at_tables(self, player_id: str) -> int:
        return sum(
            table.chips.chips_of(seat)
            for table in self._directory.of(player_id)
            for seat, human in table.humans()
            if table.chips and human.id == player_id
        )

    @command
    def deposit(
        self, table: Table, player_id: str, amount: int, wanted: int | None, link: Link | None
    ) -> tuple[int, int]:
        """Returns the seat and its stack."""
        game = chip_game(table)
        held = table.seat_of(player_id)
        if held is not None and wanted not in (None, held):
            raise Refusal(409, "ALREADY_SEATED", "You already have a seat at this table.")
        seat = self._new_seat(table, game, player_id, wanted, link) if held is None else held
        least, most = game.buy_in_range(seat)
        if not least <= amount <= most:
            raise Refusal(400, "INVALID_AMOUNT", f"You may bring from {least} to {most} chips.")
        if self._wallets.balance(player_id) < amount:
            raise Refusal(409, "INSUFFICIENT_FUNDS", "Your wallet does not hold that many chips.")
        events = []
        if held is None:
            self._seating.place(table, player_id, seat, link)
            events.append(seat_event(table, "SEAT_TAKEN", seat))
        table.occupant(seat).active_at = self._clock.now()
        events += self._cashier.buy_in(table, game, seat, amount)
        self._referee.publish(table, events)
        return seat, game.stack(seat)

    @command
    def set_sitting_out(self, table: Table, player_id: str, sitting_out: bool) -> None:
        game, seat = chip_game(table), seat_of(table, player_id)
        table.occupant(seat).active_at = self._clock.now()
        self._referee.publish(table, game.set_sitting_out(seat, sitting_out))

    def _new_seat(
        self, table: Table, game: ChipGame, player_id: str, wanted: int | None, link: Link | None
    ) -> int:
        if game.hosted_only():
            raise Refusal(403, "HOSTED_ONLY", "Only hosted agents sit at this table.")
        allowed = self._access.may_sit(table, player_id)
        if player_id in table.spectators_only or not (link or allowed):
            raise Refusal(403, "FORBIDDEN", "You may not sit at this table.")
        if player_id in table.seat_ids():
            raise Refusal(409, "SEAT_TAKEN", "Your old seat is held until its hand ends.")
        first_free = free_seat(table)
        if wanted is None:
            return first_free
        check_free(table, wanted)
        return wanted
