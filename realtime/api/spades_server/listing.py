"""That server's second list of tables, and its one table for each player."""

from realtime.api.native.tables.listing import GameQuery, PageQuery, TableList, page_of
from realtime.api.routing import Routes, Shape
from realtime.directory.index import TableIndex
from realtime.directory.listing import Listing
from realtime.players.player import Player

routes = Routes("Compatible: Spades server")


class CurrentTable(Shape):
    table_id: str | None


@routes.get("/api/tables", refusals=(400,))
def all_tables(player: Player, listing: Listing, query: PageQuery) -> TableList:
    """Public tables that can be joined, with a `canJoin` that ignores friendship."""
    found = listing.open_tables(listing.game_filter(query.game_type), False, "")
    return page_of(listing, found, query, None)


@routes.get("/api/player/table", refusals=(400,))
def current_table(
    player: Player, index: TableIndex, listing: Listing, query: GameQuery
) -> CurrentTable:
    """Where the caller sits or observes, unless that game is over."""
    wanted = listing.game_filter(query.game_type)
    for table in index.of(player.id):
        if wanted.takes(table) and table.holds(player.id) and not table.finished:
            return CurrentTable(table.id)
    return CurrentTable(None)
