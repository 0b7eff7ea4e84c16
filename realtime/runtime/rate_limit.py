"""How often, and how many at once."""

import math
from collections import Counter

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
            seconds = math.ceil(wait)
            raise Refusal(
                429,
                "RATE_LIMITED",
                f"Too many {self._what}. Try again in {seconds} s.",
                headers={"Retry-After": str(seconds)},
            )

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


class Tally:
    """Counts what each key holds now, and refuses past `limit`."""

    def __init__(self, limit: int, what: str, *, enabled: bool = True) -> None:
        self._limit = limit if enabled else math.inf
        self._what = what
        self._held: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._held)

    def check(self, key: str) -> None:
        if self._held[key] >= self._limit:
            raise Refusal(429, "LIMIT_REACHED", f"The limit is {self._limit} {self._what}.")

    def add(self, key: str) -> None:
        self._held[key] += 1

    def remove(self, key: str) -> None:
        self._held[key] -= 1
        if not self._held[key]:
            del self._held[key]
