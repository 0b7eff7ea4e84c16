"""Hypercorn, held to HTTP/1. It has no setting for that, so this overrides private methods."""

import h11
from hypercorn.protocol.h11 import H11Protocol
from hypercorn.trio.tcp_server import TCPServer

WEBSOCKET_VERSION = "13"


class Http1Server(TCPServer):
    async def _read_data(self) -> None:
        self.protocol.protocol.__class__ = _Http1Protocol
        await super()._read_data()


class _Http1Protocol(H11Protocol):
    async def _check_protocol(self, event: h11.Request) -> None:
        """Never switch to HTTP/2: a proxy would not see the headers that come through it."""

    async def _create_stream(self, request: h11.Request) -> None:
        version = dict(request.headers).get(b"sec-websocket-version")
        if version not in (None, WEBSOCKET_VERSION.encode()):
            # Hypercorn would answer with a bare 400. As a plain request, it gets our answer.
            request = h11.Request(
                method=request.method,
                target=request.target,
                headers=[header for header in request.headers if header[0] != b"upgrade"],
                http_version=request.http_version,
            )
        await super()._create_stream(request)
