"""What the transport needs of the handlers."""

from typing import Protocol

from realtime.runtime.wire import Reply, Request, SocketHandler


class Endpoint(Protocol):
    """What a method and a path lead to."""

    max_body: int

    @property
    def exists(self) -> bool: ...

    async def handle(self, request: Request) -> Reply: ...

    def refuse(self, error: Exception) -> Reply: ...


class Gateway(Protocol):
    def find(self, method: str, path: str) -> Endpoint: ...

    async def connect(self, request: Request) -> SocketHandler | Reply: ...
