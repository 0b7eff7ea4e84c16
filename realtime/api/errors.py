"""How a refusal goes on the wire."""

from collections.abc import Callable
from typing import Any

import msgspec

from realtime.games.validation import Issue
from realtime.runtime.refusal import Refusal

# A dialect may have a shape of its own. The return annotation is what OpenAPI gives.
ErrorShape = Callable[[Refusal], Any]


class Error(msgspec.Struct, omit_defaults=True):
    """`error` is a sentence for people, and `code` an UPPER_CASE name for programs."""

    error: str
    code: str
    issues: list[Issue] | None = None


def native_error(refusal: Refusal) -> Error:
    return Error(refusal.message, refusal.code, refusal.details)
