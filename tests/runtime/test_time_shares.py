"""Work here takes its time by moving `MockClock` on."""

from functools import partial

import pytest
import trio
import trio.testing

from realtime.runtime.fair_queue import FairQueue
from realtime.runtime.time_shares import ALLOWANCE_SECONDS, LONGEST_GIVING_WAY_TURNS
from realtime.runtime.workers import Busy

MS = 0.001


@pytest.fixture
async def time(mock_clock, server):
    return server.core.runtime.time


@pytest.fixture
def done():
    return []


@pytest.fixture
def work(mock_clock, done):
    def job(name, seconds=MS):
        return lambda: (mock_clock.jump(seconds), done.append(name))

    return job


async def test_a_caller_within_its_share_goes_before_a_flood(time, work, done, mock_clock):
    for _ in range(1000):
        time.do("flood", work("flood"))
    time.do("player", work("player"))
    await trio.testing.wait_all_tasks_blocked()
    assert done.index("player") <= ALLOWANCE_SECONDS / MS + 1
    assert done.count("flood") == 1000


async def test_callers_over_their_shares_get_equal_time_and_not_equal_turns(
    time, work, done, mock_clock
):
    for _ in range(200):
        time.do("dear", work("dear", 10 * MS))
        time.do("cheap", work("cheap", MS))
    await trio.testing.wait_all_tasks_blocked()
    assert done[:110].count("dear") in range(8, 13)


async def test_a_flood_waits_while_another_task_has_work_but_not_for_ever(
    time, work, done, mock_clock
):
    time.add("flood", 1)
    time.do("flood", work("flood"))
    for _ in range(LONGEST_GIVING_WAY_TURNS // 2):
        await trio.lowlevel.checkpoint()
    assert done == []
    for _ in range(LONGEST_GIVING_WAY_TURNS):
        await trio.lowlevel.checkpoint()
    assert done == ["flood"]


async def test_what_was_used_is_forgotten_in_time(time, mock_clock):
    time.add("flood", 1)
    assert time.must_wait("flood")
    mock_clock.jump(5)
    await trio.testing.wait_all_tasks_blocked()
    assert not time.must_wait("flood")


async def test_a_task_and_its_children_are_charged_to_their_payer(time, server, mock_clock):
    async def child():
        mock_clock.jump(0.2)

    async def request():
        time.payer.set(server)
        async with trio.open_nursery() as children:
            children.start_soon(child)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(request)
    assert time.used(server.address) == pytest.approx(0.2)


async def test_sending_is_charged_before_it_is_done(time, server, mock_clock):
    class Deaf:
        def send(self, text):
            pass

    time.do("loud", partial(server.core.runtime.journal.send, [Deaf()] * 50, b"x" * 1_000_000))
    assert time.must_wait("loud")


async def test_a_load_test_never_waits(mock_clock, start_server, work, done):
    time = (await start_server(rate_limits=False)).core.runtime.time
    for _ in range(100):
        time.do("driver", work("driver"))
    assert len(done) == 100


async def test_an_abandoned_job_keeps_its_slot_and_is_charged(time, nursery, mock_clock):
    mock_clock.autojump_threshold = 0
    queue = FairQueue(time, 1)
    nursery.start_soon(queue.run)
    ask = partial(queue.do, job=partial(trio.sleep, 1), most_waiting=5)
    started = trio.current_time()
    with trio.move_on_after(0.1):
        await ask("flood")
    for _ in range(5):
        nursery.start_soon(ask, "flood")
    await trio.sleep(0.1)
    with pytest.raises(Busy):
        await ask("flood")
    await ask("player")
    assert trio.current_time() - started == pytest.approx(2)
