"""A game's state as bytes, and back again. State that no longer fits its class is refused."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Final, TypeVar

import msgspec
from msgspec import inspect

from realtime.games.game import Game

_SomeGame = TypeVar("_SomeGame", bound=Game)
_Record = (
    inspect.StructType | inspect.DataclassType | inspect.TypedDictType | inspect.NamedTupleType
)

_encode = msgspec.msgpack.Encoder().encode
_decoder = cache(msgspec.msgpack.Decoder)
_type_info = cache(inspect.type_info)

# msgspec's messages can quote a stored value, so only these parts of them are used.
_PLACE: Final = re.compile(r" - at (?:`key` in )?`\$([^`]*)`$")
_MISSING: Final = re.compile(r"Object missing required field `([^`]*)`")
_INDEX: Final = re.compile(r"\[[^\]]*\]")


class Misfit(Exception):
    """Stored state that its class cannot hold. The text names a field, and never a value."""


def store_game(game: Game) -> bytes:
    return _encode(game)


def load_game(cls: type[_SomeGame], body: bytes, version: int) -> _SomeGame:
    """Bring back what `store_game` gave when the class had `version`, or raise `Misfit`."""
    if version != cls.version:
        body = _migrated(cls, body, version)
    game = _decoded(cls, body)
    # msgspec skips a field that it does not know. If the bytes come out the same, it skipped none.
    if (again := _encode(game)) != body:
        for path in _skipped_fields(cls, body, again):
            raise Misfit(f"The stored field `{path}` is not in {cls.__name__}.")
    return game


def _migrated(cls: type[Game], body: bytes, version: int) -> bytes:
    versions = f"The state has version {version}, and {cls.__name__} has version {cls.version}"
    if version > cls.version:
        raise Misfit(f"{versions}, which is older.")
    try:
        return _encode(cls.migrate(msgspec.msgpack.decode(body), version))
    except NotImplementedError:
        raise Misfit(f"{versions}, with no migration.") from None
    except Exception as error:
        raise Misfit(f"{versions}. Its migration raised {type(error).__name__}.") from None


def _decoded(cls: type[_SomeGame], body: bytes) -> _SomeGame:
    try:
        return msgspec.msgpack.decode(body, type=cls)
    except msgspec.ValidationError as error:
        place, missing = _PLACE.search(str(error)), _MISSING.match(str(error))
        path = _INDEX.sub("[]", place[1]) if place else ""
        if missing:
            path = f"{path}.{missing[1]}".lstrip(".")
            raise Misfit(f"The field `{path}` was not stored, and has no default.") from None
        what = f"field `{path.lstrip('.')}`" if path else "state"
        raise Misfit(f"The stored {what} is not of the type that {cls.__name__} gives.") from None
    except Exception as error:
        raise Misfit(f"Reading the stored state raised {type(error).__name__}.") from None


def _skipped_fields(cls: type[Game], body: bytes, again: bytes) -> Iterator[str]:
    """Looks only into the fields that came out differently, since a search is slow."""
    kind = _type_info(cls)
    assert isinstance(kind, inspect.StructType)
    intact = _stored_fields(kind, msgspec.Raw(again))
    stored = _stored_fields(kind, msgspec.Raw(body))
    changed = {name: item for name, item in stored.items() if intact.get(name) != item}
    return _unknown_among(kind, changed, "")


def _unknown_among(kind: _Record, stored: dict[str, msgspec.Raw], prefix: str) -> Iterator[str]:
    types = {field.encode_name: field.type for field in kind.fields}
    for name, item in stored.items():
        if name in types:
            yield from _unknown_fields(types[name], item, prefix + name)
        else:
            yield prefix + name


def _unknown_fields(kind: inspect.Type, stored: msgspec.Raw, path: str) -> Iterator[str]:
    """The paths of what decoding `stored` as `kind` has skipped."""
    match kind:
        case inspect.Metadata():
            yield from _unknown_fields(kind.type, stored, path)
        case inspect.UnionType():
            for member in kind.types:
                yield from _unknown_fields(member, stored, path)
        case inspect.CollectionType():
            for item in _opened(stored, list[msgspec.Raw]) or ():
                yield from _unknown_fields(kind.item_type, item, f"{path}[]")
        case inspect.TupleType():
            items = _opened(stored, list[msgspec.Raw]) or ()
            for item_type, item in zip(kind.item_types, items, strict=False):
                yield from _unknown_fields(item_type, item, f"{path}[]")
        case inspect.DictType():
            key: Any = getattr(kind.key_type, "cls", Any)
            for item in (_opened(stored, dict[key, msgspec.Raw]) or {}).values():
                yield from _unknown_fields(kind.value_type, item, f"{path}[]")
        case _ if isinstance(kind, _Record):
            yield from _unknown_among(kind, _stored_fields(kind, stored), f"{path}.")


def _stored_fields(kind: _Record, stored: msgspec.Raw) -> dict[str, msgspec.Raw]:
    """By name, or by position if it has none. Empty if `stored` is another member of a union."""
    tag_field: Any = getattr(kind, "tag_field", None)
    fields: dict[str, msgspec.Raw]
    if isinstance(kind, inspect.NamedTupleType) or getattr(kind, "array_like", False):
        names = [tag_field] if tag_field else []
        names += [field.encode_name for field in kind.fields]
        items = _opened(stored, list[msgspec.Raw]) or []
        names += map(str, range(len(names), len(items)))
        fields = dict(zip(names, items, strict=False))
    else:
        fields = _opened(stored, dict[str, msgspec.Raw]) or {}
    if tag_field in fields and bytes(fields.pop(tag_field)) != _encode(getattr(kind, "tag", None)):
        return {}
    return fields


def _opened(stored: msgspec.Raw, container: Any) -> Any:
    """One level of `stored`, or None if it is another member of a union."""
    try:
        return _decoder(container).decode(stored)
    except msgspec.ValidationError:
        return None
