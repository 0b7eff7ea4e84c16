"""Checks a table's settings against their msgspec type, and reports every fault at once.

msgspec stops at the first fault, so the types are walked here. Issues have the wording, codes and
order of Zod 3. Types that the walk does not know are left to `msgspec.convert`.
"""

import operator
import re
from collections.abc import Collection, Sized
from difflib import get_close_matches
from typing import Any, Final, TypeVar

import msgspec
from msgspec import UNSET, inspect

from realtime.games.settings import DECK_SEED, Settings

MAX_EXACT_INTEGER: Final = 2**53 - 1
MAX_ISSUES: Final = 100
MAX_DEPTH: Final = 16
_MAX_NAME_QUOTED: Final = 80

_Path = tuple[str | int, ...]
_SomeSettings = TypeVar("_SomeSettings", bound=Settings)

_KIND_OF_VALUE: Final = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
_KIND_OF_TYPE: Final = {
    inspect.NoneType: "null",
    inspect.BoolType: "boolean",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.ListType: "array",
    inspect.SetType: "array",
    inspect.FrozenSetType: "array",
    inspect.VarTupleType: "array",
    inspect.DictType: "object",
}
_BOUNDS: Final = (
    ("gt", operator.gt, "greater than", "too_small"),
    ("ge", operator.ge, "greater than or equal to", "too_small"),
    ("lt", operator.lt, "less than", "too_big"),
    ("le", operator.le, "less than or equal to", "too_big"),
)
# Whatever its type, a value must be one that can be stored and read back.
_ANY_OF: Final = {
    int: inspect.IntType(),
    float: inspect.FloatType(),
    list: inspect.ListType(inspect.AnyType()),
    dict: inspect.DictType(inspect.StrType(), inspect.AnyType()),
}


class Issue(msgspec.Struct, frozen=True):
    path: list[str | int]
    message: str
    code: str


class InvalidSettings(Exception):
    def __init__(self, issues: list[Issue]) -> None:
        super().__init__(
            "; ".join(f"{'.'.join(map(str, i.path)) or 'settings'}: {i.message}" for i in issues)
        )
        self.issues = issues


def check_settings(
    settings_type: type[_SomeSettings], raw: object, *, test_mode: bool = False
) -> _SomeSettings:
    """Build settings from decoded JSON (`UNSET` if there was none)."""
    schema = inspect.type_info(settings_type)
    assert isinstance(schema, inspect.StructType)
    if raw is UNSET and not any(field.required for field in schema.fields):
        raw = {}
    walk = _Walk(refuses_unknown=not settings_type.drops_unknown)
    cleaned = walk.check(schema, raw, ())
    values = {} if walk.malformed else _convert_fields(settings_type, cleaned, walk)
    settings = None
    if not walk.malformed:
        try:
            settings = settings_type(**values)
        except (TypeError, ValueError) as refusal:  # How `__post_init__` refuses, in msgspec.
            walk.report((), str(refusal), "custom")
        else:
            for name, message in settings.conflicts():
                walk.report((name,), message, "custom")
    if not test_mode and isinstance(cleaned, dict) and DECK_SEED in cleaned:
        walk.report((DECK_SEED,), "deckSeed is allowed only in test mode", "custom")
    if settings is None or walk.issues:
        raise InvalidSettings(walk.issues)
    return settings


def setting_names(settings_type: type[Settings]) -> tuple[str, ...]:
    return settings_type.__struct_encode_fields__


def unknown_setting(name: str, known: Collection[str]) -> str:
    """Say that `name` is no setting, and which was probably meant."""
    by_spelling = {one.lower(): one for one in known if one != DECK_SEED}
    name = name[:_MAX_NAME_QUOTED]
    if nearest := get_close_matches(name.lower(), by_spelling, n=1):
        return f"Unknown setting {name!r}. Did you mean {by_spelling[nearest[0]]!r}?"
    return f"Unknown setting {name!r}. Known: {', '.join(by_spelling.values()) or 'none'}."


def _convert_fields(
    settings_type: type[Settings], cleaned: dict[str, Any], walk: "_Walk"
) -> dict[str, Any]:
    """Give each field its Python type. One that is out of range stays raw, for `conflicts`."""
    faulty = {issue.path[0] for issue in walk.issues}
    values = {}
    for field in msgspec.structs.fields(settings_type):
        name = field.encode_name
        if name in faulty:
            values[field.name] = cleaned[name]
            # A raw list or object is not what the rules between fields were written for.
            walk.malformed |= isinstance(cleaned[name], list | dict)
        elif name in cleaned:
            try:
                values[field.name] = msgspec.convert(cleaned[name], field.type, str_keys=True)
            except msgspec.ValidationError as refusal:
                walk.reject((name,), str(refusal))
    return values


