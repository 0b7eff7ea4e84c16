"""The relay's messages, in and out."""

from typing import Any, NamedTuple

import msgspec

from realtime.runtime.wire import BAD_JSON, encode_json
from realtime.tabletop import limits
from realtime.tabletop.composing import MAPS
from realtime.tabletop.errors import listed
from realtime.tabletop.tree import Tree, to_tree
from realtime.tabletop.values import shown

CLIENT_TYPES = ("update", "camera", "sync", "connect")


class BadMessage(Exception):
    """Its text goes back to the sender."""


class Incoming(NamedTuple):
    type: str
    timestamp: int | None
    value: Tree
    # How many `value` has outside arrays: they, more than its bytes, are what it costs.
    keys: int = 0


def envelope(type: str, player: str, timestamp: int, value: Any) -> bytes:
    return encode_json({"type": type, "playerId": player, "timestamp": timestamp, "value": value})


def read_message(text: bytes) -> Incoming:
    try:
        message = msgspec.json.decode(text)
    except BAD_JSON as error:
        raise BadMessage(f"The message cannot be read as JSON: {error}.") from None
    if not isinstance(message, dict):
        raise BadMessage("A message must be an object with a `type`.")
    kind, timestamp, value = (message.get(name) for name in ("type", "timestamp", "value"))
    if kind not in CLIENT_TYPES:
        given = shown(message, "type") if isinstance(kind, str) else "not a string"
        raise BadMessage(f"`type` is {given}. Use one of {listed(CLIENT_TYPES)}.")
    if type(timestamp) is not int or not 0 <= timestamp < 2**53:
        timestamp = None
    if kind in ("sync", "connect"):
        return Incoming(kind, timestamp, {})
    if not isinstance(value, dict):
        raise BadMessage(f"The `value` of `{kind}` must be an object.")
    if kind == "camera" and len(text) > limits.CAMERA_BYTES:
        raise BadMessage(f"A `camera` message may have {limits.CAMERA_BYTES} bytes at most.")
    keys = _count_keys(value)
    if kind == "update":
        _check_maps(value)
    return Incoming(kind, timestamp, to_tree(value), keys)


def _check_maps(patch: dict[str, Any]) -> None:
    for name in MAPS:
        if not isinstance(patch.get(name, {}), dict):
            raise BadMessage(f"`{name}` in a patch must be an object, keyed by id.")
    if not all(row is None or isinstance(row, dict) for row in patch.get("players", {}).values()):
        raise BadMessage("Each row of `players` in a patch must be an object or null.")


def _count_keys(patch: dict[str, Any]) -> int:
    """Refuses too many, or too deep. Those inside arrays are free: a merge never visits them."""
    objects, in_arrays = [patch], list[Any]()
    keys = 0
    for _ in range(limits.NESTING):
        keys += sum(map(len, objects))
        if keys > limits.PATCH_KEYS:
            raise BadMessage(f"A patch may have {limits.PATCH_KEYS} keys at most. Split it up.")
        values = [value for node in objects for value in node.values()]
        objects = [value for value in values if type(value) is dict]
        in_arrays = [value for value in values if type(value) is list] + [
            value
            for node in in_arrays
            for value in (node if type(node) is list else node.values())
            if type(value) in (list, dict)
        ]
        if not objects and not in_arrays:
            return keys
    raise BadMessage(f"A patch may be nested {limits.NESTING} deep at most.")
