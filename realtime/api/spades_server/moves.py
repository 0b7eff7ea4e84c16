"""Spades' own spellings of its actions. Each answers with the view once a human is due."""

from typing import Any

from realtime.api.routing import Routes, Shape
from realtime.engine.engine import Engine
from realtime.games.actions import Action
from realtime.players.player import Player
from realtime.table.play import ActNow
from realtime.table.state import Table
from realtime.table.view import TableView

routes = Routes("Compatible: Spades server")

_REFUSALS = (400, 403, 404, 409)


class Bid(Shape):
    bid: Any = None


class Exchange(Shape):
    cards: Any = None


class Play(Shape):
    card: Any = None


@routes.post("/api/tables/<table_id>/bid", refusals=_REFUSALS)
async def bid(player: Player, table: Table, engine: Engine, body: Bid) -> TableView:
    """Bid 0 to 13, "nil" or "blind_nil"."""
    return await _move(engine, table, player, {"type": "bid", "bid": body.bid})


@routes.post("/api/tables/<table_id>/reveal-hand", refusals=_REFUSALS)
async def reveal_hand(player: Player, table: Table, engine: Engine) -> TableView:
    """Look at a withheld hand, and so give up blind nil. Asking twice does no harm."""
    if table.seat_of(player.id) is not None:
        view = engine.people.view(table, player.id)
        seat = view["mySeat"]
        if seat in view.get("handRevealedSeats", ()) and view["bids"][seat] is None:
            return view
    return await _move(engine, table, player, {"type": "reveal"})


@routes.post("/api/tables/<table_id>/blind-nil-exchange", refusals=_REFUSALS)
async def exchange(player: Player, table: Table, engine: Engine, body: Exchange) -> TableView:
    """Pass two cards to the partner."""
    return await _move(engine, table, player, {"type": "exchange", "cards": body.cards})


@routes.post("/api/tables/<table_id>/play", refusals=_REFUSALS)
async def play(player: Player, table: Table, engine: Engine, body: Play) -> TableView:
    """Play a card."""
    return await _move(engine, table, player, {"type": "play", "card": body.card})


async def _move(engine: Engine, table: Table, player: Player, action: Action) -> TableView:
    engine.execute(table, ActNow(player.id, action))
    view = engine.people.view(table, player.id)
    # The client ignores events while its move is in flight, so the reply must hold the bots' too.
    await engine.bots.until_a_person_is_due(table.id)
    moved_on = (
        table.seq != view["seq"] and table.id in engine.index.by_id and table.holds(player.id)
    )
    return engine.people.view(table, player.id) if moved_on else view
