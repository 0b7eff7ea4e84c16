import gc
import sys
import weakref

import pytest
import trio

from realtime.runtime.collector import (
    BLOCKS_PER_SOCKET,
    HEAP_CHECK_SECONDS,
    YOUNG_SECONDS,
    collect_forever,
    take_over_collector,
)


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def our_collector():
    thresholds = gc.get_threshold()
    take_over_collector()
    yield
    gc.unfreeze()
    gc.set_threshold(*thresholds)


async def test_young_garbage_goes_soon_and_old_when_growth_is_unexplained(
    our_collector, nursery, autojump_clock
):
    sockets = 0
    nursery.start_soon(collect_forever, lambda: sockets)
    young, survivor = weakref.ref(Cycle()), Cycle()
    await trio.sleep(1.5 * YOUNG_SECONDS)
    assert young() is None

    old, survivor = weakref.ref(survivor), None
    await trio.sleep(HEAP_CHECK_SECONDS)
    assert old() is not None

    growth = [object() for _ in range(sys.getallocatedblocks() + 10_000)]
    sockets = len(growth) // BLOCKS_PER_SOCKET
    await trio.sleep(HEAP_CHECK_SECONDS)
    assert old() is not None

    sockets = 0
    await trio.sleep(HEAP_CHECK_SECONDS)
    assert old() is None
