"""Hypercorn serves a connection until it asks to upgrade; then the socket loop takes it over.

Only this module and `http1` use Hypercorn's private names.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

import h11
import trio
from hypercorn.config import Config as HypercornConfig
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.utils import wrap_app
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHandshake
from websockets.http11 import Request as UpgradeRequest
from websockets.server import ServerProtocol

from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Reply, Request
from realtime.transport.gateway import Gateway
from realtime.transport.http import (
    COMMON_HEADERS,
    ENDPOINT_KEY,
    REQUEST_KEY,
    build_http_app,
    holding_body,
)
from realtime.transport.http1 import Http1Server
from realtime.transport.http_stream import KEEP_ALIVE_SECONDS, LINGER_SECONDS, HttpStream
from realtime.transport.requests import request_from, upgrade_scope
from realtime.transport.socket_loop import SocketLoop

log = logging.getLogger(__name__)

MAX_HEAD_BYTES = 16 * 1024
# After a restart everybody comes back at once. Only this many get in at one turn of the loop.
ARRIVALS_PER_TURN = 32

_HANDSHAKE = frozenset({"connection", "upgrade", "sec-websocket-key", "sec-websocket-version"})
_SWITCHING = (
    b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Accept: %b\r\n\r\n"
)
_current_stream: ContextVar[HttpStream] = ContextVar("current_stream")

Channel = Callable[..., Any]


class Handover:
    def __init__(self, gateway: Gateway, runtime: Runtime) -> None:
        self._gateway = gateway
        self._config = runtime.config
        self._time = runtime.time
        self._buffers = runtime.buffers
        self.sockets = SocketLoop(runtime)
        self._http = build_http_app(runtime)
        self._handshakes = ServerProtocol()
        self._arrivals = trio.Semaphore(ARRIVALS_PER_TURN)
        self._hypercorn = HypercornConfig()
        self._hypercorn.keep_alive_timeout = KEEP_ALIVE_SECONDS
        self._hypercorn.h11_max_incomplete_size = MAX_HEAD_BYTES
        self._hypercorn.include_server_header = False
        self._hypercorn.errorlog = log
        self._context = WorkerContext(None)
        self._app = wrap_app(self._asgi, 0, "asgi")

    async def serve(self, stream: HttpStream) -> None:
        _current_stream.set(stream)
        self._time.payer.set(stream)
        try:
            with stream.scope:
                if not await self._upgrade_at_once(stream):
                    await self._speak_http(stream)
        except Exception as error:
            # Some malformed heads make Hypercorn raise. Its message may quote a credential.
            log.debug("A connection ended with %s", type(error).__name__)

    async def close_idle_connections(self) -> None:
        await self._context.terminated.set()

    async def _speak_http(self, stream: HttpStream) -> None:
        server = Http1Server(self._app, self._hypercorn, self._context, {}, stream)  # type: ignore[arg-type]
        try:
            await server
        finally:
            # It and its protocol refer to each other, which would last until a full collection.
            vars(server).clear()

    async def _upgrade_at_once(self, stream: HttpStream) -> bool:
        """Most sockets open with their connection's first read, and can skip Hypercorn.

        That is what lets thousands come back quickly after a restart. Any other request, and any
        refusal, goes the long way.
        """
        head = await stream.read_ahead()
        async with self._arrivals:
            scope = upgrade_scope(head)
        if scope is None:
            return False
        scope["client"] = stream.socket.getpeername()
        with stream.serving(), suppress(Refusal):
            return await self._upgrade(scope, request_from(scope, self._config), stream) is None
        return False

    async def _asgi(self, scope: Any, receive: Channel, send: Channel) -> None:
        stream = _current_stream.get()
        endpoint = None
        with stream.serving():
            try:
                request = scope[REQUEST_KEY] = request_from(scope, self._config)
                stream.address = request.address
                if scope["type"] == "http":
                    endpoint = self._gateway.find(request.method, request.path)
                    scope[ENDPOINT_KEY] = endpoint
                    async with holding_body(request, receive, endpoint.max_body, self._buffers):
                        await self._serve_http(scope, stream, receive, send)
                    return
                reply = await self._upgrade(scope, request, stream)
            except Refusal as refusal:
                endpoint = endpoint or self._gateway.find(scope.get("method", "GET"), scope["path"])
                reply = endpoint.refuse(refusal)
            if reply is not None:
                async with trio.open_nursery() as nursery:
                    # Hypercorn blocks if what it has received is not taken.
                    nursery.start_soon(_discard_input, receive)
                    # It may be answering already, if the client sent more after its head.
                    with suppress(h11.LocalProtocolError):
                        await _answer(scope, send, reply)
                    nursery.cancel_scope.cancel()
                await stream.aclose()
                return
            # Returning before Hypercorn has seen the socket go would make it answer 500. It never
            # says so if the client sent more after its head.
            with trio.move_on_after(LINGER_SECONDS):
                await _discard_input(receive)

    async def _serve_http(
        self, scope: Any, stream: HttpStream, receive: Channel, send: Channel
    ) -> None:
        try:
            await self._http(scope, receive, send)
        except Exception:
            # Quart 0.23 raises when a client leaves before its answer, which is no fault.
            if not stream.ended:
                raise

    async def _upgrade(self, scope: Any, request: Request, stream: HttpStream) -> Reply | None:
        if scope["http_version"] != "1.1":
            raise Refusal(400, "BAD_HANDSHAKE", "A WebSocket needs HTTP/1.1.")
        try:
            headers = Headers(
                (name, value) for name, value in request.headers.items() if name in _HANDSHAKE
            )
            accept_key, _, _ = self._handshakes.process_request(UpgradeRequest("/", headers))
        except (InvalidHandshake, ValueError) as error:
            raise Refusal(400, "BAD_HANDSHAKE", f"The handshake is not valid: {error}.") from None
        await self._time.turn(request.address)
        handler = await self._gateway.connect(request)
        if isinstance(handler, Reply):
            return handler
        self.sockets.per_address.check(request.address)
        if stream.socket.fileno() != -1:
            handshake = _SWITCHING % accept_key.encode()
            self.sockets.adopt(stream.take_over(), request.address, handshake, handler)
        return None


async def _discard_input(receive: Channel) -> None:
    while not (await receive())["type"].endswith(".disconnect"):
        pass


async def _answer(scope: Any, send: Channel, reply: Reply) -> None:
    kind = "http.response" if scope["type"] == "http" else "websocket.http.response"
    headers = {
        **COMMON_HEADERS,
        **reply.headers,
        "Content-Type": reply.content_type,
        "Content-Length": str(len(reply.body)),
        # The request is not fully read, so its connection cannot carry another.
        "Connection": "close",
    }
    raw = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": f"{kind}.start", "status": reply.status, "headers": raw})
    await send({"type": f"{kind}.body", "body": reply.body})
