"""Who won what at a table with chips."""

import msgspec

from realtime.api.native.tables.history import readable_table
from realtime.api.routing import Routes, Shape, Text
from realtime.api.spreadsheets import as_csv
from realtime.directory.history import EndedTable
from realtime.engine.engine import Engine
from realtime.players.player import Player
from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.ledger import OTHERS, Ledger, fewest_payments
from realtime.table.state import BOT_PREFIX, Table
from realtime.table.view import CHIPS_OF_BANK, ChipSource, Person, Seated

routes = Routes("History")

TIMELINE_POINTS = 60
HOUSE = Person("house", "The house")


class LedgerRow(Seated):
    """`stack` includes what the player has in an open pot."""

    bought_in: int
    cashed_out: int
    stack: int
    net: int
    hands: int


class Payment(Shape):
    payer: Person = msgspec.field(name="from")
    to: Person
    amount: int


class TimelinePoint(Shape):
    """Each seated player's `net` when a hand ended."""

    hand: int
    nets: dict[str, int]


class ShownLedger(Shape):
    """The nets sum to minus `rake`. In `payments`, the server's bots and rake are the house."""

    rows: list[LedgerRow]
    rake: int
    chips: ChipSource
    payments: list[Payment]
    timeline: list[TimelinePoint]


@routes.get("/api/tables/<table_id>/ledger", refusals=(403, 404, 409))
def show_ledger(player: Player, engine: Engine, table_id: str) -> ShownLedger:
    """Each player's buy-ins and winnings, and the fewest payments that settle them."""
    table, ledger = _readable_ledger(engine, table_id, player.id)
    rows = _rows(engine, table, ledger)
    nets = {row.player_id: row.net for row in rows if not row.player_id.startswith(BOT_PREFIX)}
    # Taken as the rest, so that the nets can be settled even if a plug-in has lost a chip.
    nets[HOUSE.player_id] = -sum(nets.values())
    parties = {who.player_id: Person(who.player_id, who.username) for who in (*rows, HOUSE)}
    payments = [Payment(parties[a], parties[b], chips) for a, b, chips in fewest_payments(nets)]
    chips = CHIPS_OF_BANK[table.bank]
    return ShownLedger(rows, ledger.rake, chips, payments, _timeline(engine, table))


@routes.get("/api/tables/<table_id>/ledger.csv", refusals=(403, 404, 409))
def ledger_as_csv(player: Player, engine: Engine, table_id: str) -> Text:
    """The ledger's rows, for a spreadsheet."""
    rows = _rows(engine, *_readable_ledger(engine, table_id, player.id))
    return as_csv(
        ["playerId", "username", "boughtIn", "cashedOut", "stack", "net"],
        ([r.player_id, r.username, r.bought_in, r.cashed_out, r.stack, r.net] for r in rows),
    )


def _readable_ledger(
    engine: Engine, table_id: str, player_id: str
) -> tuple[Table | EndedTable, Ledger]:
    table = readable_table(engine, table_id, player_id)
    if table.ledger is None:
        raise Refusal(409, "NOT_PLAYED_FOR_CHIPS", "This table has no ledger: it has no chips.")
    if player_id not in table.ledger.accounts:
        access.check_not_barred(table, engine.people.visitor(table, player_id))
    return table, table.ledger


def _rows(engine: Engine, table: Table | EndedTable, ledger: Ledger) -> list[LedgerRow]:
    stacks = table.format.chips_by_player(table) if isinstance(table, Table) else {}
    names = engine.people.names([*table.people, *ledger.accounts])
    names[OTHERS] = "Earlier players"
    rows = []
    for id, account in ledger.accounts.items():
        is_ours, stack = id.startswith(BOT_PREFIX), stacks.get(id, 0)
        name = f"Bot {int(id.removeprefix(BOT_PREFIX)) + 1}" if is_ours else names[id]
        is_bot = is_ours or id in names.keyed_bots
        amounts = account.bought_in, account.cashed_out, stack, account.net(stack)
        rows.append(LedgerRow(id, name, is_bot, *amounts, account.hands))
    return sorted(rows, key=lambda row: -row.net)


def _timeline(engine: Engine, table: Table | EndedTable) -> list[TimelinePoint]:
    points = range(1, TIMELINE_POINTS + 1)
    numbers = dict.fromkeys(table.hands * point // TIMELINE_POINTS for point in points)
    hands = (engine.history.hand(table.id, number) for number in numbers if number)
    return [TimelinePoint(hand.number, hand.nets) for hand in hands if hand and hand.nets]
