"""Where slow work runs, so that the event loop never waits for it."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

import trio

log = logging.getLogger(__name__)

Args = TypeVarTuple("Args")
Result = TypeVar("Result")

MAX_PROCESSES = 4
# Far more than any job needs, with the start of its process.
JOB_SECONDS = 30.0


class Busy(Exception):
    """The process pool cannot do this job now."""


class Workers:
    """Threads for calls that release the GIL, and processes for Python that does not.

    `prepare` runs once in each new process.
    """

    processes = max(1, min(MAX_PROCESSES, (os.cpu_count() or 1) - 1))

    def __init__(self, prepare: Callable[[], object] | None = None) -> None:
        self._prepare = prepare
        self._pool: ProcessPoolExecutor | None = None
        # Callers bound their own use, so that none of them can keep a commit waiting.
        self._threads = trio.CapacityLimiter(float("inf"))

    async def in_thread(self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        """Run to the end even if cancelled."""
        return await trio.to_thread.run_sync(function, *args, limiter=self._threads)

    async def in_process(self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        """For `Runtime.in_process`, which has callers take turns.

        A job whose process has died is tried once more, so `function` must change nothing.
        """
        for _ in range(2):
            pool = self._pool = self._pool or self._new_pool()
            try:
                with trio.move_on_after(JOB_SECONDS):
                    return await self._submit(pool, function, *args)
            except BrokenExecutor:
                log.warning("A worker process has died. Starting another.")
                self._kill(pool)
            else:
                log.error("A worker process was stuck for %d s, and has been ended.", JOB_SECONDS)
                self._kill(pool)
                break
        raise Busy

    def close(self) -> None:
        if self._pool is not None:
            self._kill(self._pool)

    def _new_pool(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self.processes, context, _enter_worker, (self._prepare,))

    async def _submit(
        self, pool: ProcessPoolExecutor, function: Callable[[*Args], Result], *args: *Args
    ) -> Result:
        done, token = trio.Event(), trio.lowlevel.current_trio_token()

        def tell_loop(_: object) -> None:
            with suppress(trio.RunFinishedError):
                token.run_sync_soon(done.set)

        future = pool.submit(function, *args)
        future.add_done_callback(tell_loop)
        await done.wait()
        return future.result()

    def _kill(self, pool: ProcessPoolExecutor) -> None:
        """A worker holds nothing of value, and a stuck one would never answer a polite request."""
        if pool is self._pool:
            self._pool = None
            # Python 3.14 has `kill_workers` for this.
            for process in list(pool._processes.values()):
                process.kill()
            pool.shutdown()


class InlineWorkers(Workers):
    """Does the work on the loop, so that a seeded run repeats exactly, on any machine."""

    processes = 1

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
