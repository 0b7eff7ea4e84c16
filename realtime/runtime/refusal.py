"""The two kinds of error that are not bugs."""

from collections.abc import Mapping
from typing import Any


class Refusal(Exception):
    """A request that we will not carry out. Raise it before changing anything.

    `code` is an UPPER_CASE name for programs, and `message` a sentence for people.
    """

    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        details: Any = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.details = details
        self.headers = headers or {}


def body_too_large(limit: int) -> Refusal:
    return Refusal(413, "PAYLOAD_TOO_LARGE", f"The body is over the limit of {limit} bytes.")


class OperatorError(Exception):
    """Something that only the operator can mend, told in one line and with no traceback."""
