"""What the tests of /openapi.json share."""

import json

import jsonschema_rs

from tests.support.tables import sensible


def validator(document, schema):
    """Stricter than the document, which leaves room for new keys: here each must be described."""
    components = json.loads(json.dumps(document["components"]))
    for component in components["schemas"].values():
        if "properties" in component:
            component.setdefault("additionalProperties", False)
    return jsonschema_rs.Draft202012Validator(
        {**schema, "components": components}, validate_formats=True
    )


def daring(view, rng):
    """Makes the rare moves of Spades whenever it can."""
    rare = ({"type": "bid", "bid": "blind_nil"}, {"type": "reveal"})
    return next((a for a in rare if a in view["prompt"]["legal"]), sensible(view, rng))
