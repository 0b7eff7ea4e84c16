"""Asking for a game against people, and the ratings that come of it."""

from typing import Annotated, Literal

from msgspec import Meta

from realtime.api.native.competitions.running import partner_of
from realtime.api.routing import Routes, Shape
from realtime.competitions.games import named_game
from realtime.competitions.queue import MOST_TABLES_OF_A_BOT, Queue, QueueStatus
from realtime.competitions.ratings import Ratings, game_of, own_ladder
from realtime.directory.people import People
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.instants import iso
from realtime.runtime.wire import Request
from realtime.table.view import Instant, Seated

routes = Routes("Queue")

MOST_LEADERS = 100


class QueueRequest(Shape):
    """A pair both ask, each naming the other as `partnerId`.

    A person meets other people's bots only with `meetBots`. A bot gets another game for as long as
    it is in fewer than `tables`.
    """

    game_type: str
    partner_id: str | None = None
    meet_bots: bool = False
    tables: Annotated[int, Meta(ge=1, le=MOST_TABLES_OF_A_BOT)] = 1


class QueueGame(Shape):
    """`waiting` counts people. Both counts take a pair as one."""

    game_type: str
    teams: bool
    waiting: int
    bots_waiting: int


class QueueGames(Shape):
    games: list[QueueGame]


class LeaderboardQuery(Shape):
    """`mine` ranks the caller's own bots by their games with each other."""

    game_type: str
    board: Literal["people", "bots", "mine"] = "people"
    limit: Annotated[int, Meta(ge=1, le=MOST_LEADERS)] = MOST_LEADERS


class Leader(Seated):
    rating: int
    games: int


class Leaderboard(Shape):
    players: list[Leader]


class RatingPoint(Shape):
    at: Instant
    rating: int


class GameRating(Shape):
    """With `amongOwn`, it is from a bot's games with its owner's other bots."""

    game_type: str
    among_own: bool
    rating: int
    games: int
    provisional: bool
    history: list[RatingPoint]


class PlayerRatings(Shape):
    ratings: list[GameRating]


@routes.get("/api/queue/games")
def games_in_queue(queue: Queue) -> QueueGames:
    """The games that the queue, round-robins and leagues offer."""
    games = [
        QueueGame(name, len(lines.sides[0]) > 1, len(lines.people), lines.bots_waiting)
        for name, lines in queue.lines.items()
    ]
    return QueueGames(games)


@routes.post("/api/queue", refusals=(400, 404))
def join_queue(
    player: Player, request: Request, players: Players, queue: Queue, body: QueueRequest
) -> QueueStatus:
    """Ask for a game. The match comes on the socket as SEATED, and shows in GET /api/queue."""
    game_type = named_game(body.game_type, queue.lines)
    asked = player.id, request.address, game_type, partner_of(player, players, body.partner_id)
    queue.join(*asked, meets_bots=body.meet_bots, most_tables=body.tables)
    return queue.status(player.id)


@routes.get("/api/queue")
def place_in_queue(player: Player, queue: Queue) -> QueueStatus:
    """Without a socket, ask at least every 30 seconds to stay in the queue."""
    return queue.status(player.id)


@routes.delete("/api/queue")
def leave_queue(player: Player, queue: Queue) -> QueueStatus:
    """Stop waiting. If a game was found first, the answer names its table."""
    queue.leave(player.id)
    return queue.status(player.id)


@routes.post("/api/queue/bots", refusals=(409,))
def take_bots(player: Player, queue: Queue) -> QueueStatus:
    """Take the offer of a game with bots, which is not rated."""
    queue.play_bots(player.id)
    return queue.status(player.id)


@routes.get("/api/leaderboard", refusals=(400,))
def leaderboard(
    player: Player, queue: Queue, ratings: Ratings, people: People, query: LeaderboardQuery
) -> Leaderboard:
    """The highest ratings at one game. Provisional ones show only on the board `mine`."""
    ladder = game_type = named_game(query.game_type, queue.lines)
    of_bots = query.board != "people"
    if query.board == "mine":
        ladder = own_ladder(game_type)
        ids = ratings.own_leaders(game_type, player.person_id)[: query.limit]
    else:
        ids = ratings.leaders(game_type, query.limit, bots=of_bots)
    names, rated = people.names(ids), ((id, ratings.of(id, ladder)) for id in ids)
    return Leaderboard([Leader(id, names[id], of_bots, round(r.mean), r.games) for id, r in rated])


@routes.get("/api/profile/<player_id>/ratings", refusals=(400, 404))
def ratings_of_player(
    player: Player, players: Players, ratings: Ratings, player_id: str
) -> PlayerRatings:
    """A player's rating at each game, and how it got there."""
    theirs, shown = players.roster.require(player_id).id, []
    for ladder in ratings.ladders_of(theirs):
        rating, game_type = ratings.of(theirs, ladder), game_of(ladder)
        history = [RatingPoint(iso(at), value) for at, value in ratings.history(theirs, ladder)]
        figures = round(rating.mean), rating.games, rating.is_provisional
        shown.append(GameRating(game_type, ladder != game_type, *figures, history))
    return PlayerRatings(shown)
