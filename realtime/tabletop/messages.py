"""Reading the relay's messages."""

from typing import Any, NamedTuple, get_args

import msgspec

from realtime.runtime.wire import BAD_JSON, encode_json
from realtime.tabletop import limits
from realtime.tabletop.composing import MAPS
from realtime.tabletop.errors import listed
from realtime.tabletop.rules.tree import Tree, to_tree
from realtime.tabletop.values import shown
from realtime.tabletop.wire import MoveRequestType, PatchRequestType

# What a client may send in each protocol.
CLIENT_TYPES = {"patches": get_args(PatchRequestType), "moves": get_args(MoveRequestType)}


class BadMessage(Exception):
    """Its text goes back to the sender."""


class Incoming(NamedTuple):
    type: str
    timestamp: int | None
    value: Tree
    # A move's JSON, and the number that its answer carries.
    move: bytes = b""
    number: int = 0


def read_message(text: bytes, protocol: str) -> Incoming:
    try:
        message = msgspec.json.decode(text)
    except BAD_JSON as error:
        raise BadMessage(f"The message cannot be read as JSON: {error}.") from None
    if not isinstance(message, dict):
        raise BadMessage("A message must be an object with a `type`.")
    kind, timestamp, value = (message.get(name) for name in ("type", "timestamp", "value"))
    if not isinstance(kind, str) or kind not in CLIENT_TYPES[protocol]:
        given = shown(message, "type") if isinstance(kind, str) else "not a string"
        raise BadMessage(f"`type` is {given}. Use one of {listed(CLIENT_TYPES[protocol])}.")
    if type(timestamp) is not int or not 0 <= timestamp < 2**53:
        timestamp = None
    if kind in ("sync", "connect", "ping"):
        return Incoming(kind, timestamp, {})
    if not isinstance(value, dict):
        raise BadMessage(f"The `value` of `{kind}` must be an object.")
    if kind == "camera" and len(text) > limits.CAMERA_BYTES:
        raise BadMessage(f"A `camera` message may have {limits.CAMERA_BYTES} bytes at most.")
    _check_size(value)
    if kind == "move":
        if type(number := message.get("n")) is not int:
            raise BadMessage("A `move` needs a whole number in `n`, which its answer will carry.")
        if len(text) > limits.SMALL_BYTES:
            raise BadMessage(f"A `move` may have {limits.SMALL_BYTES} bytes at most.")
        return Incoming(kind, timestamp, {}, move=encode_json(value), number=number)
    if kind == "update":
        _check_maps(value)
    return Incoming(kind, timestamp, to_tree(value))


def _check_maps(patch: dict[str, Any]) -> None:
    listed_items = 0
    for name in MAPS:
        if not isinstance(entities := patch.get(name, {}), dict):
            raise BadMessage(f"`{name}` in a patch must be an object, keyed by id.")
        for entity in entities.values():
            if entity is not None and not isinstance(entity, dict):
                raise BadMessage(f"Each row of `{name}` in a patch must be an object or null.")
            lists = [entity.get("cards"), entity.get("contents")] if entity else []
            listed_items += sum(len(one) for one in lists if isinstance(one, list))
    if listed_items > limits.PATCH_ITEMS:
        raise BadMessage(
            f"A patch may list {limits.PATCH_ITEMS} cards and bag items at most. Split it up."
        )


def _check_size(patch: dict[str, Any]) -> None:
    """Refuse too many keys, or too deep. Keys inside arrays are free: no merge visits them."""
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
            return
    raise BadMessage(f"A patch may be nested {limits.NESTING} deep at most.")
