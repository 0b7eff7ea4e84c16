"""The shapes in which a refusal goes on the wire. Each family of routes keeps to its own."""

from collections.abc import Callable
from typing import Any

import msgspec

from realtime.games.validation import Issue
from realtime.runtime.refusal import Refusal

# Its return annotation is the shape that the OpenAPI document gives.
ErrorStyle = Callable[[Refusal], Any]

_SPADES_CODES = frozenset({"JOIN_LINK_GONE", "INVITE_GONE", "DUPLICATE_INVITE"})


class Error(msgspec.Struct, omit_defaults=True):
    error: str
    code: str | None = None
    issues: list[Issue] | None = None


def coded(refusal: Refusal) -> Error:
    """Tableside's own routes: a sentence and a code."""
    return Error(refusal.message, refusal.code)


def plain(refusal: Refusal) -> Error:
    """The Spades routes: a sentence, and a code in three cases only."""
    return Error(refusal.message, refusal.code if refusal.code in _SPADES_CODES else None)


def terse(refusal: Refusal) -> Error:
    """Table creation and deposits: the code alone, in lower case, with any issues."""
    return Error(refusal.code.lower(), issues=refusal.details)
