"""Every step of a run: all of them in a digest, and the last few in full."""

import hashlib
import struct
from collections import Counter, deque
from collections.abc import Callable

KEPT_STEPS = 30
LINE_LENGTH = 200

_pack_time = struct.Struct("d").pack


class Trace:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._hash = hashlib.sha256()
        self._steps: deque[tuple[float, bytes, bytes]] = deque(maxlen=KEPT_STEPS)
        self.faults: Counter[str] = Counter()
        self.frozen = False

    def step(self, who: bytes, what: bytes) -> None:
        if not self.frozen:
            now = self._now()
            self._hash.update(_pack_time(now) + who + what)
            self._steps.append((now, who, what))

    def fault(self, name: str) -> None:
        self.faults[name] += 1
        self.step(b"fault:", name.encode())

    @property
    def digest(self) -> bytes:
        return self._hash.digest()

    def last_steps(self) -> list[str]:
        lines = (f"{at:10.3f}  {who.decode()} {what.decode()}" for at, who, what in self._steps)
        return [line[:LINE_LENGTH] for line in lines]
