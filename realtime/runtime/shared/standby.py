"""Waiting for the lease, keeping it while the tables load, and learning that it is wanted."""

import logging
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import trio

from realtime.runtime.refusal import OperatorError
from realtime.runtime.shared.database import RENEW_SECONDS, Deposed, Stopped, Unreachable
from realtime.runtime.shared.local_copy import LocalCopy
from realtime.runtime.store import Changes
from realtime.runtime.workers import Workers

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2
HURRIED_POLL_SECONDS = 0.05
FIRST_CONTACT_SECONDS = 5.0


async def once_reachable(job: Callable[[], object]) -> None:
    """For the first contact. It rides out a restart, but a wrong address ends the process."""
    gives_up_at = trio.current_time() + FIRST_CONTACT_SECONDS
    while True:
        try:
            await trio.to_thread.run_sync(job)
            return
        except Unreachable as error:
            if trio.current_time() > gives_up_at:
                raise OperatorError(f"Cannot reach the database: {error}") from None
        await trio.sleep(1)


async def stand_by(copy: LocalCopy, workers: Workers, *, ask: bool) -> None:
    """Keep the copy up to date, and return once this process holds the lease."""
    is_in_touch = True
    while True:
        try:
            if await workers.in_thread(copy.try_to_serve, ask):
                return
            is_in_touch = True
        except Unreachable as error:
            if is_in_touch:
                log.warning("Cannot reach the database: %s", error)
            is_in_touch = False
        except sqlite3.Error as error:
            raise OperatorError(
                f"Cannot keep a copy of the data in {tempfile.gettempdir()}: {error}. "
                "Set TMPDIR to a disk with room for it."
            ) from error
        await trio.sleep(HURRIED_POLL_SECONDS if ask and is_in_touch else POLL_SECONDS)


async def until_asked_to_hand_over(copy: LocalCopy) -> None:
    while not copy.is_asked_to_hand_over:
        await trio.sleep(HURRIED_POLL_SECONDS)


@contextmanager
def renewing(copy: LocalCopy) -> Iterator[None]:
    """For a block that holds up the loop and commits nothing. Many tables outlast a lease."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(RENEW_SECONDS):
            # The journal's first commit meets the same trouble, and deals with it.
            with suppress(Unreachable, Deposed, Stopped, OperatorError):
                copy.write(Changes(0))

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
