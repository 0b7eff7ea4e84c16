"""Parameters that find the table which a request names."""

from typing import Annotated, Any, NamedTuple

from realtime.api.dispatch import Provider
from realtime.api.routing import Shape
from realtime.players.player import Player
from realtime.runtime.refusal import Refusal
from realtime.tables.links import Link
from realtime.tables.service import Tables
from realtime.tables.table import SeatName, Table

ChangedTable = Annotated[Table, "counted against the caller's rate of changes"]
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


def named_table(tables: Tables, table_id: str) -> Table:
    return tables.get(table_id)


def changed_table(player: Player, table: Table, tables: Tables) -> Table:
    tables.changes.spend(player.id)
    return table


def hosted_table(player: Player, table: ChangedTable) -> Table:
    if table.host_id != player.id:
        raise Refusal(403, "NOT_HOST", "Only the host can do that.")
    return table


def join_link(tables: Tables, token: str) -> JoinLink:
    return JoinLink(*tables.invitations.resolve("join", token, looking=False))


PROVIDERS: dict[Any, Provider] = {
    Table: named_table,
    ChangedTable: changed_table,
    HostedTable: hosted_table,
    JoinLink: join_link,
}
