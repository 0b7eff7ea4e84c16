"""Chips that come to a table and leave it, each booked in the ledger and with the bank."""

from collections.abc import Iterator

from realtime.games.chip_game import ChipGame
from realtime.table.change import Change
from realtime.table.effects import BringChips, RecordSession, ReturnChips
from realtime.table.state import Occupant, Table

# A hosted agent brings this many big blinds, or stakes, if the table allows it.
AGENT_STAKES = 100


def chip_game(table: Table) -> ChipGame:
    assert isinstance(table.game, ChipGame)
    return table.game


def is_mid_play(table: Table) -> bool:
    """Whether a hand, or a match of several, is still to be finished."""
    return bool(table.dealt_to) or chip_game(table).mid_match()


def range_for_seat(table: Table, seat: int) -> tuple[int, int]:
    assert table.ledger is not None
    least, most = chip_game(table).buy_in_range(seat)
    return least, min(most, table.ledger.room())


def bring_chips(table: Table, change: Change, seat: int, chips: int) -> None:
    assert table.ledger is not None
    owner = table.occupant(seat)
    table.account(owner.id).bought_in += chips
    table.ledger.trim(table.seat_ids())
    change.effects.append(BringChips(owner, chips))
    change.events += chip_game(table).buy_in(seat, chips)


def pay_out(table: Table, change: Change, owner: Occupant, chips: int, *, is_last: bool) -> None:
    account = table.account(owner.id)
    account.cashed_out += chips
    change.effects.append(ReturnChips(owner, chips))
    if is_last and account.hands and not owner.bot:
        change.effects.append(RecordSession(owner.id, account.hands, account.net(0)))


def broke_agents(table: Table) -> Iterator[int]:
    game = chip_game(table)
    for seat, occupant in enumerate(table.seats):
        is_agent = occupant and occupant.bot and not occupant.leaving
        if is_agent and not game.mid_match() and game.stack(seat) < game.stake_unit():
            yield seat


def stake_agent(table: Table, change: Change, seat: int) -> None:
    least, most = range_for_seat(table, seat)
    if least <= most:
        usual = AGENT_STAKES * chip_game(table).stake_unit()
        bring_chips(table, change, seat, min(max(usual, least), most))
