"""Counting every chip, to see that none has been made or lost."""

from realtime.api.routing import Shape
from realtime.directory.index import TableIndex
from realtime.players.wallets import Wallets


class ChipCount(Shape):
    """issued - retired = inWallets + atTables + setAside + rake + unaccounted, which should be 0.

    A table that is set aside cannot be read, so `setAside` is whatever is missing while there is
    one, and otherwise 0.
    """

    issued: int
    retired: int
    in_wallets: int
    at_tables: int
    set_aside: int
    rake: int
    unaccounted: int


def count_chips(wallets: Wallets, index: TableIndex) -> ChipCount:
    """Visits every table in one step, so that no chip moves meanwhile."""
    ledger = wallets.ledger()
    staked = (table for table in index.by_id.values() if table.bank == "wallets")
    at_tables = sum(sum(table.format.chips_by_seat(table)) for table in staked)
    at_tables += index.buy_ins.total()
    missing = ledger.issued - ledger.retired - ledger.in_wallets - ledger.rake - at_tables
    set_aside = max(missing, 0) if index.set_aside else 0
    return ChipCount(
        issued=ledger.issued,
        retired=ledger.retired,
        in_wallets=ledger.in_wallets,
        at_tables=at_tables,
        set_aside=set_aside,
        rake=ledger.rake,
        unaccounted=missing - set_aside,
    )
