"""From Python types to the document's JSON Schemas."""

import inspect
from collections.abc import Iterable
from typing import Any, ClassVar

import msgspec

Schema = dict[str, Any]

REF_PREFIX = "#/components/schemas/"


class AnyOf:
    """Subclass this for a choice among objects with no tag, which msgspec cannot put in a union."""

    options: ClassVar[tuple[Any, ...]]


def ref(name: str) -> Schema:
    return {"$ref": REF_PREFIX + name}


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
        for (_, schema), filled in zip(self._wanted, found, strict=True):
            schema.update(filled)
        return dict(sorted((named | self.components).items()))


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
