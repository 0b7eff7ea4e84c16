"""What the bots need of a network. `replay` has one in memory; the other modes use TCP."""

from collections.abc import Mapping
from typing import NoReturn, Protocol

from realtime.client.transport import Transport


class Link(Protocol):
    """An open socket."""

    def send(self, text: bytes) -> None:
        """Never waits and never raises."""

    def stall(self, seconds: float) -> None:
        """Read nothing for a while."""


class Listener(Protocol):
    def opened(self, link: Link) -> None: ...

    def received(self, text: bytes) -> None: ...


class Network(Transport, Protocol):
    async def talk(self, path: str, headers: Mapping[str, str], listener: Listener) -> NoReturn:
        """Hold a socket open until cancelled. Raises `Refused`, or `Unreachable` if it is lost."""
