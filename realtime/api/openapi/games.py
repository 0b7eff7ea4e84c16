"""Each game's views, legal actions and events, from the types that it declares.

A game's schemas have its name in front, as in `poker.Place`, so that no two games' names clash.
"""

import logging
from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict, get_type_hints

import msgspec

from realtime.api.openapi.schemas import (
    ANY_OBJECT,
    REF_PREFIX,
    Schema,
    Schemas,
    adapt,
    message_schema,
    name_of,
    ref,
)
from realtime.games.chip_game import ChipGame
from realtime.games.declared import legal_types, view_types
from realtime.games.game import Game
from realtime.games.settings import PublicSettings
from realtime.table.view import InPlay, ShownPrompt, WaitingView

log = logging.getLogger(__name__)


class PluginEvent(TypedDict):
    """An event of a game that does not declare its own."""

    type: str
    payload: Any


class _Described(NamedTuple):
    """Whatever a game leaves untyped is empty here."""

    components: dict[str, Schema]
    view_names: list[str]
    legal: list[Schema]
    payloads: dict[str, Schema]


def finish_with_games(schemas: Schemas, games: Iterable[type[Game]]) -> dict[str, Schema]:
    """All the document's schemas, with these games among the views, prompts and events."""
    schemas.components["TableView"]["anyOf"].append(schemas.of(WaitingView))
    for needed in (InPlay, ShownPrompt, PluginEvent):
        schemas.of(needed)
    components = schemas.finish()
    frame, prompt = components.pop(InPlay.__name__), components[ShownPrompt.__name__]
    waiting_games, legal = [], []
    for game in games:
        described = _describe(game)
        components |= described.components
        legal.append(ref(f"{game.name}.legal"))
        components[f"{game.name}.legal"] = {"anyOf": described.legal or [ANY_OBJECT]}
        components[f"{game.name}.prompt"] = _with_legal(prompt, legal[-1])
        actions = [_action(components[name_of(entry)]) for entry in described.legal]
        components[f"{game.name}.action"] = {"anyOf": actions or [ANY_OBJECT]}
        components["Action"]["anyOf"].append(ref(f"{game.name}.action"))
        _add_views(components, game.name, described.view_names, frame)
        _add_events(components, game.name, described.payloads)
        if not issubclass(game, ChipGame):
            waiting_games.append(game.name)
    components[ShownPrompt.__name__] = _with_legal(prompt, {"anyOf": legal})
    components[WaitingView.__name__]["properties"]["gameType"] = {"enum": waiting_games}
    return dict(sorted(components.items()))


def _describe(game: type[Game]) -> _Described:
    try:
        return _describe_types(game)
    except (TypeError, NameError) as error:
        log.warning("/openapi.json cannot describe the types of %s: %s", game.name, error)
        return _Described({}, [], [], {})


def _describe_types(game: type[Game]) -> _Described:
    views, legal = view_types(game), legal_types(game)
    payloads = [event.payload for event in game.event_types]
    template = f"{REF_PREFIX}{game.name}.{{name}}"
    found, named = msgspec.json.schema_components(
        [game.settings_type(), *views, *legal, *payloads], ref_template=template
    )
    components = {f"{game.name}.{name}": schema for name, schema in named.items()}
    adapt([found, list(named.values())], components)
    settings, *rest = found
    view_names = [name_of(rest.pop(0)) for _ in views]
    for view, name in zip(views, view_names, strict=True):
        for key, hint in get_type_hints(view).items():
            if hint is PublicSettings:
                components[name]["properties"][key] = settings
    names = [event.name for event in game.event_types]
    by_name = dict(zip(names, rest[len(legal) :], strict=True))
    return _Described(components, view_names, rest[: len(legal)], by_name)


def _action(entry: Schema) -> Schema:
    """What a client sends for an entry of `legal`: a range or a choice becomes a value."""
    fields = dict(entry["properties"])
    if "min" in fields:
        fields["amount"] = {"type": "integer"}
    elif "choose" in fields:
        fields["cards"] = fields["from"]
    else:
        return entry
    for key in ("min", "max", "choose", "from"):
        fields.pop(key, None)
    required = sorted({*entry["required"], "amount", "cards"} & fields.keys())
    return entry | {"properties": fields, "required": required}


def _with_legal(prompt: Schema, entry: Schema) -> Schema:
    legal = {"type": "array", "items": entry}
    return prompt | {"properties": prompt["properties"] | {"legal": legal}}


def _add_views(components: dict[str, Schema], game: str, names: list[str], frame: Schema) -> None:
    """The table writes its own keys, `frame`, over each of a game's views."""
    keys: dict[str, Any] = frame["properties"] | {
        "gameType": {"enum": [game]},
        "prompt": frame["properties"]["prompt"] | ref(f"{game}.prompt"),
    }
    for name in names or [f"{game}.view"]:
        view = components.setdefault(name, dict(ANY_OBJECT))
        view["properties"] = view.get("properties", {}) | keys
        view["required"] = sorted({*view.get("required", ()), *frame["required"], "gameType"})
        components["TableView"]["anyOf"].append(ref(name))


def _add_events(components: dict[str, Schema], game: str, payloads: dict[str, Schema]) -> None:
    events = components["TableEvent"]["anyOf"]
    for type, payload in payloads.items():
        components[f"{game}.{type}"] = message_schema(type, payload)
        events.append(ref(f"{game}.{type}"))
    if not payloads and ref(PluginEvent.__name__) not in events:
        events.append(ref(PluginEvent.__name__))
