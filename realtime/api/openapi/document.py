"""The whole document, and the route that serves it."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from realtime.api.dispatch import Api
from realtime.api.openapi.games import finish_with_games
from realtime.api.openapi.operations import describe_operation, openapi_path
from realtime.api.openapi.schemas import Schemas
from realtime.api.openapi.security import SCHEMES
from realtime.api.openapi.sockets import describe_sockets
from realtime.api.routing import Json, Routes
from realtime.games.game import Game
from realtime.runtime.wire import encode_json

routes = Routes("Server")

_INTRODUCTION = (
    "A realtime server for card tables. Start with `POST /api/auth/guest`, and send the "
    "`sessionId` and `playerId` that it gives as the headers `x-session-id` and `x-player-id`."
)


class Document:
    """Made when it is first asked for, and then kept."""

    def __init__(self, games: Mapping[str, type[Game]]) -> None:
        self._games = games
        self._json = b""

    def json(self, api: Api) -> bytes:
        if not self._json:
            self._json = encode_json(self._build(api))
        return self._json

    def _build(self, api: Api) -> dict[str, Any]:
        schemas = Schemas()
        documented = [route for route in api.routes if route.documented]
        paths: dict[str, dict[str, Any]] = {}
        for route in documented:
            operation = describe_operation(api, route, schemas)
            paths.setdefault(openapi_path(route), {})[route.method.lower()] = operation
        sockets = describe_sockets(schemas)
        components = finish_with_games(schemas, self._games.values())
        titles = dict.fromkeys(route.group.title for route in documented)
        return {
            "openapi": "3.1.0",
            "info": {
                "title": "Tableside",
                "version": version("tableside"),
                "description": _INTRODUCTION,
            },
            "tags": [{"name": title} for title in titles],
            "paths": paths,
            "x-sockets": sockets,
            "components": {"securitySchemes": SCHEMES, "schemas": components},
        }


@routes.get("/openapi.json")
def openapi_document(document: Document, api: Api) -> Json[dict[str, Any]]:
    """This description of the API. /api-docs shows it."""
    return Json(body=document.json(api))
