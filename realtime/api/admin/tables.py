"""Every table, private ones too, and ending one."""

import logging
from itertools import islice
from typing import Annotated

import msgspec

from realtime.api.admin.auth import Operator
from realtime.api.routing import Message, Routes, Shape
from realtime.api.tabletop.links import play_link
from realtime.runtime.clock import iso
from realtime.runtime.context import Runtime
from realtime.runtime.wire import Request
from realtime.tables.service import Tables
from realtime.tables.table import Table, Visibility
from realtime.tables.views import Person, Seated
from realtime.tabletop.lobbies import Lobbies

log = logging.getLogger(__name__)

routes = Routes("Operator")

MAX_ROWS = 200


class Slice(Shape):
    offset: Annotated[int, msgspec.Meta(ge=0, le=1_000_000)] = 0
    limit: Annotated[int, msgspec.Meta(ge=1, le=MAX_ROWS)] = 50


class TableSearch(Slice):
    """`search` is part of a table's id or name, in any letter case."""

    search: Annotated[str, msgspec.Meta(max_length=100)] = ""


class TableReport(Shape):
    table_id: str
    game_type: str
    name: str | None
    status: str
    visibility: Visibility
    host: Person
    seats: list[Seated | None]
    observers: int
    sockets: int
    hands: int
    created_at: str
    active_at: str


class TableReports(Shape):
    """`total` counts all that match. `setAside` has the ids of up to 200 such tables."""

    tables: list[TableReport]
    total: int
    set_aside: list[str]


class LobbyReport(Shape):
    lobby: str
    url: str
    sockets: int
    state_bytes: int
    expires_at: str | None


class LobbyReports(Shape):
    lobbies: list[LobbyReport]
    total: int


@routes.get("/api/admin/tables")
def every_table(operator: Operator, tables: Tables, query: TableSearch) -> TableReports:
    """Refereed tables, newest first."""
    found = list(reversed(tables.directory.by_id.values()))
    if words := query.search.casefold():
        found = [t for t in found if words in t.id.lower() or words in (t.name or "").casefold()]
    rows = [_report(tables, table) for table in found[query.offset : query.offset + query.limit]]
    return TableReports(rows, len(found), sorted(islice(tables.directory.set_aside, MAX_ROWS)))


@routes.post("/api/admin/tables/<table_id>/terminate", refusals=(404,))
def end_table(operator: Operator, table: Table, tables: Tables) -> Message:
    """End a table, as its host could. Chips go back, with those put into an unfinished hand."""
    tables.hosting.terminate(table)
    log.info("The operator ended table %s", table.id)
    return Message("The table has ended.")


@routes.get("/api/admin/lobbies")
def every_lobby(
    operator: Operator, lobbies: Lobbies, request: Request, runtime: Runtime, query: Slice
) -> LobbyReports:
    """The tabletop lobbies that are in memory, latest first. A lobby's name is its only key."""
    found = lobbies.in_memory()[::-1]
    rows = [
        LobbyReport(
            lobby.name,
            play_link(request.base_url, runtime.config.tabletop_client_url, lobby.name),
            lobby.sockets,
            lobby.size,
            None if lobby.expires_at is None else iso(lobby.expires_at),
        )
        for lobby in found[query.offset : query.offset + query.limit]
    ]
    return LobbyReports(rows, len(found))


def _report(tables: Tables, table: Table) -> TableReport:
    return TableReport(
        table_id=table.id,
        game_type=table.game_type,
        name=table.name,
        status="finished" if table.finished else table.status,
        visibility=table.visibility,
        host=tables.views.person(table.host_id),
        seats=[tables.views.seated(player_id) for player_id in table.seat_ids()],
        observers=len(table.observers),
        sockets=len(table.watchers),
        hands=table.hands,
        created_at=iso(table.created_at),
        active_at=iso(table.active_at),
    )
