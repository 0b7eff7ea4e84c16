"""Finding players, and reading their profiles."""

from typing import Annotated, NotRequired, TypedDict, cast

import msgspec

from realtime.api.native.players.auth import Reader
from realtime.api.routing import Routes, Shape
from realtime.players.player import MAX_NAME_LENGTH, Player
from realtime.players.registry import Players
from realtime.players.results import Result
from realtime.runtime.instants import iso

routes = Routes("Players")


class Search(Shape):
    username: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_LENGTH)]


class NamedPlayer(Shape):
    player_id: str
    username: str


class Found(Shape):
    players: list[NamedPlayer]


class Avatar(Shape):
    icon: int = 1


class Cosmetics(Shape):
    felt_color: str = "green"
    card_back: str = "standard-red"


class CareerTotals(Shape):
    wins: int
    losses: int


class RecentGame(TypedDict):
    """A game adds details of its own, as Spades does its two scores."""

    gameId: str
    gameType: str
    playedAt: str
    won: bool
    seat: str | int
    # For a loss that was not played out.
    reason: NotRequired[str]
    scoreNs: NotRequired[int]
    scoreEw: NotRequired[int]


class UnscoredGame(Shape):
    """A game that counts as neither a win nor a loss, and why."""

    game_id: str
    game_type: str
    played_at: str
    seat: str | int
    reason: str | None


class ShownSession(Shape):
    """All of a player's play at one table with chips. `chips` is "wallet" or "table"."""

    game_type: str
    played_at: str
    hands: int
    net: int
    chips: str


class Profile(NamedPlayer, omit_defaults=True):
    """A bot that signs in with a key has `isBot` and an `owner`."""

    avatar: Avatar
    cosmetics: Cosmetics
    career: CareerTotals
    recent_games: list[RecentGame]
    unscored_games: list[UnscoredGame]
    sessions: list[ShownSession]
    is_bot: bool = False
    owner: NamedPlayer | None = None


@routes.get("/api/players/search", refusals=(400, 401, 429))
def search_players(player: Player, query: Search, players: Players) -> Found:
    """Find up to 20 other players whose names start with some text, in any letter case."""
    players.searches.spend(player.id)
    found = players.roster.search(query.username, player)
    return Found([NamedPlayer(other.id, other.username) for other in found])


@routes.get("/api/profile/<player_id>", refusals=(400, 403, 404))
def profile(reader: Reader, player_id: str, players: Players) -> Profile:
    """Show a player's wins, losses and 20 latest games."""
    player = players.roster.require(player_id)
    career = players.results.career(player.id)
    totals = CareerTotals(career.wins, career.losses)
    recent = [_recent_game(result) for result in career.recent]
    unscored = [
        UnscoredGame(r.game_id, r.game_type, iso(r.played_at), r.seat, r.reason)
        for r in career.unscored
    ]
    sessions = [
        ShownSession(s.game_type, iso(s.played_at), s.hands, s.net, s.chips)
        for s in career.sessions
    ]
    shown = Profile(
        player.id, player.username, Avatar(), Cosmetics(), totals, recent, unscored, sessions
    )
    shown.is_bot = player.is_bot
    if player.owner_id and (owner := players.find(player.owner_id)):
        shown.owner = NamedPlayer(owner.id, owner.username)
    return shown


def _recent_game(result: Result) -> RecentGame:
    common = RecentGame(
        gameId=result.game_id,
        gameType=result.game_type,
        playedAt=iso(result.played_at),
        won=bool(result.won),
        seat=result.seat,
    )
    if result.reason:
        common["reason"] = result.reason
    return cast(RecentGame, {**result.details, **common})
