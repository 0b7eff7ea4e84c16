"""The finished hands of all of a competition's tables, in one file."""

from collections.abc import Iterator

from realtime.api.native.competitions.reading import Named
from realtime.api.native.tables.downloads import Found, as_json_lines, as_phhs, readable_hands
from realtime.api.native.tables.history import exporter_of
from realtime.api.routing import JsonLines, Routes, TextFile
from realtime.competitions.director import AnyCompetition, Director
from realtime.engine.engine import Engine
from realtime.players.player import Player

routes = Routes("Competitions")


@routes.get("/api/competitions/<competition_id>/hands.jsonl", refusals=(404,))
def download_competition_hands(
    player: Player, competition: Named, director: Director, engine: Engine
) -> JsonLines:
    """Every finished hand, table by table, with the events that the caller was allowed to see."""
    return as_json_lines(_hands_of(competition, director, engine, player.id))


@routes.get("/api/competitions/<competition_id>/hands.phhs", refusals=(404,))
def download_competition_poker_hands(
    player: Player, competition: Named, director: Director, engine: Engine
) -> TextFile:
    """Every finished hand of poker, table by table, in the PHH format."""
    export = exporter_of(engine, competition.game_type, "phh")
    return as_phhs(_hands_of(competition, director, engine, player.id), export)


def _hands_of(
    competition: AnyCompetition, director: Director, engine: Engine, player_id: str
) -> Iterator[Found]:
    for number in range(1, competition.tables_opened + 1):
        if table_id := director.table_id(competition.id, number):
            yield from readable_hands(engine, table_id, player_id)
        yield None
