"""Runs a duel in child processes, so that a bot that hangs or crashes can be named and stopped."""

import contextlib
import multiprocessing
import os
import sys
import time
from collections.abc import Generator, MutableSequence
from multiprocessing.connection import Connection, wait

from realtime.client.botfile import BadBot
from realtime.runtime.workers import follow_parent
from sim.duel.bout import Bout, Fault, PairResult, describe
from sim.duel.plan import Plan, find_game
from sim.duel.players import load_player

LOAD_SECONDS = 60.0
_POLL_SECONDS = 0.1
_NOBODY = -1


def play_pairs(plan: Plan, workers: int) -> Generator[PairResult, None, None]:
    """Yield every pair's result, in any order. Raises the first `Fault`."""
    workers = min(workers, plan.pairs)
    with contextlib.ExitStack() as stack:
        running = {}
        for first in range(workers):
            worker = _Worker(plan, range(first, plan.pairs, workers))
            stack.callback(worker.stop)
            running[worker.results] = worker
        while running:
            ready = wait(list(running), _POLL_SECONDS)
            for worker in list(running.values()):
                worker.check_clock()
                if worker.results in ready:
                    yield worker.receive()
                    if not worker.pairs_left:
                        del running[worker.results]


class _Worker:
    def __init__(self, plan: Plan, pairs: range) -> None:
        context = multiprocessing.get_context("spawn")
        self.pairs_left = len(pairs)
        # Shared with the child: the side that it waits for, the time allowed, and the deadline.
        self._clock = context.RawArray("d", (_NOBODY, 0, 0))
        self.results, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(plan, pairs, self._clock, sender))
        self._process.start()
        sender.close()

    def check_clock(self) -> None:
        now = time.monotonic()
        side, allowed, deadline = self._clock[:]
        if side != _NOBODY and now > deadline:
            raise Fault(int(side), f"stalled: no answer in {allowed:g} s")

    def receive(self) -> PairResult:
        try:
            message: PairResult | Fault = self.results.recv()
        except EOFError:
            side = int(self._clock[0])
            raise Fault(None if side == _NOBODY else side, "ended its process") from None
        if isinstance(message, Fault):
            raise message
        self.pairs_left -= 1
        return message

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.results.close()


def _work(plan: Plan, pairs: range, clock: MutableSequence[float], results: Connection) -> None:
    follow_parent()
    # What a bot prints must neither spoil the report nor be lost when this process is stopped.
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def thinking(side: int | None, seconds: float = plan.move_seconds) -> None:
        if side is not None:
            clock[1:] = seconds, time.monotonic() + seconds
        clock[0] = _NOBODY if side is None else side

    # The pipe breaks if the parent has been killed.
    with contextlib.suppress(BrokenPipeError):
        try:
            kind = find_game(plan.game)
            players = []
            for side, name in enumerate(plan.bots):
                thinking(side, LOAD_SECONDS)
                players.append(load_player(kind, name))
            thinking(None)
            bout = Bout(plan, kind, players, thinking)
            for number in pairs:
                results.send(bout.play_pair(number))
        except Fault as fault:
            results.send(fault)
        except BadBot as error:
            results.send(Fault(side, f"did not start. {error}"))
        except Exception as error:
            results.send(Fault(None, f"raised {describe(error)}"))
