"""Bodies and query strings, from untrusted bytes to typed values."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import BAD_JSON

Value = TypeVar("Value")


def decode_body(body: bytes, type: type[Value]) -> Value:
    """An empty body counts as `{}`."""
    try:
        return msgspec.json.decode(body.removeprefix(BOM_UTF8).strip() or b"{}", type=type)
    except msgspec.ValidationError as error:
        raise Refusal(400, "INVALID_BODY", f"The body is not valid: {error}.") from None
    except BAD_JSON as error:
        raise Refusal(400, "INVALID_JSON", f"The body is not JSON: {error}.") from None


def decode_query(query: Mapping[str, Any], type: type[Value]) -> Value:
    """An empty parameter counts as absent."""
    given = {name: value.strip() for name, value in query.items() if value.strip()}
    try:
        return msgspec.convert(given, type, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(400, "INVALID_QUERY", f"The query is not valid: {error}.") from None
