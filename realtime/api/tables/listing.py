"""Finding tables."""

from itertools import islice
from typing import Annotated, Any

import msgspec

from realtime.api.errors import plain
from realtime.api.routing import Routes, Shape
from realtime.games.chip_game import ChipGame
from realtime.players.player import Player
from realtime.tables.lobby import Row
from realtime.tables.service import Tables
from realtime.tables.table import SeatName

routes = Routes("Lobby", errors=plain)

MAX_ROWS = 500


class GameQuery(Shape):
    game_type: str | None = None


class PageQuery(GameQuery):
    offset: Annotated[int, msgspec.Meta(ge=0, le=1_000_000)] = 0
    limit: Annotated[int, msgspec.Meta(ge=1, le=MAX_ROWS)] = MAX_ROWS


class LobbyQuery(PageQuery):
    has_seats: bool = False
    search: str = ""


class TableList(Shape, omit_defaults=True):
    tables: list[Row]
    more: bool = False


class CurrentTable(Shape):
    table_id: str | None


class OwnTable(Row, kw_only=True):
    status: str
    finished: bool
    my_seat: SeatName | None
    my_turn: bool


class OwnTables(Shape):
    tables: list[OwnTable]


class GameInfo(Shape):
    name: str
    chips: bool
    bots: list[str]
    settings_schema: dict[str, Any]
    sample_settings: dict[str, Any]


class Games(Shape):
    games: list[GameInfo]


@routes.get("/api/lobby/tables", refusals=(400,))
def lobby_tables(player: Player, tables: Tables, query: LobbyQuery) -> TableList:
    """Public tables that can be joined, newest first."""
    return _page(tables, query, player.id, query.has_seats, query.search)


@routes.get("/api/tables", refusals=(400,))
def all_tables(player: Player, tables: Tables, query: PageQuery) -> TableList:
    """The same with no filter, and with a `canJoin` that ignores friendship."""
    return _page(tables, query, None, False, "")


@routes.get("/api/player/table", refusals=(400,))
def current_table(player: Player, tables: Tables, query: GameQuery) -> CurrentTable:
    """Where the caller sits or observes, unless that game is over."""
    wanted = tables.lobby.game_filter(query.game_type)
    for table in tables.of(player.id):
        if wanted.takes(table) and table.holds(player.id) and not table.finished:
            return CurrentTable(table.id)
    return CurrentTable(None)


@routes.get("/api/player/tables")
def own_tables(player: Player, tables: Tables) -> OwnTables:
    """Every table that the caller hosts, sits at or observes, latest first."""
    rows = []
    for table in tables.of(player.id):
        seat = table.seat_of(player.id)
        if table.holds(player.id) or table.host_id == player.id:
            row = OwnTable(
                **msgspec.structs.asdict(tables.lobby.row(table, player.id, typed=True)),
                status=table.status,
                finished=table.finished,
                my_seat=None if seat is None else table.seat_name(seat),
                my_turn=seat in table.prompts,
            )
            rows.append(row)
    return OwnTables(rows)


@routes.get("/api/games")
def games(tables: Tables) -> Games:
    """The games that this server offers, each with a JSON Schema of its settings."""
    return Games(
        [
            GameInfo(
                name,
                issubclass(game, ChipGame),
                list(game.bots),
                msgspec.json.schema(game.settings_type()),
                game.sample_settings() if issubclass(game, ChipGame) else {},
            )
            for name, game in tables.games.items()
        ]
    )


def _page(
    tables: Tables, query: PageQuery, player_id: str | None, has_seats: bool, search: str
) -> TableList:
    wanted = tables.lobby.game_filter(query.game_type)
    found = tables.lobby.open_tables(wanted, has_seats, search)
    page = list(islice(found, query.offset, query.offset + query.limit + 1))
    live = filter(None, [tables.find(table.id) for table in page[: query.limit]])
    rows = [tables.lobby.row(table, player_id, typed=bool(query.game_type)) for table in live]
    return TableList(rows, more=len(page) > query.limit)
