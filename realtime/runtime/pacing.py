"""Long loops give the other tasks a turn."""

import trio


class Pacer:
    """Yields every so many steps. It counts, rather than times, so that a seeded run repeats."""

    def __init__(self, steps: int = 32) -> None:
        self._steps = steps
        self._taken = 0

    async def step(self) -> None:
        self._taken += 1
        if self._taken % self._steps == 0:
            await trio.lowlevel.checkpoint()
