"""Trying again while a server restarts."""

import logging

import trio

from realtime.client.errors import ClientError, Refused, Unreachable

log = logging.getLogger(__name__)

FIRST_WAIT_SECONDS = 0.1
# Short, since it adds to what players wait when a standby takes over.
LONGEST_WAIT_SECONDS = 1.0
# What a server that is stopping, or a proxy in front of one, answers.
_TEMPORARY_STATUSES = (502, 503, 504)


def is_outage(error: ClientError) -> bool:
    return isinstance(error, Unreachable) or (
        isinstance(error, Refused) and error.status in _TEMPORARY_STATUSES
    )


class Backoff:
    """Waits longer after each failure in a row, and gives up after `patience` seconds of them."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self.reset()

    def reset(self) -> None:
        self._wait = FIRST_WAIT_SECONDS
        self._give_up_at: float | None = None

    async def wait_or_raise(self, error: ClientError, *, aloud: bool = False) -> None:
        """With `aloud`, the first failure in a row is logged."""
        is_first = self._give_up_at is None
        if self._give_up_at is None:
            self._give_up_at = trio.current_time() + self._patience
        if not is_outage(error) or trio.current_time() >= self._give_up_at:
            raise error
        if aloud and is_first:
            log.info("%s. Trying again.", str(error).removesuffix("."))
        await trio.sleep(self._wait)
        self._wait = min(2 * self._wait, LONGEST_WAIT_SECONDS)
