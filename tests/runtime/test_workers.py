import time
from contextlib import closing

import pytest

from realtime.runtime import workers
from realtime.runtime.workers import Busy, Workers


@pytest.mark.logs_errors
async def test_a_stuck_job_is_ended_and_the_next_is_done(monkeypatch):
    with closing(Workers()) as pool:
        with monkeypatch.context() as patch, pytest.raises(Busy):
            patch.setattr(workers, "JOB_SECONDS", 0.1)
            await pool.in_process(time.sleep, 1000)
        assert await pool.in_process(abs, -1) == 1