class _Walk:
    def __init__(self, *, refuses_unknown: bool) -> None:
        self._refuses_unknown = refuses_unknown
        self.issues: list[Issue] = []
        # Something is missing or of the wrong kind, so rules between fields cannot run.
        self.malformed = False

    def report(self, path: _Path, message: str, code: str) -> None:
        if len(self.issues) < MAX_ISSUES:
            self.issues.append(Issue(list(path), message, code))

    def reject(self, path: _Path, message: str, code: str = "invalid_type") -> None:
        self.report(path, message, code)
        self.malformed = True

    def check(self, schema: inspect.Type, value: Any, path: _Path) -> Any:
        """Report what is wrong with `value`, and return it as `msgspec.convert` should see it."""
        if value is UNSET:
            return self.reject(path, "Required")
        if len(path) > MAX_DEPTH:
            return self.reject(path, f"Settings may nest at most {MAX_DEPTH} deep", "too_big")
        expected, received = _kind_of(schema), _KIND_OF_VALUE[type(value)]
        if expected not in (None, received):
            return self.reject(path, f"Expected {expected}, received {received}")
        match schema:
            case inspect.Metadata():
                return self.check(schema.type, value, path)
            case inspect.UnionType():
                return self._union(schema, value, path)
            case inspect.IntType() | inspect.FloatType():
                return self._number(schema, value, path)
            case inspect.StrType():
                self._length(schema, value, path, "String must contain {} character(s)")
                if schema.pattern is not None and not re.search(schema.pattern, value):
                    self.report(path, f"String must match {schema.pattern}", "invalid_string")
            case inspect.LiteralType():
                return self._choice(list(schema.values), value, path)
            case inspect.EnumType():
                return self._choice([member.value for member in schema.cls], value, path)
            case inspect.CollectionType():
                self._length(schema, value, path, "Array must contain {} element(s)")
                return [self.check(schema.item_type, v, (*path, i)) for i, v in enumerate(value)]
            case inspect.DictType():
                self._length(schema, value, path, "Object must contain {} key(s)")
                return {k: self.check(schema.value_type, v, (*path, k)) for k, v in value.items()}
            case inspect.StructType() if expected:
                return self._struct(schema, value, path)
            case _ if type(value) in _ANY_OF:
                return self.check(_ANY_OF[type(value)], value, path)
        return value

    def _struct(self, schema: inspect.StructType, value: dict[str, Any], path: _Path) -> Any:
        cleaned = {}
        if schema.tag_field in value:
            cleaned[schema.tag_field] = value[schema.tag_field]
        for field in schema.fields:
            name = field.encode_name
            if field.required or name in value:
                cleaned[name] = self.check(field.type, value.get(name, UNSET), (*path, name))
        known = [field.encode_name for field in schema.fields]
        for name in value if self._refuses_unknown else ():
            if name not in cleaned and len(self.issues) < MAX_ISSUES:
                where = (*path, name[:_MAX_NAME_QUOTED])
                self.report(where, unknown_setting(name, known), "unrecognized_keys")
        return cleaned

    def _union(self, schema: inspect.UnionType, value: Any, path: _Path) -> Any:
        if value is None and schema.includes_none:
            return None
        members = [member for member in schema.types if not isinstance(member, inspect.NoneType)]
        if len(members) > 1:
            received = _KIND_OF_VALUE[type(value)]
            members = [member for member in members if _kind_of(member) in (None, received)]
        if not members:
            return self.reject(path, "Invalid input", "invalid_union")
        return self.check(members[0] if len(members) == 1 else inspect.AnyType(), value, path)

    def _number(self, schema: inspect.IntType | inspect.FloatType, value: Any, path: _Path) -> Any:
        if isinstance(schema, inspect.IntType) and isinstance(value, float):
            if value.is_integer():
                value = int(value)
            else:
                self.report(path, "Expected integer, received float", "invalid_type")
        limits = {name: getattr(schema, name) for name, *_ in _BOUNDS}
        # Clients in JavaScript would round anything larger.
        if schema.gt is None and schema.ge is None:
            limits["ge"] = -MAX_EXACT_INTEGER
        if schema.lt is None and schema.le is None:
            limits["le"] = MAX_EXACT_INTEGER
        for name, holds, wording, code in _BOUNDS:
            if limits[name] is not None and not holds(value, limits[name]):
                self.report(path, f"Number must be {wording} {_spell(limits[name])}", code)
        step = schema.multiple_of
        if step is not None and abs(value) <= MAX_EXACT_INTEGER and value % step:
            self.report(path, f"Number must be a multiple of {_spell(step)}", "not_multiple_of")
        return value

    def _length(
        self,
        schema: inspect.StrType | inspect.CollectionType | inspect.DictType,
        value: Sized,
        path: _Path,
        wording: str,
    ) -> None:
        if schema.min_length is not None and len(value) < schema.min_length:
            self.report(path, wording.format(f"at least {schema.min_length}"), "too_small")
        if schema.max_length is not None and len(value) > schema.max_length:
            self.report(path, wording.format(f"at most {schema.max_length}"), "too_big")

    def _choice(self, options: list[Any], value: Any, path: _Path) -> Any:
        kind = _KIND_OF_VALUE[type(value)]
        for option in options:
            if option == value and _KIND_OF_VALUE[type(option)] == kind:
                return option
        expected = " | ".join(map(_spell, options))
        received = _spell(value)[:80] if kind in ("string", "number") else kind
        message = f"Invalid enum value. Expected {expected}, received {received}"
        return self.reject(path, message, "invalid_enum_value")


def _kind_of(schema: inspect.Type) -> str | None:
    """The one kind of JSON value that a type takes, if it is known."""
    if isinstance(schema, inspect.Metadata):
        return _kind_of(schema.type)
    if isinstance(schema, inspect.StructType) and not schema.array_like:
        return "object"
    return _KIND_OF_TYPE.get(type(schema))


def _spell(value: object) -> str:
    return f"'{value}'" if isinstance(value, str) else str(value).removesuffix(".0")
