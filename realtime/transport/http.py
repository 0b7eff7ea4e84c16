"""The Quart application: reads bounded bodies, and passes each request to the API or the pages."""

from typing import Any, cast

from quart import Response
from quart import request as current
from quart_trio import QuartTrio
from quart_trio.wrappers import TrioRequest
from werkzeug.exceptions import RequestEntityTooLarge, RequestTimeout

from realtime.config import Config
from realtime.runtime.refusal import Refusal, body_too_large
from realtime.runtime.wire import Reply, Request
from realtime.transport.gateway import Gateway
from realtime.transport.pages import Pages

BODY_SECONDS = 10
# The key under which the listener leaves the parsed head in the ASGI scope.
REQUEST_KEY = "tableside.request"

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
            "Content-Type, Authorization, Idempotency-Key, x-session-id, x-player-id, x-table-id"
        ),
        "Access-Control-Max-Age": "86400",
    },
)


def build_http_app(gateway: Gateway, config: Config) -> QuartTrio:
    class BoundedRequest(TrioRequest):
        def __init__(self, method: str, scheme: str, path: str, *args: Any, **options: Any):
            options["max_content_length"] = gateway.body_limit(method, path)
            super().__init__(method, scheme, path, *args, **options)

    app = QuartTrio(__name__, static_folder=None)
    app.request_class = BoundedRequest
    app.config["BODY_TIMEOUT"] = BODY_SECONDS
    pages = Pages(config)

    # A hook, not a view: the API does its own routing, so that the simulator can use it too.
    @app.before_request
    async def answer() -> Response:
        # Quart found no route, and its exception's traceback would hold the request in a cycle.
        current.routing_exception = None
        request: Request = cast("dict[str, Any]", current.scope)[REQUEST_KEY]
        if request.method == "OPTIONS":
            return _response(_PREFLIGHT)
        if request.method in ("GET", "HEAD") and not gateway.knows(request.method, request.path):
            page = await pages.find(request)
            if page is not None:
                return page
        try:
            request.body = await current.get_data(cache=False, as_text=False, parse_form_data=False)
        except RequestEntityTooLarge:
            refusal = body_too_large(gateway.body_limit(request.method, request.path))
        except RequestTimeout:
            refusal = Refusal(408, "TIMEOUT", f"The body took over {BODY_SECONDS} s to arrive.")
        else:
            return _response(await gateway.handle(request))
        response = _response(gateway.refuse(request.method, request.path, refusal))
        # The rest of the body is unread, so the connection cannot carry another request.
        response.headers["Connection"] = "close"
        return response

    return app


def _response(reply: Reply) -> Response:
    headers = {**COMMON_HEADERS, **reply.headers}
    return Response(reply.body, reply.status, headers, content_type=reply.content_type)
