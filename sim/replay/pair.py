"""Two processes on one database. Each takes over when the other dies, is cut off, or is asked."""

from collections.abc import Callable
from contextlib import closing
from random import Random
from typing import NamedTuple, NoReturn, TypeVar, TypeVarTuple

import trio

from realtime.config import Config
from realtime.core import Core
from realtime.runtime.shared.database import LEASE_SECONDS
from realtime.runtime.shared.local_copy import LocalCopy
from realtime.runtime.shared.standby import stand_by
from realtime.runtime.store import Changes, Row, Store
from realtime.runtime.workers import InlineWorkers
from sim.replay.database import Database, Session
from sim.replay.faults import Faults
from sim.replay.host import Host
from sim.replay.trace import Trace

Args = TypeVarTuple("Args")
Result = TypeVar("Result")

CUT_SECONDS = (1, LEASE_SECONDS / 2, LEASE_SECONDS + 2, LEASE_SECONDS + 5, 3 * LEASE_SECONDS)
CUTS_PER_CRASH = 2


class _Process(NamedTuple):
    session: Session
    copy: LocalCopy


class Pair(Host):
    """One that is cut off keeps its sockets and plays on, until its next commit meets the fence."""

    def __init__(self, config: Config, rng: Random, faults: Faults, trace: Trace) -> None:
        super().__init__(config, rng, faults, trace)
        self._database = Database()
        self._serving, self._standby = self._start_process(), self._start_process()
        self._is_healed = False
        # It has been replaced, and cannot stand by until it learns that.
        self._cut_off: Core | None = None
        self._cut_off_life = trio.CancelScope()

    async def crash_now_and_then(self, seconds: float) -> NoReturn:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._cut_now_and_then, seconds)
            await super().crash_now_and_then(seconds)

    def heal(self) -> None:
        """The data then moves to SQLite, since idle months of renewing a lease would be slow."""
        super().heal()
        self._is_healed = True
        if self._cut_off is not None:
            self._cut_off_life.cancel()
            self._bury(self._cut_off)
        self._die()

    async def in_thread(self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        """The usual faults are kept for the commits of the process that serves."""
        if getattr(function, "__self__", None) is self.store and all(args):
            return await super().in_thread(function, *args)
        return await InlineWorkers.in_thread(self, function, *args)

    async def _next_store(self) -> Store:
        if self._is_healed:
            return self._copy_to_sqlite()
        self._serving, self._standby = self._standby, self._serving
        await stand_by(self._serving.copy, InlineWorkers(), ask=False)
        return self._copy_to_sqlite() if self._is_healed else self._serving.copy

    async def _stay_down(self) -> None:
        if self._is_healed or not self._life.cancel_called:
            return
        if self._has_stopped_cleanly:
            self._trace.fault("takeover in a deploy")
            self._serving.copy.release()
        else:
            self._trace.fault("takeover after a crash")
            self._serving.session.is_open = False
            self._serving = self._start_process()
        while self._cut_off is not None:
            await trio.sleep(1)

    def _bury(self, core: Core) -> None:
        super()._bury(core)
        if core is self._cut_off:
            self._cut_off = None

    async def _cut_now_and_then(self, seconds: float) -> NoReturn:
        while True:
            await trio.sleep(self._rng.expovariate(CUTS_PER_CRASH * self.faults.crashes / seconds))
            core, cut = self.core, self._rng.choice(CUT_SECONDS)
            if core is None or self._cut_off is not None:
                continue
            self._trace.fault("database out of reach")
            self._standby.copy.catch_up(with_log=False)
            self._serving.session.is_cut_until = trio.current_time() + cut
            self._note_outage()
            for hook in self.on_standstill:
                hook(cut)
            await trio.sleep(min(cut, LEASE_SECONDS))
            if self.core is core and cut > LEASE_SECONDS:
                self._trace.fault("takeover from a process that is cut off")
                self._cut_off, self._cut_off_life = core, self._life
                self._stop_routing()

    def _start_process(self) -> _Process:
        session = Session(self._database, self._loses)
        return _Process(session, LocalCopy(None, session))

    def _loses(self, what: str) -> bool:
        if is_lost := self._rng.random() < self.faults.slow_commit:
            self._trace.fault(f"lost {what}")
        return is_lost

    def _copy_to_sqlite(self) -> Store:
        process, store = self._start_process(), Store(None)
        with closing(process.copy) as copy:
            copy.catch_up(with_log=True)
            everything = Changes(0)
            for kind, key, body, expires, owner in copy.all_records():
                everything.records[kind, key] = Row(body or b"", expires, owner)
            store.write(everything)
            for batch, name, entries in copy.whole_log():
                store.write(Changes(batch, log_rows={name: entries}))
        return store
