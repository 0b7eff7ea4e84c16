"""Where slow work runs, so that the event loop never waits for it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TypeVar, TypeVarTuple

import trio

Args = TypeVarTuple("Args")
Result = TypeVar("Result")

MAX_PROCESSES = 4
JOBS_PER_PROCESS = 4


class Busy(Exception):
    """The process pool has all the work that it can take."""


class Workers:
    """Threads for calls that release the GIL, and processes for Python that does not.

    `prepare` runs once in each new process.
    """

    def __init__(self, prepare: Callable[[], object] | None = None) -> None:
        self._prepare = prepare
        self._processes = max(1, min(MAX_PROCESSES, (os.cpu_count() or 1) - 1))
        self._pool: ProcessPoolExecutor | None = None
        self._jobs = 0
        # Callers bound their own use, so that none of them can keep a commit waiting.
        self._threads = trio.CapacityLimiter(float("inf"))

    async def in_thread(self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        """Run to the end even if cancelled."""
        return await trio.to_thread.run_sync(function, *args, limiter=self._threads)

    async def in_process(self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        """Raise `Busy` at once rather than queue for long."""
        if self._jobs >= self._processes * JOBS_PER_PROCESS:
            raise Busy
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(
                self._processes, context, _enter_worker, (self._prepare,)
            )
        done, token = trio.Event(), trio.lowlevel.current_trio_token()

        def finish() -> None:
            self._jobs -= 1
            done.set()

        try:
            future = self._pool.submit(function, *args)
            self._jobs += 1
            future.add_done_callback(lambda _: token.run_sync_soon(finish))
            await done.wait()
            return future.result()
        except BrokenExecutor:
            self._pool = None
            raise

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)


class InlineWorkers(Workers):
    """Does the work on the loop, so that a seeded run repeats exactly."""

    async def in_thread(self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        await trio.lowlevel.checkpoint()
        return function(*args)

    in_process = in_thread


def follow_parent() -> None:
    """In a child process: ignore Ctrl-C, which reaches the whole group, and end with the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _enter_worker(prepare: Callable[[], object] | None) -> None:
    os.nice(5)
    follow_parent()
    if prepare is not None:
        prepare()


def _exit_with_parent() -> None:
    # It would otherwise outlive a SIGKILL of the parent.
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(0)
