"""How often a caller may do what is limited for another reason than its cost."""

import math
from collections import deque

import trio

from realtime.runtime.refusal import Refusal


class RateLimit:
    """Allows each key `count` uses at once, and wins them back evenly over `seconds`."""

    def __init__(self, count: int, seconds: float, what: str, *, enabled: bool = True) -> None:
        self._cost = seconds / count
        self._seconds = seconds
        self._what = what
        self._enabled = enabled
        self._clear_at: dict[str, float] = {}
        self._prune_above = 1024

    def check(self, key: str) -> None:
        """Refuse with 429 if `key` has no use left, and spend nothing."""
        now = trio.current_time()
        wait = self._clear_at.get(key, now) + self._cost - self._seconds - now
        if wait > 1e-6:
            raise _too_many(self._what, wait)

    def spend(self, key: str) -> None:
        """Take one use, or refuse with 429."""
        if not self._enabled:
            return
        self.check(key)
        now = trio.current_time()
        self._clear_at[key] = max(self._clear_at.get(key, now), now) + self._cost
        if len(self._clear_at) > self._prune_above:
            self._clear_at = {key: at for key, at in self._clear_at.items() if at > now}
            self._prune_above = 2 * len(self._clear_at) + 1024


class Quota:
    """Allows each key `count` uses in any `seconds`. For rare things: it looks at every use."""

    def __init__(self, count: int, seconds: float, what: str, *, enabled: bool = True) -> None:
        self._count = count if enabled else math.inf
        self._seconds = seconds
        self._what = what
        self._uses: deque[tuple[float, str]] = deque()

    def check(self, key: str) -> None:
        now = trio.current_time()
        while self._uses and self._uses[0][0] <= now:
            self._uses.popleft()
        forgotten_at = [at for at, user in self._uses if user == key]
        if len(forgotten_at) >= self._count:
            raise _too_many(self._what, forgotten_at[0] - now)

    def note(self, key: str) -> None:
        if self._count < math.inf:
            self._uses.append((trio.current_time() + self._seconds, key))


def _too_many(what: str, wait: float) -> Refusal:
    seconds = math.ceil(wait)
    message = f"Too many {what}. Try again in {seconds} s."
    return Refusal(429, "RATE_LIMITED", message, headers={"Retry-After": str(seconds)})
