"""Finding a request's handler, calling it, and holding its answer until the commit."""

import inspect
import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, get_origin, get_type_hints

from werkzeug.exceptions import MethodNotAllowed, NotFound
from werkzeug.routing import Map, MapAdapter, Rule

from realtime.api.decoding import decode_body, decode_query
from realtime.api.downloads import paced_chunks
from realtime.api.errors import ErrorShape, native_error
from realtime.api.routing import MAX_BODY_BYTES, SOCKET, Download, Json, RawBody, Route, Routes
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import OperatorError, Refusal, body_too_large
from realtime.runtime.tracing import in_callers_trace
from realtime.runtime.wire import Reply, Request, SocketHandler
from realtime.runtime.workers import Busy

log = logging.getLogger(__name__)

Provider = Callable[..., Any]


class Api:
    """`services` are handed to parameters of their type; `providers` make a value per request."""

    def __init__(
        self,
        runtime: Runtime,
        groups: Iterable[Routes],
        services: Iterable[object],
        providers: Mapping[Any, Provider],
        unrouted_errors: ErrorShape,
    ) -> None:
        """`unrouted_errors` is the shape for a path that has no route and is not under /api."""
        self._unrouted_errors = unrouted_errors
        self.runtime = runtime
        self.routes = [route for group in groups for route in group.routes]
        self.providers = providers
        self._services = {type(service): service for service in (self, runtime, *services)}
        functions = [*providers.values(), *(route.handler for route in self.routes)]
        self.parameters = {function: _parameters(function) for function in functions}
        self._paths = _paths_of(tuple(self.routes))

    def find(self, method: str, path: str) -> "Endpoint":
        """Match a request, once. Whatever then happens to it goes through the result."""
        allowed: set[str] = set()
        try:
            route, path_values = self._paths.match(path, method)
            return Endpoint(self, route, path_values, route.group.errors, route.group.max_body)
        except MethodNotAllowed as error:
            allowed = set() if method == SOCKET else set(error.valid_methods or ()) - {SOCKET}
        except NotFound:
            pass
        errors = native_error if path.startswith("/api/") else self._unrouted_errors
        return Endpoint(self, None, {}, errors, MAX_BODY_BYTES, ", ".join(sorted(allowed)))

    async def handle(self, request: Request) -> Reply:
        return await self.find(request.method, request.path).handle(request)

    async def connect(self, request: Request) -> SocketHandler | Reply:
        """Accept or refuse a socket. Call the handler's `opened` before the next checkpoint."""
        endpoint = self.find(SOCKET, request.path)
        if self.runtime.stopping:
            return endpoint.refuse_while_stopping()
        try:
            handler: SocketHandler = await endpoint.run(request)
        except Exception as error:
            reply = endpoint.refuse(error)
            await self.runtime.journal.committed()
            return reply
        return handler

    async def call(
        self,
        function: Provider,
        request: Request,
        path_values: Mapping[str, str],
        made: dict[Any, Any],
    ) -> Any:
        arguments: list[Any] = []
        for name, kind in self.parameters[function].items():
            if name in path_values:
                arguments.append(path_values[name])
            elif name == "body" and get_origin(kind) is RawBody:
                arguments.append(RawBody(request.body))
            elif name == "body":
                arguments.append(decode_body(request.body, kind))
            elif name == "query":
                arguments.append(decode_query(request.query, kind))
            elif kind in self._services:
                arguments.append(self._services[kind])
            else:
                if kind not in made:
                    made[kind] = await self.call(self.providers[kind], request, path_values, made)
                arguments.append(made[kind])
        result = function(*arguments)
        return await result if inspect.iscoroutine(result) else result


@dataclass(slots=True)
class Endpoint:
    """What a method and a path lead to. With no `route`, that is a 404 or a 405."""

    api: Api
    route: Route | None
    path_values: Mapping[str, str]
    errors: ErrorShape
    max_body: int
    other_methods: str = ""

    @property
    def exists(self) -> bool:
        return self.route is not None

    async def handle(self, request: Request) -> Reply:
        """Build the answer first, and return it once all that it shows is durable."""
        if self.api.runtime.stopping:
            return self.refuse_while_stopping()
        try:
            with in_callers_trace(request.headers):
                result = await self.run(request)
            assert self.route is not None
            reply = result if isinstance(result, Reply) else Json.of(result, self.route.status)
            if isinstance(reply, Download):
                pieces = () if request.method == "HEAD" else reply.pieces
                reply.chunks = paced_chunks(pieces, self.api.runtime, request.address)
        except Exception as error:
            reply = self.refuse(error)
        await self.api.runtime.journal.committed()
        return reply

    async def run(self, request: Request) -> Any:
        if self.other_methods:
            message = f"This path takes {self.other_methods}."
            raise Refusal(405, "METHOD_NOT_ALLOWED", message, headers={"Allow": self.other_methods})
        if self.route is None:
            raise Refusal(404, "NOT_FOUND", "There is nothing at this path.")
        if len(request.body) > self.max_body:
            raise body_too_large(self.max_body)
        made = {Request: request}
        return await self.api.call(self.route.handler, request, self.path_values, made)

    def refuse_while_stopping(self) -> Reply:
        """It shows no data, so it waits for no commit, and a proxy turns to the next server."""
        message = "The server is restarting. Try again in a moment."
        return self.refuse(Refusal(503, "STOPPING", message))

    def refuse(self, error: Exception) -> Reply:
        """Put an error in the shape that the route uses."""
        if isinstance(error, OperatorError):
            log.error("%s", error)
            error = Refusal(503, "UNAVAILABLE", "The server needs its operator. Its log says why.")
        elif isinstance(error, Busy):
            message = "The server is too busy for that. Try again in a moment."
            error = Refusal(503, "SERVER_FULL", message, headers={"Retry-After": "5"})
        elif not isinstance(error, Refusal):
            # The route's pattern, since a path may hold a token.
            where = f"{self.route.method} {self.route.path}" if self.route else "A request"
            log.error("%s failed", where, exc_info=error)
            error = Refusal(500, "INTERNAL_ERROR", "The server failed. Its log says why.")
        return Json.of(self.errors(error), error.status, error.headers)


# Routes never change, and a simulation starts thousands of servers in one process.
@lru_cache(maxsize=1)
def _paths_of(routes: tuple[Route, ...]) -> MapAdapter:
    rules = [Rule(route.path, methods=[route.method], endpoint=route) for route in routes]
    return Map(rules, merge_slashes=False, strict_slashes=False).bind("")


@cache
def _parameters(function: Provider) -> dict[str, Any]:
    hints = get_type_hints(function, include_extras=True)
    return {name: hints[name] for name in inspect.signature(function).parameters}
