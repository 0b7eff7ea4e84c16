"""What the routes of this package share."""

from typing import Annotated

import msgspec

from realtime.api.routing import Routes

Words = Annotated[str, msgspec.Meta(max_length=500)]


def for_the_operator() -> Routes:
    return Routes("Running a community")
