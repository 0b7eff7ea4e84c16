"""The Quart application: reads bounded bodies, and passes each request to the API or the pages."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, cast

import trio
from quart import Response
from quart import request as current
from quart_trio import QuartTrio

from realtime.runtime.context import Runtime
from realtime.runtime.pool import Pool
from realtime.runtime.refusal import Refusal, body_too_large
from realtime.runtime.wire import Reply, Request
from realtime.transport.gateway import Endpoint
from realtime.transport.pages import Pages

BODY_SECONDS = 10
# The keys under which the listener leaves the parsed head and its endpoint in the ASGI scope.
REQUEST_KEY = "tableside.request"
ENDPOINT_KEY = "tableside.endpoint"

# No credential is a cookie, so any origin may call.
COMMON_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Retry-After",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_PREFLIGHT = Reply(
    204,
    headers={
        "Access-Control-Allow-Methods": "GET, POST, DELETE, OPTIONS",
        "Access-Control-Allow-Headers": (
            "Content-Type, Authorization, Idempotency-Key, x-session-id, x-player-id, x-table-id, "
            "x-invitation, traceparent, tracestate"
        ),
        "Access-Control-Max-Age": "86400",
    },
)


@asynccontextmanager
async def holding_body(
    request: Request, receive: Callable[[], Awaitable[Any]], limit: int, buffers: Pool
) -> AsyncIterator[None]:
    """Fill in the request's body, and count it in `buffers` for the length of the block.

    Quart 0.23 takes a chunked body whole before it looks at the size, so we read it first.
    """
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > limit:
        raise body_too_large(limit)
    body, held, more = bytearray(), 0, True
    try:
        with trio.move_on_after(BODY_SECONDS):
            while more and (message := await receive())["type"] == "http.request":
                piece, more = message["body"], message["more_body"]
                if held + len(piece) > limit:
                    raise body_too_large(limit)
                if piece:
                    buffers.check(request.address, len(piece))
                    buffers.add(request.address, len(piece))
                    held += len(piece)
                    body += piece
        if more:
            raise Refusal(408, "TIMEOUT", f"The body did not arrive within {BODY_SECONDS} s.")
        request.body = bytes(body)
        del body
        yield
    finally:
        buffers.remove(request.address, held)


def build_http_app(runtime: Runtime) -> QuartTrio:
    app = QuartTrio(__name__, static_folder=None)
    pages = Pages(runtime.config)

    # A hook, not a view: the API does its own routing, so that the simulator can use it too.
    @app.before_request
    async def answer() -> Response:
        # Quart found no route, and its exception's traceback would hold the request in a cycle.
        current.routing_exception = None
        scope = cast("dict[str, Any]", current.scope)
        request: Request = scope[REQUEST_KEY]
        endpoint: Endpoint = scope[ENDPOINT_KEY]
        await runtime.time.turn(request.address)
        if request.method == "OPTIONS":
            return _response(_PREFLIGHT)
        if request.method in ("GET", "HEAD") and not endpoint.exists:
            page = await pages.find(request)
            if page is not None:
                return page
        return _response(await endpoint.handle(request))

    return app


def _response(reply: Reply) -> Response:
    headers = {**COMMON_HEADERS, **reply.headers}
    body = reply.chunks or reply.body
    response = Response(body, reply.status, headers, content_type=reply.content_type)
    if reply.chunks:
        # Quart would cut a long download short. Each send has a deadline of its own.
        response.timeout = None
    return response
