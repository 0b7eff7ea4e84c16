"""Making and ending friendships, and blocking."""

from realtime.api.routing import Message, Routes, Shape
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.instants import iso

routes = Routes("Friends")


class OtherPlayer(Shape):
    player_id: str


class BlockedPlayer(Shape):
    player_id: str
    username: str
    blocked_at: str


class Blocked(Shape):
    blocked: list[BlockedPlayer]


@routes.post("/api/friends/request", status=201, refusals=(400, 401, 403, 404, 409, 429))
def request_friendship(player: Player, body: OtherPlayer, players: Players) -> Message:
    """Ask a player to be a friend. Two requests that cross make a friendship."""
    other = players.roster.require(body.player_id)
    players.friends.request(player, other)
    crossed = players.friends.are_friends(player.id, other.id)
    return Message("You are now friends." if crossed else "Your request has been sent.")


@routes.post("/api/friends/accept", refusals=(400, 401, 403, 404, 429))
def accept_friendship(player: Player, body: OtherPlayer, players: Players) -> Message:
    """Accept a player's request."""
    players.friends.accept(player, players.roster.require(body.player_id))
    return Message("You are now friends.")


@routes.post("/api/friends/decline", refusals=(400, 401, 404))
def decline_friendship(player: Player, body: OtherPlayer, players: Players) -> Message:
    """Turn down a player's request, without telling them."""
    players.friends.decline(player, players.roster.require(body.player_id))
    return Message("The request has been declined.")


@routes.delete("/api/friends/<player_id>", refusals=(400, 401, 404))
def end_friendship(player: Player, player_id: str, players: Players) -> Message:
    """End a friendship, for both."""
    players.friends.unfriend(player, players.roster.require(player_id))
    return Message("You are no longer friends.")


@routes.post("/api/players/<player_id>/block", status=201, refusals=(400, 401, 404, 429))
def block(player: Player, player_id: str, players: Players) -> Message:
    """Block a player, which ends any friendship or request between the two. Repeatable."""
    players.friends.block(player, players.roster.require(player_id))
    return Message("The player is blocked.")


@routes.delete("/api/players/<player_id>/block", refusals=(400, 401, 404))
def unblock(player: Player, player_id: str, players: Players) -> Message:
    """Lift a block."""
    players.friends.unblock(player, players.roster.require(player_id))
    return Message("The player is no longer blocked.")


@routes.get("/api/players/blocked", refusals=(401,))
def blocked_players(player: Player, players: Players) -> Blocked:
    """List the players whom the caller blocks, oldest block first."""
    return Blocked(
        [
            BlockedPlayer(target_id, players.roster[target_id].username, iso(since))
            for target_id, since in players.friends.blocked_by(player.id).items()
        ]
    )
