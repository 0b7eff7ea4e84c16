"""One route, as an OpenAPI operation."""

import inspect
import re
from collections.abc import Iterator
from http import HTTPStatus
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import msgspec

from realtime.api.dispatch import Api, Provider
from realtime.api.json_file import JsonFile
from realtime.api.openapi.schemas import Schema, Schemas, inline
from realtime.api.openapi.security import requirements
from realtime.api.receipts import Receipts
from realtime.api.routing import Download, Json, RawBody, Route, Text

_PATH_NAME = re.compile(r"<(\w+)>")
# A bad Host, a slow or large body, a rate, a fault of ours, a restart.
_FROM_ANY_ROUTE = (400, 408, 413, 429, 500, 503)
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
_LANDING_PAGE = {
    "description": "The page that a client gets if it follows the redirect.",
    "content": {"text/html": {}},
}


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
        refusals |= {401, 403}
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
            *(
                _text_parameter("Idempotency-Key", "header")
                for _, kind in inputs
                if kind is Receipts
            ),
        ],
        "requestBody": _body(named.get("body"), schemas),
        "responses": _responses(route, refusals, schemas),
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
    if get_origin(kind) is RawBody:
        [kind] = get_args(kind)
    # An empty body counts as `{}`.
    required = get_origin(kind) is dict or any(
        field.required for field in msgspec.structs.fields(kind)
    )
    return {"required": required, "content": _content([kind], schemas)}


def _responses(route: Route, refusals: set[int], schemas: Schemas) -> dict[str, Any]:
    by_status = {status: [get_type_hints(route.group.errors)["return"]] for status in refusals}
    for status, kind in _answers(route):
        by_status.setdefault(status, []).append(kind)
    responses: dict[str, Any] = {
        str(status): {"description": HTTPStatus(status).phrase, "content": _content(kinds, schemas)}
        for status, kinds in sorted(by_status.items())
    }
    responses["429"]["headers"] = _RETRY_AFTER
    return responses | {"200": _LANDING_PAGE} if "302" in responses else responses


def _answers(route: Route) -> Iterator[tuple[int, Any]]:
    """Each type that the handler returns. `Annotated[Json[X], 201]` has a status of its own."""
    returned = get_type_hints(route.handler, include_extras=True)["return"]
    for kind in get_args(returned) if get_origin(returned) in (Union, UnionType) else [returned]:
        statuses = [route.status]
        if get_origin(kind) is Annotated and get_origin(get_args(kind)[0]) is Json:
            kind, *statuses = get_args(kind)
        for status in statuses:
            yield status, get_args(kind)[0] if get_origin(kind) in (Json, JsonFile) else kind


def _content(kinds: list[Any], schemas: Schemas) -> dict[str, Any]:
    content = {"text/*": {"schema": schemas.of(str)}} if Text in kinds else {}
    files = [kind for kind in kinds if kind in Download.__subclasses__()]
    content |= {kind.media_type: {"schema": schemas.of(str)} for kind in files}
    if options := [schemas.of(kind) for kind in kinds if kind not in (Text, *files)]:
        schema = options[0] if len(options) == 1 else {"anyOf": options}
        content["application/json"] = {"schema": schema}
    return content


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)
