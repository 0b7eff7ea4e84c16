"""Hashing passwords with Argon2id, off the event loop and a few at a time."""

import unicodedata
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from realtime.runtime.context import Runtime
from realtime.runtime.fair_queue import FairQueue
from realtime.runtime.refusal import Refusal

if TYPE_CHECKING:
    from argon2 import PasswordHasher

Result = TypeVar("Result")

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 1024
# OWASP's minimum for Argon2id. A hash names its own costs, so these can rise later.
MEMORY_KIB = 19 * 1024
PASSES = 2
THREADS = 2
WAITING_PER_ADDRESS = 256


def check_new_password(password: str) -> None:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        message = f"A password has {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters."
        raise Refusal(400, "INVALID_PASSWORD", message)


class Passwords:
    """Anything may change during these calls, so check again after them."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.threads = FairQueue(runtime.time, THREADS)

    async def hash(self, password: str, address: str) -> str:
        salt = self._runtime.rng.randbytes(16)
        return await self._in_turn(address, lambda: _hasher().hash(_normal(password), salt=salt))

    async def matches(self, password_hash: str | None, password: str, address: str) -> bool:
        """Takes as long with no hash, so that its time does not tell who has an account."""
        if password_hash is None:
            await self.hash(password, address)
            return False
        return await self._in_turn(address, lambda: _verify(password_hash, password))

    async def _in_turn(self, address: str, job: Callable[[], Result]) -> Result:
        in_thread = partial(self._runtime.workers.in_thread, job)
        return await self.threads.do(address, in_thread, most_waiting=WAITING_PER_ADDRESS)


def _normal(password: str) -> str:
    # Keyboards differ in how they compose an accented letter.
    return unicodedata.normalize("NFKC", password)


def _hasher() -> "PasswordHasher":
    # Imported late, so that a server of guests never loads it.
    from argon2 import PasswordHasher

    return PasswordHasher(time_cost=PASSES, memory_cost=MEMORY_KIB, parallelism=1)


def _verify(password_hash: str, password: str) -> bool:
    from argon2.exceptions import VerifyMismatchError

    try:
        return _hasher().verify(password_hash, _normal(password))
    except VerifyMismatchError:
        return False
