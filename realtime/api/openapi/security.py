"""The credentials that each route takes."""

from collections.abc import Collection
from typing import Any

from realtime.api.native.admin.auth import Operator
from realtime.api.native.players import accounts, identity
from realtime.api.native.players.auth import DataOwner
from realtime.api.routing import Route
from realtime.players.player import Player

Requirement = dict[str, list[str]]

SCHEMES = {
    "sessionId": {
        "type": "apiKey",
        "in": "header",
        "name": "x-session-id",
        "description": "From POST /api/auth/guest or /api/auth/login. Goes with x-player-id.",
    },
    "playerId": {
        "type": "apiKey",
        "in": "header",
        "name": "x-player-id",
        "description": "The id of the session's player.",
    },
    "token": {
        "type": "http",
        "scheme": "bearer",
        "bearerFormat": "JWT",
        "description": "From POST /api/auth/token or an outside issuer, or else a bot's key.",
    },
    "operator": {
        "type": "http",
        "scheme": "bearer",
        "description": "The operator's token, from `tableside admin --token`.",
    },
}

_SESSION: Requirement = {"sessionId": [], "playerId": []}
_PLAYER: list[Requirement] = [_SESSION, {"token": []}]
# These read credentials from the request themselves. An empty requirement lets anybody in.
_BY_HANDLER: dict[Any, list[Requirement]] = {
    identity.issue_token: [_SESSION],
    accounts.register: [{}, *_PLAYER],
    accounts.log_out: [{}, *_PLAYER],
}


def requirements(route: Route, needs: Collection[Any]) -> list[Requirement]:
    """Any one of them will do. `needs` has the types that the handler and its providers take."""
    if Operator in needs:
        return [{"operator": []}]
    if Player in needs or DataOwner in needs:
        return _PLAYER
    return _BY_HANDLER.get(route.handler, [])
