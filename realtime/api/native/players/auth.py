"""Who is calling: the providers of `Player`, and of the other kinds of caller below.

Where a request has both a Bearer token and a session, the token counts.
"""

from typing import Annotated, NamedTuple

from realtime.players.claims import unauthorized
from realtime.players.digest import token_digest
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.players.sessions import SignIn
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request

Human = Annotated[Player, "who has not signed in with a bot's key"]
DataOwner = Annotated[Player, "a human, even one who is banned or not invited"]


class Reader:
    """Somebody who only looks, and need not sign in unless the server is closed."""


class SocketIdentity(NamedTuple):
    player: Player
    # What `Hub.revoke` is called with when this sign-in ends.
    credential: str
    address: str


async def caller(request: Request, players: Players) -> Player:
    player = await identify(request, players)
    players.admission.let_in(player, request)
    return player


async def identify(request: Request, players: Players) -> Player:
    """Who is calling, whether or not they may use the server."""
    if (token := bearer_token(request)) is not None:
        player, _ = await players.bearers.check(token, request)
        return player
    return session_of(request, players).player


async def data_owner(request: Request, players: Players) -> Player:
    return human_caller(await identify(request, players))


def human_caller(player: Player) -> Player:
    if player.is_bot:
        raise Refusal(403, "NOT_FOR_BOTS", "A bot's key cannot do that. Sign in as its owner.")
    return player


async def socket_caller(request: Request, players: Players) -> SocketIdentity:
    who = await identify_socket(request, players, hold=True)
    players.admission.let_in(who.player, request)
    return who


async def identify_socket(request: Request, players: Players, *, hold: bool) -> SocketIdentity:
    """With `hold`, the sign-in is watched for as long as the socket is open."""
    if token := request.query.get("token", "").strip() or bearer_token(request):
        player, credential = await players.bearers.check(token, request, socket=hold)
        return SocketIdentity(player, credential, request.address)
    session_id = request.query.get("sessionId") or request.headers.get("x-session-id", "")
    found = players.sessions.use(token_digest(session_id))
    if found is None:
        raise unauthorized("Sign in first: a socket needs a live sessionId or token.")
    if hold:
        players.sessions.hold(*found)
    return SocketIdentity(found.player, found.session.credential, request.address)


async def reader(request: Request, players: Players) -> Reader:
    if players.admission.closed == "server":
        if player := await identify_if_signed_in(request, players):
            players.admission.let_in(player, request)
        else:
            players.admission.check_reader(request)
    return Reader()


async def identify_if_signed_in(request: Request, players: Players) -> Player | None:
    """Where no credentials are needed, stale ones count as none."""
    try:
        return (await identify_socket(request, players, hold=False)).player
    except Refusal as refusal:
        if refusal.status != 401:
            raise
        return None


def bearer_token(request: Request) -> str | None:
    """None for any other scheme, such as the Basic of a proxy in front of us."""
    scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def session_handle(request: Request) -> str:
    return token_digest(request.headers.get("x-session-id", ""))


def session_of(request: Request, players: Players) -> SignIn:
    """The session that the two headers name, or a 401."""
    if not ("x-session-id" in request.headers and "x-player-id" in request.headers):
        raise unauthorized("Sign in first, then send x-session-id and x-player-id.")
    found = players.sessions.use(session_handle(request))
    if found is None or found.player is not players.find(request.headers["x-player-id"]):
        raise unauthorized("That session has ended, or is not that player's. Sign in again.")
    return found
