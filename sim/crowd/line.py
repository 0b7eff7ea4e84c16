"""A client's socket, opened again whenever it is lost."""

import math
from collections.abc import Mapping

import msgspec
import trio

from realtime.client.errors import ClientError
from realtime.client.retrying import Backoff
from sim.crowd.stage import Stage
from sim.network import Link

_encode = msgspec.json.Encoder().encode


class Line:
    """A subclass says what to do on each opening and with each message."""

    def __init__(self, stage: Stage, path: str, headers: Mapping[str, str]) -> None:
        self._stage = stage
        self._path = path
        self._headers = headers
        self._link: Link | None = None
        self._backoff = Backoff(stage.patience)
        self._connection = trio.CancelScope()
        self._back_at = 0.0
        self._clear_from = math.inf
        self._closed = False
        # Set once it has heard how things stand, or never will.
        self.ready = trio.Event()

    def dialling(self) -> None:
        """Called before each attempt, and so before anything that the server does for it."""

    def lost(self) -> None:
        """Called when an open socket has closed."""

    def greet(self) -> None:
        raise NotImplementedError

    def received(self, text: bytes) -> None:
        raise NotImplementedError

    async def run(self) -> None:
        while not self._closed:
            with trio.CancelScope() as self._connection:
                await trio.sleep_until(self._back_at)
                self.dialling()
                try:
                    await self._stage.network.talk(self._path, self._headers, self)
                except ClientError as error:
                    self._lose_link()
                    await self._backoff.wait_or_raise(error)
                finally:
                    self._lose_link()

    def opened(self, link: Link) -> None:
        self._link = link
        self._clear_from = trio.current_time()
        self._stage.sockets += 1
        self._backoff.reset()
        self.greet()

    def send(self, message: object) -> None:
        if self._link is not None:
            self._link.send(_encode(message))

    def stall(self, seconds: float) -> None:
        if self._link is not None:
            self._link.stall(seconds)
            self._clear_from = trio.current_time() + seconds

    def is_clear_since(self, moment: float) -> bool:
        """Whether the socket has been open, and read, all the time."""
        return self._clear_from <= moment

    def condition(self) -> str:
        now = trio.current_time()
        if self._closed:
            return "closed"
        if self._link is not None:
            return "open" if self.is_clear_since(now) else "not reading"
        return f"away for {self._back_at - now:.0f} s more" if self._back_at > now else "dialling"

    def hang_up(self, seconds: float) -> None:
        """Drop the socket, and come back later."""
        if self._link is not None:
            self.stay_away(seconds)

    def stay_away(self, seconds: float) -> None:
        """Have no socket for that long, whether or not one is open now."""
        self._back_at = max(self._back_at, trio.current_time() + seconds)
        self._backoff.reset()
        self._connection.cancel()

    def close(self) -> None:
        self._closed = True
        self._connection.cancel()
        self.ready.set()

    def _lose_link(self) -> None:
        if self._link is not None:
            self._link = None
            self._stage.sockets -= 1
            self.lost()
