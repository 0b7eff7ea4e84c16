"""Bodies and query strings, from untrusted bytes to typed values."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec

from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import BAD_JSON

Value = TypeVar("Value")

# A number too large for a float is valid JSON. It reads as infinity, for a validator to report.
_decode_object = msgspec.json.Decoder(dict[str, Any], float_hook=float).decode


def decode_body(body: bytes, type: type[Value]) -> Value:
    with _refusing_bad_bodies():
        return msgspec.json.decode(_text(body), type=type)


def decode_object(body: bytes) -> dict[str, Any]:
    with _refusing_bad_bodies():
        return _decode_object(_text(body))


def to_shape(body: dict[str, Any], type: type[Value]) -> Value:
    with _refusing_bad_bodies():
        return msgspec.convert(body, type)


def decode_query(query: Mapping[str, Any], type: type[Value]) -> Value:
    """An empty parameter counts as absent."""
    given = {name: value.strip() for name, value in query.items() if value.strip()}
    try:
        return msgspec.convert(given, type, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(400, "INVALID_QUERY", f"The query is not valid: {error}.") from None


def _text(body: bytes) -> bytes:
    """An empty body counts as `{}`."""
    return body.removeprefix(BOM_UTF8).strip() or b"{}"


@contextmanager
def _refusing_bad_bodies() -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        raise Refusal(400, "INVALID_BODY", f"The body is not valid: {error}.") from None
    except BAD_JSON as error:
        raise Refusal(400, "INVALID_JSON", f"The body is not JSON: {error}.") from None
