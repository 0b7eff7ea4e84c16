"""How a caller looks from behind the proxies, for `tableside doctor`. Nothing is kept."""

from dataclasses import dataclass, field

from websockets.frames import CloseCode

from realtime.api.routing import Routes, Shape
from realtime.runtime.context import Runtime
from realtime.runtime.journal import Journal
from realtime.runtime.wire import Connection, Request, encode_json

PATH = "/api/connection"

routes = Routes("Server")


class Caller(Shape):
    # As the limits count it.
    address: str
    # The start of X-Forwarded-For, believed or not. The rest would show the proxies' addresses.
    first_forwarded: str
    links_start_with: str


@routes.get(PATH, documented=False)
def describe(request: Request) -> Caller:
    first = request.headers.get("x-forwarded-for", "").partition(",")[0].strip()
    return Caller(request.address, first, request.base_url)


@dataclass
class _Probe:
    """Sends the `Caller`, and closes in good order when it hears anything."""

    journal: Journal
    caller: Caller
    message_bytes: int = 64
    _connection: Connection | None = field(default=None, init=False)

    def opened(self, connection: Connection) -> None:
        self._connection = connection
        self.journal.send([connection], encode_json(self.caller))

    def received(self, message: bytes) -> None:
        if self._connection is not None:
            self.journal.close(self._connection, CloseCode.NORMAL_CLOSURE, "heard")
            self._connection = None

    def closed(self) -> None:
        self._connection = None


@routes.socket(PATH)
def probe(request: Request, runtime: Runtime) -> _Probe:
    return _Probe(runtime.journal, describe(request))
