"""Parameters that find the table which a request names."""

from typing import Annotated, Any, NamedTuple

from realtime.api.dispatch import Provider
from realtime.api.receipts import Receipts, receipts
from realtime.api.routing import Shape
from realtime.directory.index import TableIndex
from realtime.directory.links import Link
from realtime.engine.engine import Engine
from realtime.engine.invitations import Invitations
from realtime.players.player import Player
from realtime.table import access
from realtime.table.access import Visitor
from realtime.table.state import SeatName, Table

HostedTable = Annotated[Table, "hosted by the caller"]


class JoinLink(NamedTuple):
    table: Table
    link: Link


class AtTable(Shape):
    table_id: str


class AtSeat(AtTable):
    seat: SeatName


class SeatChoice(Shape):
    seat: SeatName | None = None


def newcomer(engine: Engine, table: Table, player: Player, link: Link | None = None) -> Visitor:
    """A player who is about to sit or observe, and is not at too many tables for that."""
    engine.index.check_room_for(player.id, table.id)
    return engine.people.visitor(table, player.id, link)


def named_table(index: TableIndex, table_id: str) -> Table:
    return index.get(table_id)


def hosted_table(player: Player, table: Table) -> Table:
    access.check_host(table, player.id)
    return table


def join_link(invitations: Invitations, token: str) -> JoinLink:
    return JoinLink(*invitations.resolve("join", token, looking=False))


PROVIDERS: dict[Any, Provider] = {
    Receipts: receipts,
    Table: named_table,
    HostedTable: hosted_table,
    JoinLink: join_link,
}
