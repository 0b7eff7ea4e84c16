"""Finding a request's handler, calling it, and holding its answer until the commit."""

import inspect
import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any, get_type_hints

from werkzeug.exceptions import MethodNotAllowed, NotFound
from werkzeug.routing import Map, Rule

from realtime.api.decoding import decode_body, decode_query
from realtime.api.errors import ErrorStyle, coded
from realtime.api.routing import MAX_BODY_BYTES, SOCKET, Route, Routes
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
        stray_errors: ErrorStyle,
    ) -> None:
        """`stray_errors` is the shape for a path that has no route and is not under /api."""
        self._stray_errors = stray_errors
        self._runtime = runtime
        self.routes = [route for group in groups for route in group.routes]
        self.providers = providers
        self._services = {type(service): service for service in (self, runtime, *services)}
        functions = [*providers.values(), *(route.handler for route in self.routes)]
        self.parameters = {function: _parameters(function) for function in functions}
        rules = [Rule(route.path, methods=[route.method], endpoint=route) for route in self.routes]
        self._paths = Map(rules, merge_slashes=False, strict_slashes=False).bind("")

    def knows(self, method: str, path: str) -> bool:
        return self._route(method, path) is not None

    def body_limit(self, method: str, path: str) -> int:
        route = self._route(method, path)
        return route.group.max_body if route else MAX_BODY_BYTES

    async def handle(self, request: Request) -> Reply:
        """Build the answer first, and return it once all that it shows is durable."""
        try:
            with in_callers_trace(request.headers):
                route, result = await self._run(request.method, request)
            reply = result if isinstance(result, Reply) else Reply.json(result, route.status)
        except Exception as error:
            reply = self.refuse(request.method, request.path, error)
        await self._runtime.journal.committed()
        return reply

    async def connect(self, request: Request) -> SocketHandler | Reply:
        """Accept or refuse a socket. Call the handler's `opened` before the next checkpoint."""
        try:
            handler: SocketHandler = (await self._run(SOCKET, request))[1]
        except Exception as error:
            reply = self.refuse(SOCKET, request.path, error)
            await self._runtime.journal.committed()
            return reply
        return handler

    def refuse(self, method: str, path: str, error: Exception) -> Reply:
        """Put an error in the shape that its route uses."""
        route = self._route(method, path)
        if isinstance(error, OperatorError):
            log.error("%s", error)
            error = Refusal(503, "UNAVAILABLE", "The server needs its operator. Its log says why.")
        elif isinstance(error, Busy):
            message = "The server is too busy for that. Try again in a moment."
            error = Refusal(503, "SERVER_FULL", message, headers={"Retry-After": "5"})
        elif not isinstance(error, Refusal):
            # The route's pattern, since a path may hold a token.
            log.error("%s %s failed", method, route.path if route else "?", exc_info=error)
            error = Refusal(500, "INTERNAL_ERROR", "The server failed. Its log says why.")
        unrouted = coded if path.startswith("/api/") else self._stray_errors
        style = route.group.errors if route else unrouted
        return Reply.json(style(error), error.status, error.headers)

    def _route(self, method: str, path: str) -> Route | None:
        try:
            return self._match(method, path)[0]
        except Refusal:
            return None

    def _match(self, method: str, path: str) -> tuple[Route, Mapping[str, str]]:
        try:
            return self._paths.match(path, method)
        except MethodNotAllowed as error:
            allowed = ", ".join(sorted(set(error.valid_methods or ()) - {SOCKET}))
            if allowed and method != SOCKET:
                message = f"This path takes {allowed}."
                raise Refusal(
                    405, "METHOD_NOT_ALLOWED", message, headers={"Allow": allowed}
                ) from None
        except NotFound:
            pass
        raise Refusal(404, "NOT_FOUND", "There is nothing at this path.")

    async def _run(self, method: str, request: Request) -> tuple[Route, Any]:
        if self._runtime.stopping:
            raise Refusal(503, "STOPPING", "The server is restarting. Try again in a moment.")
        route, path_values = self._match(method, request.path)
        if len(request.body) > route.group.max_body:
            raise body_too_large(route.group.max_body)
        made: dict[Any, Any] = {Request: request}
        return route, await self._call(route.handler, request, path_values, made)

    async def _call(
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
            elif name == "body":
                arguments.append(decode_body(request.body, kind))
            elif name == "query":
                arguments.append(decode_query(request.query, kind))
            elif kind in self._services:
                arguments.append(self._services[kind])
            else:
                if kind not in made:
                    made[kind] = await self._call(self.providers[kind], request, path_values, made)
                arguments.append(made[kind])
        result = function(*arguments)
        return await result if inspect.iscoroutine(result) else result


def _parameters(function: Provider) -> dict[str, Any]:
    hints = get_type_hints(function, include_extras=True)
    return {name: hints[name] for name in inspect.signature(function).parameters}
