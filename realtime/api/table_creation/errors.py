"""The specification's errors: a name in lower case, with no sentence."""

import msgspec

from realtime.games.validation import Issue
from realtime.runtime.refusal import Refusal


class LowerCaseError(msgspec.Struct, omit_defaults=True):
    """`error` is a name such as `table_exists`."""

    error: str
    issues: list[Issue] | None = None


def lower_case_error(refusal: Refusal) -> LowerCaseError:
    return LowerCaseError(refusal.code.lower(), refusal.details)
