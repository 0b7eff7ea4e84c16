"""Long loops give the other tasks a turn."""

import trio

# The longest that a task should hold the loop, where its work can be divided.
SLICE_SECONDS = 0.003


class Pacer:
    """Yields after a slice of time. It also counts steps, since `MockClock` stands still."""

    def __init__(self, steps: int = 32) -> None:
        self._steps = steps
        self._taken = 0
        self._slice_ends = trio.current_time() + SLICE_SECONDS

    async def step(self) -> None:
        self._taken += 1
        if self._taken >= self._steps or trio.current_time() >= self._slice_ends:
            await trio.lowlevel.checkpoint()
            self._taken, self._slice_ends = 0, trio.current_time() + SLICE_SECONDS
