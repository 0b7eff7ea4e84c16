"""From Python types to the document's JSON Schemas."""

import inspect
from collections.abc import Iterable
from typing import Any, ClassVar

import msgspec

Schema = dict[str, Any]

REF_PREFIX = "#/components/schemas/"
ANY_OBJECT: Schema = {"type": "object", "additionalProperties": True}


class AnyOf:
    """Subclass this for a choice among objects with no tag, which msgspec cannot put in a union."""

    options: ClassVar[tuple[Any, ...]]


def ref(name: str) -> Schema:
    return {"$ref": REF_PREFIX + name}


def message_schema(type: str, payload: Schema) -> Schema:
    return {
        "type": "object",
        "properties": {"type": {"enum": [type]}, "payload": payload},
        "required": ["type", "payload"],
    }


def open_objects(part: Any) -> None:
    """Spell out that a plain dict takes any key. openapi-typescript would allow it none."""
    if isinstance(part, dict):
        if part.get("type") == "object" and "properties" not in part:
            part.setdefault("additionalProperties", True)
        part = list(part.values())
    if isinstance(part, list | tuple):
        for item in part:
            open_objects(item)


class Schemas:
    """Gathers types, then describes them in one pass, so that each has one name."""

    def __init__(self, choices: Iterable[type[AnyOf]]) -> None:
        self.components: dict[str, Schema] = {}
        self._wanted: list[tuple[Any, Schema]] = []
        for choice in choices:
            self.components[choice.__name__] = {
                "description": inspect.getdoc(choice),
                "anyOf": [self.of(option) for option in choice.options],
            }

    def of(self, kind: Any) -> Schema:
        """An empty schema, which `finish` fills in."""
        schema: Schema = {}
        self._wanted.append((kind, schema))
        return schema

    def finish(self) -> dict[str, Schema]:
        kinds = [kind for kind, _ in self._wanted]
        found, named = _describe(kinds)
        open_objects([found, named])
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
    if issubclass(kind, AnyOf):
        return ref(kind.__name__)
    if kind is object:
        return {"description": "Any value."}
    raise NotImplementedError
