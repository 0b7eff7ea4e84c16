"""An outside issuer's public keys. Imported only by a server that trusts one."""

import logging
import math
import time
from typing import NoReturn

import httpx
import trio

from realtime.players.claims import bad_token
from realtime.players.jose import ALGORITHMS, Key, KeySet, read_key_set
from realtime.runtime.workers import Workers

log = logging.getLogger(__name__)

REFRESH_SECONDS = 300.0
# Counted from the last attempt, so that made-up key ids cannot hammer an issuer that is down.
COOLDOWN_SECONDS = 30.0
TIMEOUT_SECONDS = 5.0
MAX_DOCUMENT_BYTES = 1024 * 1024


class OutsideKeys:
    """Fetched for the first token, then on a timer. A failed fetch keeps the keys that we have."""

    def __init__(self, url: str, workers: Workers) -> None:
        self._url = url
        self._workers = workers
        self._keys: KeySet = {}
        self._reachable = True
        self._next_attempt = -math.inf
        self._wanted = trio.Event()
        self._fetched = trio.Event()

    async def find(self, key_id: str | None) -> Key:
        """A known key never waits. An unknown one may wait for one fetch."""
        if self._known(key_id) is None and trio.current_time() >= self._next_attempt:
            self._wanted.set()
            with trio.move_on_after(TIMEOUT_SECONDS):
                await self._fetched.wait()
        if key := self._known(key_id):
            return key
        if self._reachable:
            raise bad_token(f"its issuer lists no such key for any of {', '.join(ALGORITHMS)}")
        raise bad_token("its issuer's keys could not be fetched")

    async def run(self) -> NoReturn:
        await self._wanted.wait()
        while True:
            try:
                self._keys = await self._workers.in_thread(_fetch, self._url)
                self._reachable = True
            except Exception as error:
                self._reachable = False
                log.warning("Could not fetch the outside issuer's keys: %s", _describe(error))
            self._next_attempt = trio.current_time() + COOLDOWN_SECONDS
            self._fetched.set()
            self._wanted, self._fetched = trio.Event(), trio.Event()
            with trio.move_on_after(REFRESH_SECONDS):
                await self._wanted.wait()

    def _known(self, key_id: str | None) -> Key | None:
        # An issuer with one key need not name it.
        if key_id is None and len(self._keys) == 1:
            return next(iter(self._keys.values()))
        return self._keys.get(key_id)


def _fetch(url: str) -> KeySet:
    give_up = time.monotonic() + TIMEOUT_SECONDS
    document = bytearray()
    with httpx.stream("GET", url, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        for chunk in response.iter_bytes():
            document += chunk
            if len(document) > MAX_DOCUMENT_BYTES or time.monotonic() > give_up:
                raise ValueError(f"over {MAX_DOCUMENT_BYTES} bytes or {TIMEOUT_SECONDS} s")
    return read_key_set(bytes(document))


def _describe(error: Exception) -> str:
    # httpx's own message quotes the URL, which may hold a secret.
    if isinstance(error, httpx.HTTPStatusError):
        return f"HTTP {error.response.status_code}"
    return f"{type(error).__name__}: {error}"
