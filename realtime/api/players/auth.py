"""Who is calling: the providers of `Player` and `SocketIdentity`."""

from typing import NamedTuple

from realtime.players.digest import token_digest
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request


class SocketIdentity(NamedTuple):
    player: Player
    # What `Hub.revoke` is called with when this sign-in ends.
    credential: str


def caller(request: Request, players: Players) -> Player:
    found = players.sessions.use(token_digest(request.headers.get("x-session-id", "")))
    if found is None or found.player is not players.find(request.headers.get("x-player-id", "")):
        raise Refusal(401, "UNAUTHORIZED", "Sign in first.")
    return found.player


def socket_caller(request: Request, players: Players) -> SocketIdentity:
    session_id = request.query.get("sessionId") or request.headers.get("x-session-id", "")
    found = players.sessions.use(token_digest(session_id))
    if found is None:
        raise Refusal(401, "UNAUTHORIZED", "Sign in first.")
    players.sessions.hold(*found)
    return SocketIdentity(found.player, found.session.credential)
