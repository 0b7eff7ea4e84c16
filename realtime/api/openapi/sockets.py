"""The `x-sockets` part of the document, since OpenAPI has no words for a WebSocket."""

from typing import Any, get_args

from realtime.api.native.tables.messages import ClientMessage
from realtime.api.openapi.schemas import Schema, Schemas, message_schema, ref
from realtime.runtime.wire import ServerMessage
from realtime.table.events import TableEvent
from realtime.tabletop.wire import (
    MoveMessage,
    MoveRequest,
    RelayMessage,
    RelayRequest,
)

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
    schemas.components["TableEvent"]["anyOf"] += _messages(schemas, "Table", TableEvent)
    schemas.components["LeanChange"] = _LEAN_CHANGE
    schemas.components["ServerMessage"] = {
        "anyOf": [
            *_messages(schemas, "Server", ServerMessage),
            ref("TableEvent"),
            ref("LeanChange"),
        ]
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


def _messages(schemas: Schemas, family: str, base: type) -> list[Schema]:
    """One for each class that descends from `base`."""
    found = []
    kind: Any
    for kind in base.__subclasses__():
        name = f"{family}.{kind.type}"
        schemas.components[name] = message_schema(kind.type, schemas.of(kind))
        found += [ref(name), *_messages(schemas, family, kind)]
    return found
