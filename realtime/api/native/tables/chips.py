"""Wallets, buying in and sitting out."""

from typing import Annotated

import msgspec

from realtime.api.native.tables.lookups import AtTable, newcomer
from realtime.api.receipts import Receipts
from realtime.api.routing import Message, Routes, Shape
from realtime.directory.index import TableIndex
from realtime.engine.engine import Engine
from realtime.engine.invitations import Invitations
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.chips import BuyIn, PostBlind, ShowCards, SitOut, buy_in_range
from realtime.table.formats.cash import cash_format
from realtime.table.formats.stacks import chip_game
from realtime.table.state import Table

routes = Routes("Chips")


class Wallet(Shape):
    balance: int
    at_tables: int


class LinkQuery(Shape):
    token: str | None = None


class BuyInRange(Shape):
    """If `min` is above `max`, nothing can be brought now. With the table's chips, no `balance`."""

    min: int
    max: int
    balance: int | None


class ShownCards(Shape):
    cards: Annotated[list[str], msgspec.Meta(max_length=20)]


class Chips(Shape):
    """With no `seat`, any free one. `token` is a join link's."""

    amount: Annotated[int, msgspec.Meta(ge=1)]
    seat: int | None = None
    token: str | None = None


class Stack(AtTable):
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
    balance = _balance_for(table, players, player)
    return BuyInRange(*buy_in_range(table, player.id, balance, engine.uptime.now()), balance)


@routes.post("/api/tables/<table_id>/buy-in", refusals=(400, 403, 404, 409))
def buy_in(
    player: Player,
    receipts: Receipts,
    players: Players,
    engine: Engine,
    invitations: Invitations,
    table_id: str,
    body: Chips,
) -> Stack:
    """Sit down with chips, or top up. An `Idempotency-Key` header makes a retry safe."""
    return receipts.once(
        [table_id, body.amount, body.seat],
        Stack,
        lambda: bring_chips(player, players, engine, invitations, engine.index.get(table_id), body),
    )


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


@routes.post("/api/tables/<table_id>/show", refusals=(400, 403, 404, 409))
def show_cards(player: Player, table: Table, engine: Engine, body: ShownCards) -> Message:
    """Between hands, show everybody one or both of the cards that the caller held."""
    engine.execute(table, ShowCards(player.id, body.cards))
    return Message("Everybody has seen them.")


def bring_chips(
    player: Player,
    players: Players,
    engine: Engine,
    invitations: Invitations,
    table: Table,
    chips: Chips,
) -> Stack:
    cash_format(table)
    wanted = None if chips.seat is None else table.seat_named(chips.seat)
    link = invitations.join_link_to(table, chips.token)
    if chips.token is not None and link is None and table.seat_of(player.id) is None:
        raise Refusal(403, "FORBIDDEN", "That link has been used or has expired.")
    if table.bank == "wallets":
        players.keys.check_fair_stakes([player.id, *table.seat_ids()], table.host_id)
    visitor, balance = newcomer(engine, table, player, link), _balance_for(table, players, player)
    engine.execute(table, BuyIn(player.id, visitor, chips.amount, wanted, balance))
    seat = table.require_seat(player.id)
    return Stack(table.id, seat, chip_game(table).stack(seat))


def _balance_for(table: Table, players: Players, player: Player) -> int | None:
    return players.wallets.balance(player.id) if table.bank == "wallets" else None
