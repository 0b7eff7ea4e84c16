"""A budget of bytes that refills with time."""

import math

import trio


class Allowance:
    """Spend first and wait afterwards, so that no message is too large to pass."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second = per_second
        self._burst_seconds = burst / per_second
        self._clear_at = -math.inf

    def wait(self) -> float:
        """Seconds until more may be spent."""
        wait = self._clear_at - self._burst_seconds - trio.current_time()
        return wait if wait > 1e-6 else 0

    def spend(self, size: int) -> None:
        self._clear_at = max(self._clear_at, trio.current_time()) + size / self._per_second
