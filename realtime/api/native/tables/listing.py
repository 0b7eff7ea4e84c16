"""Finding tables."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

import msgspec

from realtime.api.routing import Routes, Shape
from realtime.api.spades_server.quirks import RowWithRuleset
from realtime.directory.index import TableIndex
from realtime.directory.listing import Listing, Row
from realtime.engine.engine import Engine
from realtime.games.chip_game import ChipGame
from realtime.players.player import Player
from realtime.table import access
from realtime.table.state import SeatName, Table

routes = Routes("Tables")

MAX_ROWS = 500


class GameQuery(Shape):
    game_type: str | None = None


class PageQuery(GameQuery):
    offset: Annotated[int, msgspec.Meta(ge=0, le=1_000_000)] = 0
    limit: Annotated[int, msgspec.Meta(ge=1, le=MAX_ROWS)] = MAX_ROWS


class ListingQuery(PageQuery):
    """`friends` adds the friends-only tables of the caller's friends."""

    friends: bool = False
    has_seats: bool = False
    search: str = ""


class TableList(Shape, omit_defaults=True):
    tables: list[RowWithRuleset]
    more: bool = False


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
    changeable_settings: list[str]


class Games(Shape):
    games: list[GameInfo]


@routes.get("/api/lobby/tables", refusals=(400,))
def lobby_tables(player: Player, listing: Listing, query: ListingQuery) -> TableList:
    """Public tables that can be joined, newest first."""
    games, friend_id = listing.game_filter(query.game_type), player.id if query.friends else None
    found = listing.open_tables(games, query.has_seats, query.search, friend_id)
    return page_of(listing, found, query, player.id)


@routes.get("/api/player/tables")
def own_tables(player: Player, index: TableIndex, listing: Listing) -> OwnTables:
    """Every table that the caller hosts, sits at or observes, latest first."""
    rows = []
    for table in index.of(player.id):
        seat = table.seat_of(player.id)
        if access.belongs(table, player.id):
            row = OwnTable(
                **msgspec.structs.asdict(listing.row(table, player.id)),
                status=table.status,
                finished=table.finished,
                my_seat=None if seat is None else table.seat_name(seat),
                my_turn=seat in table.prompts,
            )
            rows.append(row)
    return OwnTables(rows)


@routes.get("/api/games")
def games(engine: Engine) -> Games:
    """The games that this server offers, each with a JSON Schema of its settings."""
    return Games(
        [
            GameInfo(
                name,
                issubclass(game, ChipGame),
                list(game.bots),
                msgspec.json.schema(game.settings_type()),
                game.sample_settings() if issubclass(game, ChipGame) else {},
                list(game.changeable_settings) if issubclass(game, ChipGame) else [],
            )
            for name, game in engine.games.items()
        ]
    )


def page_of(
    listing: Listing, found: Iterator[Table], query: PageQuery, player_id: str | None
) -> TableList:
    page = list(islice(found, query.offset, query.offset + query.limit + 1))
    rows = [
        RowWithRuleset(**msgspec.structs.asdict(listing.row(table, player_id)), ruleset="Standard")
        for table in page[: query.limit]
    ]
    return TableList(rows, more=len(page) > query.limit)
