"""The `x-sockets` part of the document, since OpenAPI has no words for a WebSocket."""

from collections.abc import Mapping
from typing import Any, get_args

from realtime.api.native.tables.messages import ClientMessage
from realtime.api.openapi.messages import (
    NOTICES,
    MoveMessage,
    MoveRequest,
    RelayMessage,
    RelayRequest,
    TableEvent,
)
from realtime.api.openapi.schemas import Schema, Schemas, message_schema, ref
from realtime.table import events

_TABLES_SOCKET = (
    "Every refereed game. Sign in with `?sessionId=`, `?token=` or a Bearer header. "
    "`?tableId=` is a batch JOIN at once. A JOIN with no `batch` gets each event as a message."
)
_RELAY_SOCKET = (
    "A tabletop lobby. Open it with `?lobby=` and a secret `?player=` id of your choice. "
    "With `?protocol=moves` it takes moves in place of patches."
)
_LEAN_CHANGE = {
    "description": "After a lean JOIN: the table's handle, and then the steps of one change.",
    "type": "array",
    "prefixItems": [{"type": "integer"}],
    "items": {"type": ["array", "object"]},
}


def describe_sockets(schemas: Schemas) -> dict[str, Any]:
    payloads = {payload.type: payload for payload in events.TableEvent.__subclasses__()}
    schemas.components[TableEvent.__name__]["anyOf"] = _messages(schemas, "Table", payloads)
    schemas.components["ServerMessage"] = {
        "anyOf": [*_messages(schemas, "Server", NOTICES), schemas.of(TableEvent), _LEAN_CHANGE]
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
            "client": {"anyOf": [schemas.of(RelayRequest), schemas.of(MoveRequest)]},
            "server": {"anyOf": [schemas.of(RelayMessage), schemas.of(MoveMessage)]},
        },
    }


def _messages(schemas: Schemas, family: str, payloads: Mapping[str, Any]) -> list[Schema]:
    for type, payload in payloads.items():
        schemas.components[f"{family}.{type}"] = message_schema(type, schemas.of(payload))
    return [ref(f"{family}.{type}") for type in payloads]
