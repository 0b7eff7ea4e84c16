"""What the transport needs of the handlers."""

from typing import Protocol

from realtime.runtime.wire import Reply, Request, SocketHandler


class Gateway(Protocol):
    def knows(self, method: str, path: str) -> bool: ...

    def body_limit(self, method: str, path: str) -> int: ...

    async def handle(self, request: Request) -> Reply: ...

    async def connect(self, request: Request) -> SocketHandler | Reply: ...

    def refuse(self, method: str, path: str, error: Exception) -> Reply: ...
