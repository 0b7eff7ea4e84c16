"""The `x-sockets` part of the document, since OpenAPI has no words for a WebSocket."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

from realtime.api.openapi import arena, cash, frame, poker, spades
from realtime.api.openapi.messages import (
    NOTICES,
    PluginEvent,
    RelayMessage,
    RelayRequest,
    TableEvent,
)
from realtime.api.openapi.schemas import Schema, Schemas, ref
from realtime.api.openapi.views import DESCRIBED_GAMES
from realtime.api.tables.messages import ClientMessage

# With the start of their schemas' names, since two games may use one `type`.
_EVENTS = {
    "Table": frame.EVENTS,
    "Spades": spades.EVENTS,
    "Chips": cash.EVENTS,
    "Poker": poker.EVENTS,
    "Arena": arena.EVENTS,
}
_TABLES_SOCKET = (
    "Every refereed game. Sign in with `?sessionId=`, `?token=` or a Bearer header. "
    "`?tableId=` is a batch JOIN at once. A JOIN with no `batch` gets each event as a message."
)
_RELAY_SOCKET = "A tabletop lobby. Open it with `?lobby=` and a `?player=` id of your choice."


def describe_sockets(schemas: Schemas, games: Iterable[str]) -> dict[str, Any]:
    events = [
        message
        for family, payloads in _EVENTS.items()
        for message in _messages(schemas, family, payloads)
    ]
    if set(games) - set(DESCRIBED_GAMES):
        events.append(schemas.of(PluginEvent))
    schemas.components[TableEvent.__name__]["anyOf"] = events
    schemas.components["ServerMessage"] = {
        "anyOf": [*_messages(schemas, "Server", NOTICES), schemas.of(TableEvent)]
    }
    schemas.components["ClientMessage"] = {
        "anyOf": [schemas.of(message) for message in get_args(ClientMessage)]
    }
    return {
        "/": {
            "description": _TABLES_SOCKET,
            "client": ref("ClientMessage"),
            "server": ref("ServerMessage"),
        },
        "/ws": {
            "description": _RELAY_SOCKET,
            "client": schemas.of(RelayRequest),
            "server": schemas.of(RelayMessage),
        },
    }


def _messages(schemas: Schemas, family: str, payloads: Mapping[str, Any]) -> list[Schema]:
    for type, payload in payloads.items():
        schemas.components[f"{family}.{type}"] = {
            "type": "object",
            "properties": {"type": {"enum": [type]}, "payload": schemas.of(payload)},
            "required": ["type", "payload"],
        }
    return [ref(f"{family}.{type}") for type in payloads]
