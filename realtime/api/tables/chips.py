"""Wallets, deposits and sitting out."""

import hashlib
from typing import Any

import msgspec

from realtime.api.errors import terse
from realtime.api.routing import Message, Routes, Shape
from realtime.api.tables.lookups import AtTable, ChangedTable, changed_table
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.clock import DAY
from realtime.runtime.context import Runtime
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request
from realtime.tables.deposits import chip_game
from realtime.tables.seating import seat_named
from realtime.tables.service import Tables

routes = Routes("Chips")
deposit_routes = Routes("Chips", errors=terse)

RECEIPT_SECONDS = DAY


class Wallet(Shape):
    balance: int
    at_tables: int


class Deposit(Shape):
    table_id: str
    amount: int
    seat: int | None = None
    token: str | None = None


class LooseDeposit(Shape):
    """Each field has a refusal of its own, so they are checked by hand."""

    table_id: Any = None
    amount: Any = None
    seat: Any = None
    token: Any = None


class Deposited(AtTable):
    seat: int
    stack: int


class Receipt(msgspec.Struct):
    request: str
    reply: Deposited
    expires_at: float


@routes.get("/api/wallet")
def wallet(player: Player, players: Players, tables: Tables) -> Wallet:
    """The caller's chips."""
    return Wallet(players.wallets.balance(player.id), tables.deposits.at_tables(player.id))


@routes.post("/api/wallet/refill", refusals=(409,))
def refill(player: Player, players: Players, tables: Tables) -> Wallet:
    """Go back to 10,000 chips from under 1,000."""
    players.wallets.refill(player.id, tables.deposits.at_tables(player.id))
    return wallet(player, players, tables)


@deposit_routes.post("/api/deposit", refusals=(400, 403, 404, 409), takes=Deposit)
def deposit(
    player: Player, request: Request, runtime: Runtime, tables: Tables, body: LooseDeposit
) -> Deposited:
    """Sit down with chips, or top up. An `Idempotency-Key` header makes a retry safe."""
    if not (given_key := request.headers.get("idempotency-key")):
        return _deposit(player, tables, body)
    receipts = Records(runtime.journal, "receipt", Receipt)
    key, asked = _digest([player.id, given_key]), _digest([body.table_id, body.amount, body.seat])
    now = runtime.clock.now()
    receipt = receipts.get(key)
    if receipt is None or receipt.expires_at <= now:
        receipt = Receipt(asked, _deposit(player, tables, body), now + RECEIPT_SECONDS)
        receipts.put(key, receipt, expires=receipt.expires_at)
    elif receipt.request != asked:
        raise Refusal(409, "IDEMPOTENCY_KEY_REUSED", "That key was used for another deposit.")
    return receipt.reply


@routes.post("/api/tables/<table_id>/sit-out", refusals=(403, 404, 409))
def sit_out(player: Player, table: ChangedTable, tables: Tables) -> Message:
    """Keep the seat, and skip hands."""
    tables.deposits.set_sitting_out(table, player.id, True)
    return Message("You sit out from the next hand.")


@routes.post("/api/tables/<table_id>/sit-in", refusals=(403, 404, 409))
def sit_in(player: Player, table: ChangedTable, tables: Tables) -> Message:
    """Be dealt in again."""
    tables.deposits.set_sitting_out(table, player.id, False)
    return Message("You are in from the next hand.")


def _deposit(player: Player, tables: Tables, body: LooseDeposit) -> Deposited:
    if not isinstance(body.table_id, str):
        raise Refusal(400, "MISSING_TABLE_ID", "tableId must be a string.")
    table = changed_table(player, tables.get(body.table_id), tables)
    chip_game(table)
    amount = int(body.amount) if type(body.amount) in (int, float) else 0
    if amount <= 0 or amount != body.amount:
        raise Refusal(400, "INVALID_AMOUNT", "amount must be a whole number above 0.")
    wanted = None if body.seat is None else seat_named(table, body.seat)
    link = tables.invitations.join_link_to(table, body.token)
    if body.token is not None and link is None and table.seat_of(player.id) is None:
        raise Refusal(403, "FORBIDDEN", "That link has been used or has expired.")
    return Deposited(table.id, *tables.deposits.deposit(table, player.id, amount, wanted, link))


def _digest(values: list[Any]) -> str:
    # A list or an object is refused later, and may be too deep to write out.
    scalars = [type(value) if isinstance(value, list | dict) else value for value in values]
    return hashlib.sha256(repr(scalars).encode()).hexdigest()
