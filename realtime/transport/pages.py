"""The browser client's files."""

from quart import Response

from realtime.config import Config
from realtime.runtime.wire import Request


class Pages:
    def __init__(self, config: Config) -> None:
        self._config = config

    async def find(self, request: Request) -> Response | None:
        """The page or file at a path that the API does not know, if there is one."""
        return None
