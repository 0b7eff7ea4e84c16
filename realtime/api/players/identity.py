"""Tableside's own ways in: guests and tokens."""

from realtime.api.routing import Routes, Shape
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.wire import Request

routes = Routes("Guests and tokens")


class GuestName(Shape):
    username: str | None = None


class NewSession(Shape):
    session_id: str
    player_id: str
    username: str

    @classmethod
    def of(cls, player: Player, session_id: str) -> "NewSession":
        return cls(session_id, player.id, player.username)


class Me(Shape):
    player_id: str
    username: str
    is_guest: bool


@routes.post("/api/auth/guest", status=201, refusals=(400, 429, 503))
def sign_in_as_guest(body: GuestName, request: Request, players: Players) -> NewSession:
    """Become a new player at once, with no account."""
    return NewSession.of(*players.guests.admit(body.username, request.address))


@routes.get("/api/auth/me", refusals=(401,))
def me(player: Player) -> Me:
    """Say whom the caller's credentials belong to."""
    return Me(player.id, player.username, player.is_guest)
