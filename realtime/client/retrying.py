"""Trying again while a server restarts."""

import trio

from realtime.client.errors import ClientError, Refused, Unreachable

FIRST_WAIT_SECONDS = 0.1
# Short, since it adds to what players wait when a standby takes over.
LONGEST_WAIT_SECONDS = 1.0
# What a server that is stopping, or a proxy in front of one, answers.
_TEMPORARY_STATUSES = (502, 503, 504)


class Backoff:
    """Waits longer after each failure in a row, and gives up after `patience` seconds of them."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self.reset()

    def reset(self) -> None:
        self._wait = FIRST_WAIT_SECONDS
        self._give_up_at: float | None = None

    @property
    def is_fresh(self) -> bool:
        return self._give_up_at is None

    async def wait_or_raise(self, error: ClientError) -> None:
        is_temporary = isinstance(error, Unreachable) or (
            isinstance(error, Refused) and error.status in _TEMPORARY_STATUSES
        )
        if self._give_up_at is None:
            self._give_up_at = trio.current_time() + self._patience
        if not is_temporary or trio.current_time() >= self._give_up_at:
            raise error
        await trio.sleep(self._wait)
        self._wait = min(2 * self._wait, LONGEST_WAIT_SECONDS)
