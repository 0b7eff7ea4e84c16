"""Fair shares of space: whatever callers can fill has a total, and a share for one address."""

import math

from realtime.runtime.refusal import Refusal

KIB = 1024
MIB = 1024 * KIB


class Pool:
    """Counts what each holder has now. `what` names the unit, as in "tables".

    `add` never refuses, so that what has been stored always loads. Ask first, where you can.
    """

    def __init__(self, what: str, *, share: float, total: float = math.inf) -> None:
        self._what = what
        self.share = share
        self.total = total
        self.used = 0
        self._held: dict[str, int] = {}

    def __len__(self) -> int:
        """The number of holders."""
        return len(self._held)

    def held(self, holder: str) -> int:
        return self._held.get(holder, 0)

    def largest_holder(self) -> str:
        return max(self._held, key=self.held)

    def has_room(self, holder: str, amount: int = 1) -> bool:
        return self.held(holder) + amount <= self.share and self.used + amount <= self.total

    def check(self, holder: str, amount: int = 1) -> None:
        """Refuse with 429 past the holder's share, and with 503 past the total."""
        if self.held(holder) + amount > self.share:
            message = f"The limit for one caller is {self.share:,} {self._what}."
            raise Refusal(429, "LIMIT_REACHED", message)
        if self.used + amount > self.total:
            message = f"The server has its limit of {self.total:,} {self._what}. Try again later."
            raise Refusal(503, "SERVER_FULL", message)

    def add(self, holder: str, amount: int = 1) -> None:
        self.used += amount
        if held := self.held(holder) + amount:
            self._held[holder] = held
        else:
            self._held.pop(holder, None)

    def remove(self, holder: str, amount: int = 1) -> None:
        self.add(holder, -amount)
