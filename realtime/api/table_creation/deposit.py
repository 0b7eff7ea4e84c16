"""/api/deposit: a buy-in that names its table in the body."""

from realtime.api.decoding import decode_object
from realtime.api.native.tables.chips import Chips, Stack, bring_chips
from realtime.api.receipts import Receipts
from realtime.api.routing import RawBody, Routes
from realtime.api.table_creation.errors import lower_case_error
from realtime.engine.engine import Engine
from realtime.engine.invitations import Invitations
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.refusal import Refusal
from realtime.table.formats.cash import cash_format

routes = Routes("Compatible: table creation", errors=lower_case_error)


class Deposit(Chips, kw_only=True):
    table_id: str


@routes.post("/api/deposit", refusals=(400, 403, 404, 409))
def deposit(
    player: Player,
    receipts: Receipts,
    players: Players,
    engine: Engine,
    invitations: Invitations,
    body: RawBody[Deposit],
) -> Stack:
    """Sit down with chips, or top up. An `Idempotency-Key` header makes a retry safe."""
    given = decode_object(body.data)
    table_id, amount, seat = given.get("tableId"), given.get("amount", 0), given.get("seat")

    def check_and_bring() -> Stack:
        if not isinstance(table_id, str):
            raise Refusal(400, "MISSING_TABLE_ID", "tableId must be a string.")
        table = engine.index.get(table_id)
        cash_format(table)
        if type(amount) not in (int, float) or amount <= 0 or amount % 1 != 0:
            raise Refusal(400, "INVALID_AMOUNT", "amount must be a whole number above 0.")
        chips = Chips(int(amount), seat, given.get("token"))
        return bring_chips(player, players, engine, invitations, table, chips)

    return receipts.once([table_id, amount, seat], Stack, check_and_bring)
