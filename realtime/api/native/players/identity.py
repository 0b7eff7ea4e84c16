"""Tableside's own ways in: guests and tokens."""

from realtime.api.native.players.auth import session_handle, session_of
from realtime.api.routing import Routes, Shape
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.instants import iso
from realtime.runtime.wire import Request

routes = Routes("Guests and tokens")


class GuestName(Shape):
    username: str | None = None


class NewName(Shape):
    username: str


class NewSession(Shape):
    session_id: str
    player_id: str
    username: str

    @classmethod
    def of(cls, player: Player, session_id: str) -> "NewSession":
        return cls(session_id, player.id, player.username)


class Me(Shape, omit_defaults=True):
    player_id: str
    username: str
    is_guest: bool
    is_bot: bool = False


class Token(Shape):
    token: str
    expires_at: str


class DeviceLink(Token):
    url: str


class PublicKeys(Shape):
    keys: list[dict[str, str]]


@routes.post("/api/auth/guest", status=201, refusals=(400, 403, 429, 503))
def sign_in_as_guest(body: GuestName, request: Request, players: Players) -> NewSession:
    """Become a new player at once, with no account."""
    players.admission.check_newcomer(request)
    guest, session_id = players.guests.admit(body.username, request.address)
    players.admission.let_in(guest, request)
    return NewSession.of(guest, session_id)


@routes.get("/api/auth/me", refusals=(401,))
def me(player: Player) -> Me:
    """Say whom the caller's credentials belong to."""
    return Me(player.id, player.username, player.is_guest, player.is_bot)


@routes.post("/api/auth/guest-name", refusals=(400, 401, 409, 429))
def rename_guest(player: Player, body: NewName, players: Players) -> Me:
    """Change a guest's name."""
    players.sanctions.check_may_rename(player)
    players.guests.rename(player, body.username)
    return me(player)


@routes.post("/api/auth/token", refusals=(401,))
def issue_token(request: Request, players: Players) -> Token:
    """Make a Bearer token. It takes the session headers, so that a token cannot prolong itself."""
    sign_in = session_of(request, players)
    players.admission.let_in(sign_in.player, request)
    token, expires = players.bearers.tokens.issue(sign_in, session_handle(request))
    return Token(token, iso(expires))


@routes.post("/api/auth/device-link", refusals=(401, 403, 409))
def make_device_link(request: Request, players: Players) -> DeviceLink:
    """Make a link that moves a guest to another device. It works once, for five minutes."""
    sign_in = session_of(request, players)
    players.admission.let_in(sign_in.player, request)
    token, expires = players.device_links.issue(sign_in)
    return DeviceLink(token, iso(expires), f"{request.base_url}/#/move/{token}")


@routes.post("/api/auth/device-link/<token>", refusals=(410,))
def use_device_link(players: Players, token: str) -> NewSession:
    """Become the guest who made the link, with their seats and chips. Their old session ends."""
    return NewSession.of(*players.device_links.redeem(token))


@routes.get("/.well-known/jwks.json")
def public_keys(players: Players) -> PublicKeys:
    """List the public keys that check this server's own tokens."""
    return PublicKeys([players.bearers.tokens.key.jwk])
