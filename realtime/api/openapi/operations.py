"""One route, as an OpenAPI operation."""

import inspect
import re
from collections.abc import Iterator
from http import HTTPStatus
from types import UnionType
from typing import Any, get_args, get_type_hints

import msgspec

from realtime.api.dispatch import Api, Provider
from realtime.api.native.tables import chips
from realtime.api.openapi.schemas import Schema, Schemas, inline
from realtime.api.openapi.security import requirements
from realtime.api.openapi.views import TableView
from realtime.api.routing import Route
from realtime.games.game import View
from realtime.runtime.wire import Reply

_PATH_NAME = re.compile(r"<(\w+)>")
# A bad Host, a slow or large body, a rate, a fault of ours, a restart.
_FROM_ANY_ROUTE = (400, 408, 413, 429, 500, 503)
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
_LANDING_PAGE = {
    "description": "The page that a client gets if it follows the redirect.",
    "content": {"text/html": {}},
}
_OWN_HEADERS: dict[Any, tuple[str, ...]] = {chips.deposit: ("Idempotency-Key",)}


def openapi_path(route: Route) -> str:
    return _PATH_NAME.sub(lambda found: f"{{{_camel(found[1])}}}", route.path)


def describe_operation(api: Api, route: Route, schemas: Schemas) -> dict[str, Any]:
    inputs = list(_inputs(api, route.handler))
    named = dict(inputs)
    security = requirements(route, [kind for _, kind in inputs])
    summary, _, more = (inspect.getdoc(route.handler) or "").partition("\n\n")
    query = inline(named["query"]) if "query" in named else {}
    path_names = _PATH_NAME.findall(route.path)
    refusals = {*_FROM_ANY_ROUTE, *route.refusals}
    if security and all(security):
        refusals.add(401)
    if path_names:
        refusals.add(404)
    operation = {
        "operationId": _camel(route.handler.__name__),
        "tags": [route.group.title],
        "summary": summary,
        "description": "\n\n".join(filter(None, [more, query.get("description")])),
        "parameters": [
            *(_text_parameter(_camel(name), "path") for name in path_names),
            *_query_parameters(query),
            *(_text_parameter(name, "header") for name in _OWN_HEADERS.get(route.handler, ())),
        ],
        "requestBody": _body(route.takes or named.get("body"), schemas),
        "responses": _successes(route, schemas) | _refusals(route, sorted(refusals), schemas),
    }
    return {key: value for key, value in operation.items() if value} | {"security": security}


def _inputs(api: Api, function: Provider) -> Iterator[tuple[str, Any]]:
    for name, kind in api.parameters[function].items():
        yield name, kind
        if kind in api.providers:
            yield from _inputs(api, api.providers[kind])


def _text_parameter(name: str, where: str) -> dict[str, Any]:
    return {"name": name, "in": where, "required": where == "path", "schema": {"type": "string"}}


def _query_parameters(query: Schema) -> Iterator[dict[str, Any]]:
    for name, schema in query.get("properties", {}).items():
        # A query cannot say null: it leaves the parameter out.
        if schema.get("default", "") is None:
            schema = next(option for option in schema["anyOf"] if option != {"type": "null"})
        yield {"name": name, "in": "query", "required": name in query["required"], "schema": schema}


def _body(kind: Any, schemas: Schemas) -> dict[str, Any] | None:
    if kind is None:
        return None
    # An empty body counts as `{}`.
    required = any(field.required for field in msgspec.structs.fields(kind))
    return {"required": required, "content": _content(kind, schemas)}


def _successes(route: Route, schemas: Schemas) -> dict[str, Any]:
    gives = route.gives or get_type_hints(route.handler)["return"]
    # By identity, since a view is equal to any other dict[str, Any].
    if route.handler.__annotations__["return"] is View:
        gives = TableView
    by_status = gives if isinstance(gives, dict) else {route.status: gives}
    responses = {str(code): _response(code, kind, schemas) for code, kind in by_status.items()}
    return responses | {"200": _LANDING_PAGE} if "302" in responses else responses


def _refusals(route: Route, statuses: list[int], schemas: Schemas) -> dict[str, Any]:
    kind = get_type_hints(route.group.errors)["return"]
    responses = {str(status): _response(status, kind, schemas) for status in statuses}
    responses["429"]["headers"] = _RETRY_AFTER
    return responses


def _response(status: int, kind: Any, schemas: Schemas) -> dict[str, Any]:
    return {"description": HTTPStatus(status).phrase, "content": _content(kind, schemas)}


def _content(kind: Any, schemas: Schemas) -> dict[str, Any]:
    """`str` stands for plain text, alone or as one side of a union."""
    if kind is Reply:
        return {"*/*": {}}
    return {
        "text/plain" if option is str else "application/json": {"schema": schemas.of(option)}
        for option in (get_args(kind) if isinstance(kind, UnionType) else (kind,))
    }


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)
