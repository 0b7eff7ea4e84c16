"""Every table, private ones too, and ending one."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, TypeVar

import msgspec

from realtime.api.native.admin.auth import Operator
from realtime.api.routing import Message, Routes, Shape
from realtime.api.table_place.links import play_link
from realtime.community.acts import ActLog
from realtime.engine.engine import Engine
from realtime.players.names import fold
from realtime.runtime.context import Runtime
from realtime.runtime.instants import iso
from realtime.runtime.wire import Request
from realtime.table.leaving import EndNow
from realtime.table.state import Ending, Table, Visibility
from realtime.table.view import Person, Seated, show_occupant
from realtime.tabletop.lobbies import Lobbies

routes = Routes("Operator")

MAX_ROWS = 200

Row = TypeVar("Row")


class Slice(Shape):
    offset: Annotated[int, msgspec.Meta(ge=0, le=1_000_000)] = 0
    limit: Annotated[int, msgspec.Meta(ge=1, le=MAX_ROWS)] = 50

    def of(self, rows: Sequence[Row]) -> Sequence[Row]:
        return rows[self.offset : self.offset + self.limit]


class TableSearch(Slice):
    """`search` is part of a table's id or title, or of the name of somebody at it."""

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
def every_table(
    operator: Operator, engine: Engine, runtime: Runtime, query: TableSearch
) -> TableReports:
    """Refereed tables, newest first."""
    found = list(reversed(engine.index.by_id.values()))
    if words := fold(query.search):
        found = [table for table in found if any(words in fold(t) for t in _texts(engine, table))]
    page = query.of(found)
    rows = [_report(engine, table, runtime.clock.now()) for table in page]
    return TableReports(rows, len(found), sorted(islice(engine.index.set_aside, MAX_ROWS)))


@routes.post("/api/admin/tables/<table_id>/terminate", refusals=(404,))
def end_table(operator: Operator, engine: Engine, log: ActLog, table_id: str) -> Message:
    """End a table at once, even one that is set aside. Chips go back, with those in the pot."""
    if table_id in engine.index.set_aside:
        engine.end_set_aside(table_id)
    else:
        table = engine.index.get(table_id)
        engine.execute(table, EndNow(Ending("operator")))
        table_id = table.id
    log.add("end-table", detail=table_id)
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
        for lobby in query.of(found)
    ]
    return LobbyReports(rows, len(found))


def _texts(engine: Engine, table: Table) -> Iterator[str]:
    """What the dashboard shows of a table. One with no name is called after its game."""
    yield from (table.id, table.game_type, table.name or f"{table.game_type} table")
    yield from engine.people.names(table.people).values()


def _report(engine: Engine, table: Table, now: float) -> TableReport:
    names = engine.people.names(table.people)
    return TableReport(
        table_id=table.id,
        game_type=table.game_type,
        name=table.name,
        status="finished" if table.finished else table.status,
        visibility=table.visibility,
        host=Person(table.host_id, names[table.host_id]),
        seats=[show_occupant(player_id, names) for player_id in table.seat_ids()],
        observers=len(table.observers),
        sockets=len(engine.rooms.sockets(table.id)),
        hands=table.hands,
        created_at=iso(table.created_at),
        active_at=iso(now - (engine.uptime.now() - table.active_at)),
    )
