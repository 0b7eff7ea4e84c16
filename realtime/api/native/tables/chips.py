"""Wallets, deposits and sitting out."""

from functools import partial
from typing import Any

from realtime.api.errors import terse
from realtime.api.native.tables.lookups import AtTable, newcomer
from realtime.api.receipts import only_once
from realtime.api.routing import Message, Routes, Shape
from realtime.directory.index import TableIndex
from realtime.engine.engine import Engine
from realtime.engine.invitations import Invitations
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request
from realtime.table import access
from realtime.table.chips import BuyIn, PostBlind, SitOut, buy_in_range
from realtime.table.formats.cash import cash_format, chip_game
from realtime.table.state import Table

routes = Routes("Chips")
deposit_routes = Routes("Chips", errors=terse)


class Wallet(Shape):
    balance: int
    at_tables: int


class LinkQuery(Shape):
    token: str | None = None


class BuyInRange(Shape):
    """If `min` is above `max`, nothing can be brought now."""

    min: int
    max: int
    balance: int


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


@routes.get("/api/wallet")
def wallet(player: Player, players: Players, index: TableIndex) -> Wallet:
    """The caller's chips."""
    return Wallet(players.wallets.balance(player.id), index.chips_of(player.id))


@routes.post("/api/wallet/refill", refusals=(409,))
def refill(player: Player, players: Players, index: TableIndex) -> Wallet:
    """Go back to 10,000 chips from under 1,000."""
    players.wallets.refill(player.id, index.chips_of(player.id))
    return wallet(player, players, index)


@routes.get("/api/tables/<table_id>/buy-in", refusals=(403, 404, 409))
def buy_in_limits(
    player: Player,
    table: Table,
    players: Players,
    engine: Engine,
    invitations: Invitations,
    query: LinkQuery,
) -> BuyInRange:
    """How many chips the caller may bring now. `token` is a join link's."""
    visitor = engine.people.visitor(table, player.id, invitations.join_link_to(table, query.token))
    allowed = (access.may_view, access.may_sit, access.may_spectate)
    if not any(may(table, visitor) for may in allowed):
        raise Refusal(403, "FORBIDDEN", "This table takes a link or an invite.")
    balance = players.wallets.balance(player.id)
    return BuyInRange(*buy_in_range(table, player.id, balance, engine.uptime.now()), balance)


@deposit_routes.post("/api/deposit", refusals=(400, 403, 404, 409), takes=Deposit)
def deposit(
    player: Player,
    request: Request,
    runtime: Runtime,
    players: Players,
    engine: Engine,
    invitations: Invitations,
    body: LooseDeposit,
) -> Deposited:
    """Sit down with chips, or top up. An `Idempotency-Key` header makes a retry safe."""
    asked = [body.table_id, body.amount, body.seat]
    bring = partial(_deposit, player, players, engine, invitations, body)
    return only_once(runtime, request, player.id, asked, Deposited, bring)


@routes.post("/api/tables/<table_id>/sit-out", refusals=(403, 404, 409))
def sit_out(player: Player, table: Table, engine: Engine) -> Message:
    """Keep the seat, and skip hands."""
    engine.execute(table, SitOut(player.id, True))
    return Message("You sit out from the next hand.")


@routes.post("/api/tables/<table_id>/sit-in", refusals=(403, 404, 409))
def sit_in(player: Player, table: Table, engine: Engine) -> Message:
    """Be dealt in again. Somebody who has missed a big blind waits for it, or posts one."""
    engine.execute(table, SitOut(player.id, False))
    return Message("You are back in.")


@routes.post("/api/tables/<table_id>/post-blind", refusals=(403, 404, 409))
def post_blind(player: Player, table: Table, engine: Engine) -> Message:
    """Be dealt into the next hand, paying a big blind if one is owed."""
    engine.execute(table, PostBlind(player.id))
    return Message("You are in from the next hand.")


def _deposit(
    player: Player, players: Players, engine: Engine, invitations: Invitations, body: LooseDeposit
) -> Deposited:
    if not isinstance(body.table_id, str):
        raise Refusal(400, "MISSING_TABLE_ID", "tableId must be a string.")
    table = engine.index.get(body.table_id)
    cash_format(table)
    amount = int(body.amount) if type(body.amount) in (int, float) else 0
    if amount <= 0 or amount != body.amount:
        raise Refusal(400, "INVALID_AMOUNT", "amount must be a whole number above 0.")
    wanted = None if body.seat is None else table.seat_named(body.seat)
    link = invitations.join_link_to(table, body.token)
    if body.token is not None and link is None and table.seat_of(player.id) is None:
        raise Refusal(403, "FORBIDDEN", "That link has been used or has expired.")
    visitor, balance = newcomer(engine, table, player, link), players.wallets.balance(player.id)
    engine.execute(table, BuyIn(player.id, visitor, amount, wanted, balance))
    seat = table.require_seat(player.id)
    return Deposited(table.id, seat, chip_game(table).stack(seat))
