"""Finding a competition, and reading its standings."""

from itertools import islice
from typing import Annotated, Any

from msgspec import Meta

from realtime.api.dispatch import Provider
from realtime.api.routing import Routes, Shape, Text
from realtime.api.spreadsheets import as_csv
from realtime.competitions.director import AnyCompetition, Director
from realtime.competitions.rules.competition import Competition
from realtime.competitions.view import CompetitionSummary, CompetitionView, CompetitionViews
from realtime.players.friends import Friends
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.refusal import Refusal

routes = Routes("Competitions")

MOST_LISTED = 200

Named = Annotated[AnyCompetition, "named in the path"]
Organised = Annotated[AnyCompetition, "organised by the caller"]


class CompetitionList(Shape):
    competitions: list[CompetitionSummary]


class WhoseCompetitions(Shape):
    mine: bool = False


class MonthQuery(Shape):
    """A league's standings for one month, in UTC, as in 2027-01."""

    month: Annotated[str, Meta(pattern=r"^\d{4}-(0[1-9]|1[0-2])$")] | None = None


class StandingsQuery(MonthQuery):
    limit: Annotated[int, Meta(ge=0, le=10_000)] | None = None


def named_competition(director: Director, competition_id: str) -> AnyCompetition:
    return director.get(competition_id)


def organised_competition(player: Player, competition: Named) -> AnyCompetition:
    if player.id != competition.organiser_id:
        raise Refusal(403, "NOT_ORGANISER", "Only the organiser can do that.")
    return competition


PROVIDERS: dict[Any, Provider] = {Named: named_competition, Organised: organised_competition}


def is_open_to(competition: Competition, player_id: str, friends: Friends) -> bool:
    """Whether the player finds it listed, and may enter without a link."""
    organiser_id = competition.organiser_id
    if competition.visibility == "public" or player_id == organiser_id:
        return not friends.blocks(organiser_id, player_id)
    return competition.visibility == "friends-only" and friends.are_friends(organiser_id, player_id)


@routes.get("/api/competitions")
def list_competitions(
    player: Player,
    players: Players,
    director: Director,
    views: CompetitionViews,
    query: WhoseCompetitions,
) -> CompetitionList:
    """Those that are open to the caller and not over, or with `mine` the caller's own."""
    live = (each for each in reversed(director.live.values()) if not each.is_over)
    listed = (each for each in live if is_open_to(each, player.id, players.friends))
    found = director.of(player.id) if query.mine else listed
    return CompetitionList([views.summary(each) for each in islice(found, MOST_LISTED)])


@routes.get("/api/competitions/<competition_id>", refusals=(404,))
def show_competition(
    player: Player, competition: Named, views: CompetitionViews, query: StandingsQuery
) -> CompetitionView:
    """Its clock, standings and tables. Knowing the id is enough to look."""
    return views.whole(competition, player.id, query.limit, query.month)


@routes.get("/api/competitions/<competition_id>/standings.csv", refusals=(404,))
def standings_as_csv(
    player: Player, competition: Named, views: CompetitionViews, query: MonthQuery
) -> Text:
    """The standings, for a spreadsheet."""
    is_freezeout = competition.format == "freezeout"
    figures = ["chips", "prize"] if is_freezeout else ["points", "played", "won", "drawn", "lost"]
    rows = (
        [row.place, row.player_id, row.username, *(getattr(row, name) for name in figures)]
        for row in views.standings(competition, competition.standings(query.month))
    )
    return as_csv(["place", "playerId", "username", *figures], rows)
