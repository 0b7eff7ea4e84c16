"""POST /api/tables, which two dialects both claim. The request shows which one is meant."""

from functools import partial
from typing import Annotated

from realtime.api.decoding import decode_object
from realtime.api.native.players.auth import bearer_token
from realtime.api.native.tables.creation import NewTable
from realtime.api.receipts import Receipts
from realtime.api.routing import Json, RawBody, Routes
from realtime.api.spades_server.creation import SpadesTable, create_spades
from realtime.api.table_creation.creation import OWN_KEYS, ActiveTable, create_by_id
from realtime.api.table_creation.errors import LowerCaseError
from realtime.engine.engine import Engine
from realtime.engine.opening import Opening
from realtime.players.player import Player
from realtime.runtime.context import Runtime
from realtime.runtime.wire import Request

routes = Routes("Compatible: table creation")


class EitherTable(NewTable, forbid_unknown_fields=False):
    """Without `tableId`, `gameType` and `settings`, Spades' settings go beside the options."""

    turn_time_sec: int | None = None
    game_type: str | None = None


@routes.post("/api/tables", refusals=(400, 409))
async def create_compatible_table(
    player: Player,
    receipts: Receipts,
    request: Request,
    runtime: Runtime,
    engine: Engine,
    opening: Opening,
    body: RawBody[EitherTable],
) -> (
    Json[ActiveTable]
    | Annotated[Json[SpadesTable], 201]
    | Annotated[Json[LowerCaseError], 400, 409, 429, 503]
):
    """Create a Spades table (201) or, with a Bearer token or a `gameType`, any game's (200)."""
    create = partial(opening.create, player.id, request.address)
    if bearer_token(request) is None:
        given = decode_object(body.data)
        if not OWN_KEYS & given.keys():
            made = receipts.once(
                [201, body.data], SpadesTable, lambda: create_spades(given, create)
            )
            return Json[SpadesTable].of(made, 201)
    return await create_by_id(player, receipts, runtime, engine.games, create, body.data)
