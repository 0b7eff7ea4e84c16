"""The machine that the core runs on: its disk, its clock, and its ways of dying."""

import sqlite3
from collections.abc import Callable
from enum import Enum
from random import Random
from typing import NoReturn, TypeVar, TypeVarTuple

import trio

from realtime.config import Config
from realtime.core import Core
from realtime.runtime.clock import SimulatedClock
from realtime.runtime.context import Runtime
from realtime.runtime.instants import DAY, HOUR
from realtime.runtime.refusal import OperatorError
from realtime.runtime.shared.database import Deposed
from realtime.runtime.store import Store
from realtime.runtime.workers import Busy, InlineWorkers
from sim.replay.faults import LONGEST_COMMIT_SECONDS, Faults
from sim.replay.trace import Trace

Args = TypeVarTuple("Args")
Result = TypeVar("Result")

# Some are longer than the reconnect window.
DOWNTIMES_SECONDS = (0.1, 1, 5, 20, 90)
# Some are longer than a game under way is kept. Two together are shorter than a guest's session.
LONG_OUTAGE_DAYS = (1, 10)
MOST_LONG_OUTAGES = 2
# A bot's search is slow, so the pool is nearly always too busy for it.
SEARCH_CHANCE = 0.01


class Death(Enum):
    BEFORE_COMMIT = "crash before a commit"
    AFTER_COMMIT = "crash after a commit"
    FAILED_COMMIT = "failed commit"
    CLEAN = "clean restart"


class Host(InlineWorkers):
    """It stands in for the core's workers, and so has a hand in every commit."""

    def __init__(self, config: Config, rng: Random, faults: Faults, trace: Trace) -> None:
        super().__init__()
        self._config = config
        self._rng = rng
        self.faults = faults
        self._trace = trace
        self.store = Store(None)
        self.clock = SimulatedClock()
        self._true_offset = self.clock.offset
        self.core: Core | None = None
        # Set at the next start.
        self.started = trio.Event()
        # Called when play is interrupted, and when a process is gone.
        self.on_outage: list[Callable[[], None]] = []
        self.on_death: list[Callable[[Core], None]] = []
        # Called with the seconds for which a process that keeps its sockets cannot commit.
        self.on_standstill: list[Callable[[float], None]] = []
        # Called with the seconds by which the wall clock has jumped.
        self.on_clock_jump: list[Callable[[float], None]] = []
        self._doom: Death | None = None
        self._life = trio.CancelScope()
        self._stopping = trio.CancelScope()
        self._has_stopped_cleanly = False
        # Set when new callers no longer reach `core`.
        self._unrouted = trio.Event()

    async def run(self) -> NoReturn:
        async with trio.open_nursery() as lives:
            while True:
                self.store = await self._next_store()
                self.core = Core(Runtime(self._config, self.store, self, self.clock, self._rng))
                self._life, self._unrouted = trio.CancelScope(), trio.Event()
                self._has_stopped_cleanly = False
                lives.start_soon(self._live, self.core, self._life)
                self.started.set()
                self.started = trio.Event()
                await self._unrouted.wait()
                await self._stay_down()

    async def crash_now_and_then(self, seconds: float) -> NoReturn:
        while True:
            await trio.sleep(self._rng.expovariate(self.faults.crashes / seconds))
            death = self._rng.choices(list(Death), (3, 3, 1, 1))[0]
            if death is not Death.CLEAN:
                self._doom = death
            elif self.core is not None and self._doom is None:
                self._trace.fault(death.value)
                # A commit that was already doomed may end the process first.
                with trio.CancelScope(shield=True) as self._stopping:
                    await self.core.stop()
                    self._has_stopped_cleanly = True
                    self._die()

    async def jump_now_and_then(self, seconds: float) -> None:
        while self.faults.clock_jumps:
            await trio.sleep(self._rng.expovariate(self.faults.clock_jumps / seconds))
            error = self.faults.clock_seconds * self._rng.uniform(-1, 1)
            jump = self._true_offset + error - self.clock.offset
            self._trace.fault("clock jump of hours" if abs(jump) > HOUR else "clock jump")
            self._move_clock(jump)

    def heal(self) -> None:
        self.faults, self._doom = Faults(), None

    async def in_thread(self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        """Only commits come here, since the bots have no passwords to hash."""
        doom, self._doom = self._doom, None
        if doom or self._rng.random() < self.faults.slow_commit:
            self._trace.fault("slow commit")
            await trio.sleep(self._rng.uniform(0, LONGEST_COMMIT_SECONDS))
        if doom is None:
            return function(*args)
        self._trace.fault(doom.value)
        # A commit that reports failure may still have reached the disk.
        if doom is Death.AFTER_COMMIT or (doom is Death.FAILED_COMMIT and self._rng.random() < 0.5):
            function(*args)
        if doom is Death.FAILED_COMMIT:
            raise sqlite3.OperationalError("disk I/O error")
        self._die()
        return await trio.sleep_forever()

    async def in_process(self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        if self._rng.random() > SEARCH_CHANCE:
            raise Busy
        return await super().in_thread(function, *args)

    async def _live(self, core: Core, life: trio.CancelScope) -> None:
        with life:
            try:
                await core.run()
            except* (OperatorError, Deposed):
                if core is self.core:
                    self._die()
                else:
                    self._bury(core)

    async def _next_store(self) -> Store:
        return self.store

    async def _stay_down(self) -> None:
        """A new process can tell days from seconds only by the wall clock, so only that moves."""
        await trio.sleep(self._rng.choice(DOWNTIMES_SECONDS))
        may_last = self._trace.faults["outage of days"] < MOST_LONG_OUTAGES
        if may_last and self._rng.random() < self.faults.long_outage:
            self._trace.fault("outage of days")
            seconds = DAY * self._rng.uniform(*LONG_OUTAGE_DAYS)
            self._true_offset += seconds
            self._move_clock(seconds)

    def _move_clock(self, seconds: float) -> None:
        self.clock.offset += seconds
        for hook in self.on_clock_jump:
            hook(seconds)

    def _die(self) -> None:
        if (core := self.core) is not None:
            self._life.cancel()
            self._stop_routing()
            self._bury(core)

    def _stop_routing(self) -> None:
        self.core = None
        self._stopping.cancel()
        self._unrouted.set()
        self._note_outage()

    def _note_outage(self) -> None:
        for hook in self.on_outage:
            hook()

    def _bury(self, core: Core) -> None:
        for hook in self.on_death:
            hook(core)
