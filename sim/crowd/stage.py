"""What all the bots of one process share."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

import trio

from realtime.client.session import Session
from sim import invariants
from sim.crowd.standstills import Standstills
from sim.crowd.timers import Call, Timers
from sim.findings import Findings
from sim.invariants.lifetimes import Lifetimes
from sim.network import Network
from sim.scripts import Style

# Tables that are being set up at one time. This is the ramp.
OPENING_AT_ONCE = 16
# A longer jump of the wall clock may end what lives by that clock: a lobby, or a request's receipt.
LEAP_SECONDS = 600


class Stage:
    """`patience` is how long a bot puts up with an unreachable server. With 0 that is an error.

    Nobody moves until `begin`. With `beat_seconds`, moves fall on its multiples, and so together.
    Only where `time_is_simulated` do people stay away for hours.
    """

    def __init__(
        self,
        network: Network,
        rng: Random,
        findings: Findings,
        *,
        style: Style,
        think_seconds: float,
        patience: float,
        time_is_simulated: bool = False,
        beat_seconds: float = 0.0,
    ) -> None:
        self.network = network
        self.rng = rng
        self.findings = findings
        self.style = style
        self.think_seconds = think_seconds
        self.patience = patience
        self.time_is_simulated = time_is_simulated
        self._beat = beat_seconds
        # A table that has made no progress for this long is stuck.
        self.stuck_seconds = 60 + patience + 4 * think_seconds
        self.lifetimes = Lifetimes(findings)
        # How often each rare situation has come about.
        self.reached: Counter[str] = Counter()
        self.leaps = 0
        self.standstills = Standstills()
        self.last_outage_at = -math.inf
        self.doorway = trio.Semaphore(OPENING_AT_ONCE)
        self.timers = Timers()
        # Hears of each accepted move: when it was due, and when it was sent.
        self.on_move: Callable[[float, float], object] = lambda due, sent: None
        self.begun = trio.Event()
        # No new table opens.
        self.last_round = False
        self.halted = False
        self.sockets = 0
        self.tables_open = 0
        self.tables_abandoned = 0
        self._held: dict[Call, None] = {}
        self._haltable: dict[trio.CancelScope, None] = {}
        self._ended_by_leap: dict[trio.CancelScope, None] = {}
        self._numbers = itertools.count(1)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.lifetimes.run)
            await self.timers.run()

    async def guest(self) -> Session:
        return await Session.guest(self.network, patience=self.patience)

    def new_name(self, owner: Session) -> str:
        """The same from one seed in `replay`, and new on a real server."""
        return f"sim-{owner.player_id[:13]}-{next(self._numbers)}"

    def begin(self) -> None:
        self.begun.set()
        for call in self._held:
            call()
        self._held.clear()

    def think_then(self, call: Call, start_over: Call) -> float:
        """Make `call` after a pause, and return when. Before `begin`, that calls `start_over`."""
        due = trio.current_time() + 2 * self.think_seconds * self.rng.random()
        if self._beat:
            due = self._beat * round(due / self._beat)
        if self.begun.is_set():
            self.timers.set(call, due)
        else:
            self._held[start_over] = None
        return due

    def moved(self, due: float, sent: float, *, is_timed: bool) -> None:
        """A move that the crowd itself held up is not timed."""
        self.findings.moves += 1
        if is_timed:
            self.on_move(due, sent)

    def note_outage(self, seconds: float) -> None:
        self.last_outage_at = trio.current_time()
        self.lifetimes.postpone(seconds + invariants.FORGOTTEN_SECONDS)

    def note_clock_jump(self, seconds: float) -> None:
        self.lifetimes.postpone(max(0, -seconds))
        if seconds > LEAP_SECONDS:
            self.leaps += 1
            for scope in self._ended_by_leap:
                scope.cancel()

    @contextmanager
    def until_clock_leaps(self) -> Iterator[None]:
        with trio.CancelScope() as scope:
            self._ended_by_leap[scope] = None
            try:
                yield
            finally:
                del self._ended_by_leap[scope]

    def halt(self) -> None:
        """End every table now, tidily."""
        self.last_round = self.halted = True
        for scope in self._haltable:
            scope.cancel()

    @contextmanager
    def until_halted(self) -> Iterator[None]:
        with trio.CancelScope() as scope:
            if self.halted:
                scope.cancel()
            self._haltable[scope] = None
            try:
                yield
            finally:
                del self._haltable[scope]
