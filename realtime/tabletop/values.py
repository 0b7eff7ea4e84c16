"""JSON as a JavaScript caller means it, and plain complaints about its shape."""

import math
import re
import sys
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta
from msgspec import inspect as types

from realtime.tabletop import limits
from realtime.tabletop.errors import listed, quoted, shorten

Value = TypeVar("Value")

_LARGEST = sys.float_info.max
_EXACT_INTEGERS = 2**53

Text = Annotated[str, Meta(min_length=1)]
Index = Annotated[int, Meta(ge=0)]
Number = int | Annotated[float, Meta(ge=-_LARGEST, le=_LARGEST)]
Point = tuple[float, float, float]

# With the hook, 1e999 is read as infinity, and refused by the field that holds it.
_decode = msgspec.json.Decoder(float_hook=float).decode


class CamelCase(msgspec.Struct, rename="camel"):
    """The base of shapes whose fields are in camel case on the wire."""


class Malformed(Exception):
    """A value of the wrong shape. Its text starts with `path`."""

    def __init__(self, path: str, complaint: str) -> None:
        super().__init__(f"{path} {complaint}".strip())
        self.path = path


def read_json(text: bytes) -> Any:
    """Raises one of `BAD_JSON`."""
    return _with_plain_numbers(_decode(text), limits.NESTING)


def _with_plain_numbers(value: Any, levels_left: int) -> Any:
    """JavaScript has one kind of number: 1.0 is an integer, and 10**400 is infinite."""
    if isinstance(value, dict | list):
        if not levels_left:
            raise msgspec.DecodeError(f"it is nested more than {limits.NESTING} deep")
        for key in value if isinstance(value, dict) else range(len(value)):
            value[key] = _with_plain_numbers(value[key], levels_left - 1)
    elif is_number(value):
        if abs(value) > _EXACT_INTEGERS:
            return float(value) if abs(value) <= _LARGEST else math.inf
        if value == int(value):
            return int(value)
    return value


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def is_truthy(value: object) -> bool:
    return isinstance(value, dict | list) or bool(value)


def field_names(shape: type[msgspec.Struct]) -> list[str]:
    tag = shape.__struct_config__.tag_field
    return [*([tag] if tag else []), *shape.__struct_encode_fields__]


def convert_exactly(value: Any, shape: type[Value], path: str) -> Value:
    """Like `convert`, for a Struct, but name a field that it lacks along with those that it has."""
    assert issubclass(shape, msgspec.Struct)
    names = field_names(shape)
    for name in value if isinstance(value, dict) else ():
        if name not in names:
            raise Malformed(f"{path}.{shorten(name)}", f"is unknown. Use only {listed(names)}")
    return convert(value, shape, path)


def convert(value: Any, shape: type[Value], path: str) -> Value:
    """`value` as a `shape`, or `Malformed` for the first fault in it."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        located = re.fullmatch(r"(.*) - at `\$([\w.\[\]]*)`", str(error), re.S)
        problem, inner = located.groups() if located else (str(error), "")
    if missing := re.fullmatch(r"Object missing required field `(\w+)`", problem):
        inner, complaint = f"{inner}.{missing[1]}", "is required"
    elif problem.startswith("Invalid"):
        complaint = f"must be one of {listed(_choices(types.type_info(shape), inner))}"
    elif str(_LARGEST) in problem:
        complaint = "must be a finite number"
    else:
        problem = re.sub(r"`(int \| float|float|int)`(?= >|$)|`int \| float`", "`number`", problem)
        complaint = f"is wrong: {problem[0].lower()}{problem[1:]}"
    raise Malformed(f"{path}{inner}".lstrip("."), complaint)


def _choices(kind: types.Type, path: str) -> list[object]:
    """The values that a type allows at a path such as `.pieces[0].kind`."""
    step = re.match(r"\[\d+\]|\.(\w+)", path)
    match kind:
        case types.Metadata():
            return _choices(kind.type, path)
        case types.UnionType():
            return [value for option in kind.types for value in _choices(option, path)]
        case types.LiteralType():
            return list(kind.values)
        case types.ListType() if step:
            return _choices(kind.item_type, path[step.end() :])
        case types.StructType() if step:
            if step[1] == kind.tag_field:
                return [kind.tag]
            for field in kind.fields:
                if field.encode_name == step[1]:
                    return _choices(field.type, path[step.end() :])
    return []


def shown(body: dict[str, Any], name: str) -> str:
    """What a caller sent in a field, for a message."""
    if name not in body:
        return "absent"
    value = body[name]
    return quoted(value) if isinstance(value, str) else shorten(msgspec.json.encode(value).decode())


def given(value: Value | msgspec.UnsetType, default: Value) -> Value:
    return default if value is msgspec.UNSET else value
