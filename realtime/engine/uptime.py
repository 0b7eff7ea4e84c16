"""Running time: the clock of tables. It stops while the server is down, and never jumps."""

from typing import NoReturn

import trio

from realtime.runtime.context import Runtime
from realtime.runtime.instants import MINUTE
from realtime.runtime.records import Records

# A crash can forget this much time, which only makes things last longer.
SAVE_SECONDS = 5 * MINUTE
_KEY = "running"


class Uptime:
    def __init__(self, runtime: Runtime) -> None:
        self._stored = Records(runtime.journal, "clock", float)
        self._read_clock = runtime.journal.running_time
        self._offset = runtime.clock.now() - self._read_clock()
        self._needed = trio.Event()

    def resume(self, latest_known: float | None) -> None:
        """Go on from where the last run stopped. `latest_known` is the last change to any table."""
        if known := [at for at in (self._stored.get(_KEY), latest_known) if at is not None]:
            self._offset = max(known) - self._read_clock()

    def now(self) -> float:
        return self._offset + self._read_clock()

    def save(self) -> None:
        self._stored.put(_KEY, self.now())

    def keep(self) -> None:
        """There is a table, so the time must be stored now and then."""
        self._needed.set()

    def forget(self) -> None:
        """With no table left, no stored instant is on this clock."""
        self._needed = trio.Event() if self._needed.is_set() else self._needed
        self._stored.delete(_KEY)

    async def run(self) -> NoReturn:
        while True:
            await self._needed.wait()
            await trio.sleep(SAVE_SECONDS)
            if self._needed.is_set():
                self.save()
