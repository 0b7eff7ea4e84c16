"""Fair shares of time: work is charged to its caller's address, by what it took.

An address that has lately used little is served at once. One that has used more than its
allowance is never refused for that: its work waits in line, and is done a slice at a time when
the loop has nothing else to do. Of those in line, the one that has used least goes first.

All is timed on Trio's clock. `MockClock` stands still during work, so a seeded run repeats.
"""

import logging
import math
from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from typing import NoReturn, Protocol

import trio

from realtime.runtime.journal import Journal
from realtime.runtime.pacing import SLICE_SECONDS

log = logging.getLogger(__name__)

# What an address has used is halved twice a second, so this comes to about 1% of a core.
ALLOWANCE_SECONDS = 0.01
HALF_LIFE_SECONDS = 0.5
_NEGLIGIBLE_SECONDS = 0.0005
# How long callers within their shares may hold the loop. Each pause costs a commit of its own.
STEP_SECONDS = 0.015
# Paid on being let in, so that a thousand requests do not all get in before the first is charged.
ENTRY_SECONDS = 0.0005
# On a loop that is never idle, the line still moves after this long or this many turns.
LONGEST_GIVING_WAY_SECONDS = 0.02
LONGEST_GIVING_WAY_TURNS = 100

Job = Callable[[], object]


class Payer(Protocol):
    @property
    def address(self) -> str: ...


class TimeShares(trio.abc.Instrument):
    """With `enabled` off, it still keeps the accounts, and nobody is ever over their share."""

    def __init__(self, journal: Journal, *, enabled: bool) -> None:
        self.enabled = enabled
        self._allowance = ALLOWANCE_SECONDS if enabled else math.inf
        self._journal = journal
        self._now = trio.lowlevel.current_clock().current_time
        # Set this in a task, and every step of it and of its children is charged.
        self.payer: ContextVar[Payer] = ContextVar("payer")
        self._used: dict[str, float] = {}
        self._halved_at = self._now()
        self._charged_until = self._slice_ends = self._reading()
        self._steps = 0
        self._line: dict[str, deque[Job]] = {}
        self._serving: str | None = None
        self._line_is_empty = trio.lowlevel.ParkingLot()

    def used(self, address: str) -> float:
        return self._used.get(address, 0.0)

    def waiting(self, address: str) -> int:
        return len(self._line.get(address, ()))

    def must_wait(self, address: str) -> bool:
        """Whether new work for this address has to join the line."""
        return self._used.get(address, 0.0) > self._allowance or address in self._line

    def slice_is_over(self) -> bool:
        """Whether the running task has held the loop for long enough, as of its last `charge`."""
        return self._charged_until >= self._slice_ends

    def charge(self, address: str) -> bool:
        """Charge all work since the last charge or checkpoint. Returns whether more may follow."""
        reading = self._now() + self._journal.promised_seconds
        used = self._used[address] = self._used.get(address, 0.0) + reading - self._charged_until
        self._charged_until = reading
        return reading < self._slice_ends and (used <= self._allowance or address == self._serving)

    def add(self, address: str, seconds: float) -> None:
        """Charge work that was done off the loop."""
        self._used[address] = self._used.get(address, 0.0) + seconds

    def do(self, address: str, job: Job) -> None:
        """Do a job now or, if its address must wait, later. So the job must check what it needs."""
        if self.must_wait(address):
            self.later(address, job)
        else:
            # This may be in the middle of work for somebody else, which is yet to be charged.
            uncharged = self._reading() - self._charged_until
            self._charged_until += uncharged
            job()
            self.charge(address)
            self._charged_until -= uncharged

    def later(self, address: str, job: Job) -> None:
        self._line.setdefault(address, deque()).append(job)
        self._line_is_empty.unpark()

    async def turn(self, address: str) -> None:
        """Return when this address may start on more work: at once, unless it must wait."""
        if self.must_wait(address):
            reached = trio.Event()

            def let_in() -> None:
                reached.set()
                # The work is yet to come, in another task, so nothing more fits in this slice.
                self._slice_ends = -math.inf

            self.later(address, let_in)
            await reached.wait()
        self.add(address, ENTRY_SECONDS)

    async def run(self) -> NoReturn:
        trio.lowlevel.add_instrument(self)
        try:
            await self._serve_line()
        finally:
            trio.lowlevel.remove_instrument(self)

    def after_task_step(self, task: trio.lowlevel.Task) -> None:
        self._steps += 1
        reading = self._now() + self._journal.promised_seconds
        if (payer := task.context.get(self.payer)) is not None:
            self.add(payer.address, reading - self._charged_until)
        self._charged_until, self._slice_ends = reading, reading + STEP_SECONDS

    def after_io_wait(self, timeout: float) -> None:
        now = self._now()
        self._charged_until = now + self._journal.promised_seconds
        self._slice_ends = self._charged_until + STEP_SECONDS
        if now >= self._halved_at + HALF_LIFE_SECONDS:
            kept = 0.5 ** ((now - self._halved_at) / HALF_LIFE_SECONDS)
            least = _NEGLIGIBLE_SECONDS
            self._used = {who: used * kept for who, used in self._used.items() if used > least}
            self._halved_at = now

    def _reading(self) -> float:
        """A clock that also moves on by the work that commands leave to the journal."""
        return self._now() + self._journal.promised_seconds

    async def _serve_line(self) -> NoReturn:
        rested_at = self._reading()
        while True:
            while not self._line:
                await self._line_is_empty.park()
            if self.used(self._next()) <= self._allowance:
                await trio.lowlevel.checkpoint()
            else:
                # A commit needs the GIL, and what it carries goes out before anybody else's move.
                if self._reading() >= rested_at + SLICE_SECONDS:
                    await self._journal.committed()
                    rested_at = self._reading()
                await self._give_way()
            self._serve(self._next())

    def _next(self) -> str:
        return min(self._line, key=self.used)

    async def _give_way(self) -> None:
        """Return when no other task has anything to do."""
        until, quiet_turns = self._now() + LONGEST_GIVING_WAY_SECONDS, 0
        for _ in range(LONGEST_GIVING_WAY_TURNS):
            steps = self._steps
            await trio.lowlevel.checkpoint()
            quiet_turns = quiet_turns + 1 if self._steps == steps + 1 else 0
            # Two, because the tasks of one turn run in any order.
            if quiet_turns == 2 or self._now() >= until:
                return

    def _serve(self, address: str) -> None:
        jobs, self._serving = self._line[address], address
        self._slice_ends = self._charged_until + SLICE_SECONDS
        while jobs:
            try:
                jobs.popleft()()
            except Exception:
                log.exception("A job that had waited its turn failed")
            if not self.charge(address):
                break
        self._serving = None
        if not jobs:
            del self._line[address]
