"""Creating a table under the caller's own id, with the span that the specification asks for."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import msgspec
from opentelemetry.trace import Span

from realtime.api.decoding import decode_object
from realtime.api.native.tables.creation import id_issues, invalid_table, option_issues, read_game
from realtime.api.receipts import Receipts
from realtime.api.routing import Json, Shape
from realtime.api.table_creation.errors import LowerCaseError, lower_case_error
from realtime.engine.opening import TableOptions
from realtime.games.game import Game
from realtime.games.validation import Issue, setting_names
from realtime.players.player import Player
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.table.state import Table

# A body with any of these is meant for this dialect.
OWN_KEYS = frozenset({"gameType", "tableId", "settings"})
_SPAN_RESULTS = {400: "validation_failed", 409: "replay"}
_MAX_ATTRIBUTE = 200


class ActiveTable(Shape):
    table_id: str
    game_type: str
    status: Literal["active"]


async def create_by_id(
    player: Player,
    receipts: Receipts,
    runtime: Runtime,
    games: Mapping[str, type[Game]],
    create: Callable[..., Table],
    data: bytes,
) -> Json[ActiveTable] | Json[LowerCaseError]:
    with runtime.tracer.start_as_current_span(
        "admin.tables.create", record_exception=False, set_status_on_exception=False
    ) as span:
        span.set_attribute("auth.user_id", player.subject or player.id)
        try:
            body = decode_object(data)
            created = receipts.once(
                [data], ActiveTable, lambda: _check_and_create(body, runtime, games, create, span)
            )
        except Refusal as refusal:
            if refusal.status in _SPAN_RESULTS:
                span.set_attribute("result", _SPAN_RESULTS[refusal.status])
            error = lower_case_error(refusal)
            return Json[LowerCaseError].of(error, refusal.status, refusal.headers)
        await runtime.journal.committed()
        span.set_attribute("result", "created")
        return Json[ActiveTable].of(created)


def _check_and_create(
    body: dict[str, Any],
    runtime: Runtime,
    games: Mapping[str, type[Game]],
    create: Callable[..., Table],
    span: Span,
) -> ActiveTable:
    table_id, game_type = body.get("tableId"), body.get("gameType")
    for attribute, value in (("table.id", table_id), ("table.game_type", game_type)):
        if isinstance(value, str):
            span.set_attribute(attribute, value[:_MAX_ATTRIBUTE])
    if table_id is None:
        raise Refusal(400, "MISSING_TABLE_ID", "tableId is required.")
    if game_type is None:
        raise Refusal(400, "MISSING_GAME_TYPE", "gameType is required.")
    issues, game = list(id_issues(table_id)), None
    if isinstance(game_type, str) and game_type in games:
        issues += _misplaced_settings(body, games[game_type])
        game = read_game(games[game_type], body.get("settings", msgspec.UNSET), runtime, issues)
    else:
        message = f"gameType must be one of: {', '.join(games)}"
        issues.append(Issue(["gameType"], message, "invalid_enum_value"))
    options = _read_options(body, issues)
    if issues or game is None:
        raise invalid_table(issues)
    span.set_attribute("settings.max_players", len(game.seat_names()))
    table = create(game, options, table_id)
    return ActiveTable(table.id, table.game_type, "active")


def _misplaced_settings(body: dict[str, Any], game: type[Game]) -> list[Issue]:
    if game.settings_type().drops_unknown:
        return []
    own_keys = {*TableOptions.__struct_encode_fields__, *OWN_KEYS}
    return [
        Issue([name], f"{name} belongs inside settings", "unrecognized_keys")
        for name in setting_names(game.settings_type())
        if name in body and name not in own_keys
    ]


def _read_options(body: dict[str, Any], issues: list[Issue]) -> TableOptions:
    """One field at a time, so that every fault is reported."""
    valid = {}
    for field in msgspec.structs.fields(TableOptions):
        try:
            valid[field.name] = msgspec.convert(body.get(field.encode_name), field.type)
        except msgspec.ValidationError as error:
            issues.append(Issue([field.encode_name], str(error), "invalid_type"))
    options = TableOptions(**valid)
    issues += option_issues(options)
    return options
