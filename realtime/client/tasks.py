"""Tasks whose failure reads as one error."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio


@asynccontextmanager
async def open_tasks() -> AsyncIterator[trio.Nursery]:
    """What stops one task, such as a withdrawn key, tends to stop all, so one error will do."""
    try:
        async with trio.open_nursery() as nursery:
            yield nursery
    except BaseExceptionGroup as group:
        first = group.exceptions[0]
        raise first from first.__cause__
