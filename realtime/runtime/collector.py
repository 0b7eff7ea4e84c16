"""When Python's cycle collector runs. It stops every table while it does."""

import gc
import sys
from collections.abc import Callable
from typing import NoReturn

import trio

YOUNG_SECONDS = 1.0
HEAP_CHECK_SECONDS = 30.0
# Well over what a socket holds, with its player and its share of a table.
BLOCKS_PER_SOCKET = 200
_NEVER = 2**31 - 1


def take_over_collector() -> None:
    """Exempt the modules, and leave full collections to `collect_forever`. For a whole process."""
    gc.freeze()
    gc.set_threshold(5000, 10, _NEVER)


async def collect_forever(open_sockets: Callable[[], int]) -> None:
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_collect_young)
        nursery.start_soon(_collect_all_on_growth, open_sockets)


async def _collect_young() -> NoReturn:
    """Play frees as much as it makes, so Python's own trigger comes late, with much to look at."""
    while True:
        await trio.sleep(YOUNG_SECONDS)
        gc.collect(1)


async def _collect_all_on_growth(open_sockets: Callable[[], int]) -> NoReturn:
    """Tables, sockets and connections end without a cycle, so this is only a safety net."""
    kept = sys.getallocatedblocks()
    while True:
        await trio.sleep(HEAP_CHECK_SECONDS)
        if sys.getallocatedblocks() > 2 * kept + BLOCKS_PER_SOCKET * open_sockets():
            gc.collect()
            kept = sys.getallocatedblocks()
