"""Finished hands."""

from typing import Annotated, Any

import msgspec

from realtime.api.routing import Routes, Shape
from realtime.players.player import Player
from realtime.runtime.clock import iso
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Reply
from realtime.tables.history import Archive, Hand
from realtime.tables.service import Tables
from realtime.tables.table import Table

routes = Routes("History")

MAX_HANDS = 100


class Page(Shape):
    after: Annotated[int, msgspec.Meta(ge=0)] = 0
    # A larger one gets the most that a page holds.
    limit: Annotated[int, msgspec.Meta(ge=1)] = MAX_HANDS


class Hands(Shape):
    hands: list[dict[str, Any]]


@routes.get("/api/tables/<table_id>/hands", refusals=(400, 403, 404))
def list_hands(player: Player, tables: Tables, table_id: str, query: Page) -> Hands:
    """Finished hands, oldest first, for those who played or may watch."""
    table = _readable(tables, table_id, player.id)
    hands = tables.history.hands(table, query.after, min(query.limit, MAX_HANDS))
    return Hands([_describe(tables, table, hand) for hand in hands])


@routes.get(
    "/api/tables/<table_id>/hands/<number>", refusals=(403, 404), gives=dict[str, Any] | str
)
def show_hand(player: Player, tables: Tables, table_id: str, number: str) -> Reply:
    """A hand's events, as the caller was allowed to see them. Add `.phh` for a poker file."""
    table = _readable(tables, table_id, player.id)
    digits, dot, extension = number.partition(".")
    valid = digits.isascii() and digits.isdigit() and len(digits) < 16
    hand = tables.history.hand(table.id, int(digits)) if valid else None
    if hand is None:
        raise Refusal(404, "HAND_NOT_FOUND", "This table has no finished hand of that number.")
    events = hand.events_for(player.id)
    if not dot:
        return Reply.json(_describe(tables, table, hand) | {"events": events})
    game = tables.games.get(table.game_type)
    if game is None or extension not in game.exporters:
        raise Refusal(404, "FORMAT_NOT_FOUND", "This game's hands do not come in that format.")
    text = game.exporters[extension](msgspec.json.decode(hand.summary), events)
    return Reply(body=text.encode(), content_type="text/plain; charset=utf-8")


def _readable(tables: Tables, table_id: str, player_id: str) -> Table | Archive:
    table = tables.find(table_id) or tables.history.find_archive(table_id)
    if table is None:
        raise Refusal(404, "TABLE_NOT_FOUND", "There is no such table.")
    there = table.holds(player_id) if isinstance(table, Table) else player_id in table.observers
    if not (
        there
        or tables.access.may_spectate(table, player_id)
        or tables.history.has_played(table.id, player_id)
    ):
        raise Refusal(403, "FORBIDDEN", "This history is for those who played or may watch.")
    return table


def _describe(tables: Tables, table: Table | Archive, hand: Hand) -> dict[str, Any]:
    summary: dict[str, Any] = msgspec.json.decode(hand.summary)
    return summary | {
        "number": hand.number,
        "gameType": table.game_type,
        "gameId": hand.game_id,
        "endedAt": iso(hand.ended_at),
        "dealtIn": [
            {"seat": seat, **msgspec.to_builtins(tables.views.seated(player_id))}
            for seat, player_id in zip(hand.seat_names, hand.players, strict=True)
            if player_id is not None
        ],
    }
