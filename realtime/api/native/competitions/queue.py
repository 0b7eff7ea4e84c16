"""Asking for a game against people, and the ratings that come of it."""

from typing import Annotated

from msgspec import Meta

from realtime.api.native.competitions.running import partner_of
from realtime.api.routing import Routes, Shape
from realtime.competitions.games import named_game
from realtime.competitions.queue import Queue, QueueStatus
from realtime.competitions.ratings import PROVISIONAL_GAMES, Ratings
from realtime.directory.people import People
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.instants import iso
from realtime.runtime.wire import Request
from realtime.table.view import Instant, Person

routes = Routes("Queue")

MOST_LEADERS = 100


class QueueRequest(Shape):
    """A pair both ask, each naming the other as `partnerId`."""

    game_type: str
    partner_id: str | None = None


class QueueGame(Shape):
    """`waiting` counts a pair as one."""

    game_type: str
    teams: bool
    waiting: int


class QueueGames(Shape):
    games: list[QueueGame]


class LeaderboardQuery(Shape):
    game_type: str
    limit: Annotated[int, Meta(ge=1, le=MOST_LEADERS)] = MOST_LEADERS


class Leader(Person):
    rating: int
    games: int


class Leaderboard(Shape):
    players: list[Leader]


class RatingPoint(Shape):
    at: Instant
    rating: int


class GameRating(Shape):
    game_type: str
    rating: int
    games: int
    provisional: bool
    history: list[RatingPoint]


class PlayerRatings(Shape):
    ratings: list[GameRating]


@routes.get("/api/queue/games")
def games_in_queue(queue: Queue) -> QueueGames:
    """The games that the queue, round-robins and leagues offer."""
    lines = queue.lines.items()
    return QueueGames([QueueGame(name, len(line.sides[0]) > 1, len(line)) for name, line in lines])


@routes.post("/api/queue", refusals=(400, 404))
def join_queue(
    player: Player, request: Request, players: Players, queue: Queue, body: QueueRequest
) -> QueueStatus:
    """Ask for a game. The match comes on the socket as SEATED, and shows in GET /api/queue."""
    game_type = named_game(body.game_type, queue.lines)
    queue.join(player.id, request.address, game_type, partner_of(player, players, body.partner_id))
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
    """The highest ratings at one game."""
    game_type = named_game(query.game_type, queue.lines)
    ids = ratings.leaders(game_type, query.limit)
    names, rated = people.names(ids), ((id, ratings.of(id, game_type)) for id in ids)
    return Leaderboard([Leader(id, names[id], round(r.mean), r.games) for id, r in rated])


@routes.get("/api/profile/<player_id>/ratings", refusals=(400, 404))
def ratings_of_player(
    player: Player, players: Players, ratings: Ratings, player_id: str
) -> PlayerRatings:
    """A player's rating at each game, and how it got there."""
    theirs, shown = players.roster.require(player_id).id, []
    for game_type in ratings.games_of(theirs):
        rating = ratings.of(theirs, game_type)
        history = [RatingPoint(iso(at), value) for at, value in ratings.history(theirs, game_type)]
        is_new = rating.games < PROVISIONAL_GAMES
        shown.append(GameRating(game_type, round(rating.mean), rating.games, is_new, history))
    return PlayerRatings(shown)
