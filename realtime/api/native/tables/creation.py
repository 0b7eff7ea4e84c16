"""Creating a table."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, UnsetType

from realtime.api.native.tables.lookups import AtTable
from realtime.api.receipts import Receipts
from realtime.api.routing import Routes
from realtime.engine.engine import Engine
from realtime.engine.opening import Opening, TableOptions, option_faults
from realtime.games.game import Game
from realtime.games.validation import InvalidSettings, Issue, check_settings
from realtime.players.player import Player
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request
from realtime.table.state import JoinPolicy, Visibility

routes = Routes("Tables")

_TABLE_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
# These stand where a table's id would in a path.
_RESERVED_IDS = ("join-link", "spectator-link")


class NewTable(TableOptions, forbid_unknown_fields=True):
    """With no `tableId` the server picks one. `GET /api/games` describes each game's `settings`."""

    table_id: str | None = None
    settings: dict[str, Any] | UnsetType = UNSET


class CreatedTable(AtTable):
    game_type: str
    name: str | None
    visibility: Visibility
    join_policy: JoinPolicy
    spectating: bool


@routes.post("/api/games/<game>/tables", status=201, refusals=(400, 404, 409))
def create_table(
    player: Player,
    receipts: Receipts,
    request: Request,
    runtime: Runtime,
    engine: Engine,
    opening: Opening,
    game: str,
    body: NewTable,
) -> CreatedTable:
    """Host a new table. An `Idempotency-Key` header makes a retry safe."""
    kind = engine.games.get(game.strip().lower())
    if kind is None:
        raise Refusal(404, "UNKNOWN_GAME", f"The games here are: {', '.join(engine.games)}.")

    def check_and_create() -> CreatedTable:
        issues = [] if body.table_id is None else list(id_issues(body.table_id))
        new_game = read_game(kind, body.settings, runtime, issues)
        issues += option_issues(body)
        if issues or new_game is None:
            raise invalid_table(issues)
        table = opening.create(player.id, request.address, new_game, body, body.table_id)
        return CreatedTable(
            table.id, kind.name, table.name, table.visibility, table.join_policy, table.spectating
        )

    return receipts.once([kind.name, request.body], CreatedTable, check_and_create)


def id_issues(table_id: object) -> Iterator[Issue]:
    if not isinstance(table_id, str):
        yield Issue(["tableId"], "tableId must be a string", "invalid_type")
    elif not _TABLE_ID.fullmatch(table_id):
        message = "tableId must be 1 to 64 letters, digits, - or _"
        yield Issue(["tableId"], message, "invalid_string")
    elif table_id in _RESERVED_IDS:
        yield Issue(["tableId"], f"tableId cannot be {table_id}, which routes use", "custom")


def option_issues(options: TableOptions) -> list[Issue]:
    return [Issue([name], message, "custom") for name, message in option_faults(options)]


def read_game(
    kind: type[Game], settings: object, runtime: Runtime, issues: list[Issue]
) -> Game | None:
    """A game with these settings, or None once their faults have been added to `issues`."""
    try:
        test_mode = runtime.config.test_mode
        return kind(settings=check_settings(kind.settings_type(), settings, test_mode=test_mode))
    except InvalidSettings as error:
        issues += error.issues
        return None


def invalid_table(issues: list[Issue]) -> Refusal:
    message = f"The table is not valid: {str(InvalidSettings(issues)).rstrip('.')}."
    return Refusal(400, "VALIDATION_FAILED", message, details=issues)
