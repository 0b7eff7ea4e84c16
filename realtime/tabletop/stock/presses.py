"""Reading a counter's new value as a press.

The stock client sends the value that it now shows, one more or less than the one before. Which
one that was depends on how much it had heard, so each value that it may have held is tried.
"""

from collections import deque
from itertools import pairwise

# A value is taken to be on screen, and pressed on, so long after it was sent.
ROUND_TRIP_MS = 300
# No link that stays open is stalled for longer.
STALL_MS = 60_000
REMEMBERED = 32


class Presses:
    def __init__(self) -> None:
        self._held: deque[tuple[int, float]] = deque(maxlen=REMEMBERED)

    def sent(self, value: float, now: int) -> None:
        self._held.append((now + ROUND_TRIP_MS, value))

    def step(self, value: float, now: int) -> int | None:
        """1 or -1, or None if the value was set outright."""
        held = sorted(self._held, key=lambda one: one[0])
        self._held.append((now, value))
        past = [one for one in reversed(held) if one[0] <= now]
        on_the_way = [one for one in held if one[0] > now]
        replaced = [old for new, old in pairwise(past) if new[0] > now - STALL_MS]
        for _, before in (*past[:1], *on_the_way, *replaced):
            if abs(value - before) == 1:
                return round(value - before)
        return None
