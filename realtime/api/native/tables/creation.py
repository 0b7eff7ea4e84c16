"""POST /api/tables, in its two forms: a Spades table, or any game under an id of the caller's."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import msgspec
from opentelemetry.trace import Span

from realtime.api.decoding import decode_object, to_shape
from realtime.api.errors import plain, terse
from realtime.api.receipts import only_once
from realtime.api.routing import Routes, Shape
from realtime.engine.engine import Engine
from realtime.engine.opening import RESERVED_IDS, TABLE_ID, Opening, TableOptions, option_faults
from realtime.games.catalogue import DEFAULT_GAME
from realtime.games.game import Game
from realtime.games.settings import Settings
from realtime.games.validation import (
    InvalidSettings,
    Issue,
    check_settings,
    setting_names,
    unknown_setting,
)
from realtime.players.player import Player
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Reply, Request
from realtime.table.state import JoinPolicy, Table, Visibility

routes = Routes("Tables", errors=plain)

_SECOND_FORM_KEYS = frozenset({"gameType", "tableId", "settings"})
_RESULTS = {400: "validation_failed", 409: "replay"}
_MAX_ATTRIBUTE = 200


class NewTable(TableOptions):
    """`tableId`, `gameType` and `settings` are of the second form.

    The first takes the settings of Spades, such as `turnTimeSec`, beside the table's options.
    """

    turn_time_sec: int | None = None
    table_id: str | None = None
    game_type: str | None = None
    settings: dict[str, Any] | None = None


class SpadesTable(Shape):
    table_id: str
    name: str | None
    visibility: Visibility
    join_policy: JoinPolicy
    spectating: bool


class CreatedTable(Shape):
    table_id: str
    game_type: str
    status: str


@routes.post(
    "/api/tables",
    refusals=(400, 409),
    takes=NewTable,
    gives={200: CreatedTable, 201: SpadesTable},
)
async def create_table(
    player: Player, request: Request, runtime: Runtime, engine: Engine, opening: Opening
) -> Reply:
    """Create a Spades table (201) or, with a Bearer token or a `gameType`, any game's (200).

    An `Idempotency-Key` header makes a retry safe.
    """
    create = partial(opening.create, player.id, request.address)
    if not request.headers.get("authorization", "").lower().startswith("bearer "):
        body = decode_object(request.body)
        if not _SECOND_FORM_KEYS & body.keys():
            spades = partial(_create_spades, body, engine.games[DEFAULT_GAME], create)
            made = only_once(runtime, request, player.id, [201, request.body], SpadesTable, spades)
            return Reply.json(made, 201)
    with runtime.tracer.start_as_current_span(
        "admin.tables.create", record_exception=False, set_status_on_exception=False
    ) as span:
        span.set_attribute("auth.user_id", player.subject or player.id)
        try:
            body = decode_object(request.body)
            by_id = partial(_create_by_id, body, runtime, engine.games, create, span)
            created = only_once(runtime, request, player.id, [request.body], CreatedTable, by_id)
        except Refusal as refusal:
            if refusal.status in _RESULTS:
                span.set_attribute("result", _RESULTS[refusal.status])
            return Reply.json(terse(refusal), refusal.status, refusal.headers)
        await runtime.journal.committed()
        span.set_attribute("result", "created")
        return Reply.json(created)


def _create_spades(
    body: dict[str, Any], game: type[Game], create: Callable[..., Table]
) -> SpadesTable:
    options = to_shape(body, TableOptions)
    for _, message in option_faults(options):
        raise Refusal(400, "INVALID_BODY", message)
    given = {key: body[key] for key in body if key not in TableOptions.__struct_encode_fields__}
    known = setting_names(game.settings_type())
    for key in given:
        if key not in known:
            message = unknown_setting(key, known + TableOptions.__struct_encode_fields__)
            raise Refusal(400, "INVALID_BODY", message)
    try:
        settings = check_settings(game.settings_type(), given)
    except InvalidSettings as error:
        raise Refusal(400, "INVALID_BODY", f"{error}.") from None
    table = create(game(settings=settings), options)
    return SpadesTable(table.id, table.name, table.visibility, table.join_policy, table.spectating)


def _create_by_id(
    body: dict[str, Any],
    runtime: Runtime,
    games: Mapping[str, type[Game]],
    create: Callable[..., Table],
    span: Span,
) -> CreatedTable:
    table_id, game_type = body.get("tableId"), body.get("gameType")
    for attribute, value in (("table.id", table_id), ("table.game_type", game_type)):
        if isinstance(value, str):
            span.set_attribute(attribute, value[:_MAX_ATTRIBUTE])
    if table_id is None:
        raise Refusal(400, "MISSING_TABLE_ID", "tableId is required.")
    if game_type is None:
        raise Refusal(400, "MISSING_GAME_TYPE", "gameType is required.")
    issues = _id_issues(table_id)
    game = _read_game(body, games, runtime.config.test_mode, issues)
    options = _read_options(body, issues)
    if issues or game is None:
        raise Refusal(400, "VALIDATION_FAILED", "The table is not valid.", details=issues)
    span.set_attribute("settings.max_players", len(game.seat_names()))
    table = create(game, options, table_id)
    return CreatedTable(table.id, table.game_type, "active")


def _id_issues(table_id: object) -> list[Issue]:
    if not isinstance(table_id, str):
        return [Issue(["tableId"], "tableId must be a string", "invalid_type")]
    if not TABLE_ID.fullmatch(table_id):
        message = "tableId must be 1 to 64 letters, digits, - or _"
        return [Issue(["tableId"], message, "invalid_string")]
    if table_id in RESERVED_IDS:
        return [Issue(["tableId"], f"tableId cannot be {table_id}, which routes use", "custom")]
    return []


def _read_game(
    body: dict[str, Any], games: Mapping[str, type[Game]], test_mode: bool, issues: list[Issue]
) -> Game | None:
    game = games.get(body["gameType"]) if isinstance(body["gameType"], str) else None
    if game is None:
        message = f"gameType must be one of: {', '.join(games)}"
        issues.append(Issue(["gameType"], message, "invalid_enum_value"))
        return None
    if not game.settings_type().drops_unknown:
        issues += [
            Issue([name], f"{name} belongs inside settings", "unrecognized_keys")
            for name in setting_names(game.settings_type())
            if name in body
            and name not in {*TableOptions.__struct_encode_fields__, *_SECOND_FORM_KEYS}
        ]
    try:
        raw = body.get("settings", msgspec.UNSET)
        settings: Settings = check_settings(game.settings_type(), raw, test_mode=test_mode)
    except InvalidSettings as error:
        issues += error.issues
        return None
    return game(settings=settings)


def _read_options(body: dict[str, Any], issues: list[Issue]) -> TableOptions:
    """One field at a time, so that every fault is reported."""
    valid = {}
    for field in msgspec.structs.fields(TableOptions):
        try:
            valid[field.name] = msgspec.convert(body.get(field.encode_name), field.type)
        except msgspec.ValidationError as error:
            issues.append(Issue([field.encode_name], str(error), "invalid_type"))
    options = TableOptions(**valid)
    issues += [Issue([name], message, "custom") for name, message in option_faults(options)]
    return options
