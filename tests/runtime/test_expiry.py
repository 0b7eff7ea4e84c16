from random import Random

import pytest
import trio

from realtime.runtime.expiry import Deadlines
from realtime.runtime.rate_limit import RateLimit
from realtime.runtime.refusal import Refusal


@pytest.mark.parametrize("seed", range(5))
async def test_each_key_expires_once_at_its_latest_deadline(nursery, autojump_clock, seed):
    rng, expected, fired = Random(seed), {}, []

    def expire(key):
        fired.append(key)
        assert trio.current_time() == pytest.approx(expected.pop(key), abs=1e-3)

    deadlines = Deadlines(trio.current_time, expire)
    nursery.start_soon(deadlines.run)
    for _ in range(1500):
        key = rng.randrange(40)
        if rng.random() < 0.2:
            deadlines.cancel(key)
            expected.pop(key, None)
        else:
            expected[key] = trio.current_time() + rng.choice([1, 30, 9000]) * rng.random()
            deadlines.set(key, expected[key])
        await trio.sleep(rng.random())
    await trio.sleep(9001)
    assert len(fired) > 100
    assert (expected, len(deadlines)) == ({}, 0)


async def test_cancelled_deadlines_do_not_pile_up():
    deadlines = Deadlines(trio.current_time, print)
    for key in range(10_000):
        deadlines.set(key, 1e12)
        deadlines.cancel(key)
    assert len(deadlines._queue) < 100


@pytest.mark.logs_errors
async def test_a_fault_does_not_stop_the_reaper(nursery, autojump_clock):
    results = []
    deadlines = Deadlines(trio.current_time, lambda key: results.append(1 / key))
    nursery.start_soon(deadlines.run)
    deadlines.set(0, 1)
    deadlines.set(2, 2)
    await trio.sleep(3)
    assert results == [0.5]


async def test_a_rate_limit_says_how_long_to_wait(autojump_clock):
    limit = RateLimit(3, 60, "tries")
    for _ in range(3):
        limit.spend("one")
    with pytest.raises(Refusal) as refusal:
        limit.spend("one")
    assert refusal.value.headers == {"Retry-After": "20"}
    limit.spend("another")
    await trio.sleep(20)
    limit.spend("one")
