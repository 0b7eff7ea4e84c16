"""From Python types to the document's JSON Schemas."""

from typing import Any

import msgspec

Schema = dict[str, Any]

REF_PREFIX = "#/components/schemas/"
ANY_OBJECT: Schema = {"type": "object", "additionalProperties": True}
# What depends on the games that a server offers. A type with one of these titles refers to it.
BY_GAME = {
    "TableView": "A table, as the caller may see it.",
    "TableEvent": "Something that happened at a table. Each watcher gets those that it may see.",
    "Action": "An entry of a prompt's `legal`, with its `amount` or `cards` filled in.",
}


def ref(name: str) -> Schema:
    return {"$ref": REF_PREFIX + name}


def message_schema(type: str, payload: Schema) -> Schema:
    return {
        "type": "object",
        "properties": {"type": {"enum": [type]}, "payload": payload},
        "required": ["type", "payload"],
    }


def adapt(part: Any, named: dict[str, Schema]) -> None:
    """Rewrite msgspec's schemas, in place, so that code generators read them as they are meant."""
    if isinstance(part, list | tuple):
        for item in part:
            adapt(item, named)
    if not isinstance(part, dict):
        return
    if (title := part.get("title")) in (*BY_GAME, "ShownPrompt") and "properties" not in part:
        part.clear()
        part.update(ref(title))
    if "$ref" in part and "additionalProperties" in part:
        named[name_of(part)]["additionalProperties"] = part.pop("additionalProperties")
    # Otherwise openapi-typescript allows a plain dict no key at all.
    if part.get("type") == "object" and "properties" not in part:
        part.setdefault("additionalProperties", True)
    for field in part.get("properties", {}).values():
        # And it makes a field that has a `default` compulsory.
        if "default" in field:
            field["x-default"] = field.pop("default")
        adapt(field, named)
    adapt(
        [part.get(key) for key in ("anyOf", "items", "prefixItems", "additionalProperties")], named
    )


def name_of(reference: Schema) -> str:
    return str(reference["$ref"]).removeprefix(REF_PREFIX)


class Schemas:
    """Gathers types, then describes them in one pass, so that each has one name."""

    def __init__(self) -> None:
        self.components: dict[str, Schema] = {
            name: {"description": text, "anyOf": []} for name, text in BY_GAME.items()
        }
        self._wanted: list[tuple[Any, Schema]] = []

    def of(self, kind: Any) -> Schema:
        """An empty schema, which `finish` fills in."""
        schema: Schema = {}
        self._wanted.append((kind, schema))
        return schema

    def finish(self) -> dict[str, Schema]:
        kinds = [kind for kind, _ in self._wanted]
        found, named = _describe(kinds)
        adapt([found, list(named.values())], named)
        for (_, schema), filled in zip(self._wanted, found, strict=True):
            schema.update(filled)
        return named | self.components


def inline(struct: type) -> Schema:
    """The schema of a Struct whose fields are all simple."""
    return _describe([struct])[1][struct.__name__]


def _describe(kinds: list[Any]) -> tuple[tuple[Schema, ...], dict[str, Schema]]:
    return msgspec.json.schema_components(
        kinds, schema_hook=_describe_custom, ref_template=REF_PREFIX + "{name}"
    )


def _describe_custom(kind: type) -> Schema:
    if kind is object:
        return {"description": "Any value."}
    raise NotImplementedError
