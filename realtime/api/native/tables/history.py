"""Finished hands."""

from typing import Annotated, Any, NotRequired, TypedDict, cast

import msgspec

from realtime.api.routing import Routes, Shape, Text
from realtime.directory.history import EndedTable, events_for
from realtime.engine.engine import Engine
from realtime.games.game import Exporter
from realtime.players.player import Player
from realtime.runtime.instants import iso
from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.effects import PastHand
from realtime.table.state import SeatName, Table
from realtime.table.view import Instant, Seated, show_occupant

routes = Routes("History")

MAX_HANDS = 100


class Page(Shape):
    after: Annotated[int, msgspec.Meta(ge=0)] = 0
    # A larger one gets the most that a page holds.
    limit: Annotated[int, msgspec.Meta(ge=1)] = MAX_HANDS


class DealtIn(Seated):
    seat: SeatName


class HandSummary(TypedDict):
    """The game adds a summary of its own. `events` is there when one hand is asked for."""

    number: int
    gameType: str
    gameId: str | None
    endedAt: Instant
    dealtIn: list[DealtIn]
    events: NotRequired[list[Annotated[dict[str, Any], msgspec.Meta(title="TableEvent")]]]


Hand = Annotated[HandSummary, msgspec.Meta(extra_json_schema={"additionalProperties": True})]


class Hands(Shape):
    hands: list[Hand]


@routes.get("/api/tables/<table_id>/hands", refusals=(400, 403, 404))
def list_hands(player: Player, engine: Engine, table_id: str, query: Page) -> Hands:
    """Finished hands, oldest first, for those who played or may watch."""
    table = readable_table(engine, table_id, player.id)
    hands = engine.history.hands(table, query.after, min(query.limit, MAX_HANDS))
    shown = (hand for hand in hands if may_read(engine, table, hand, player.id))
    return Hands([describe_hand(engine, table, hand) for hand in shown])


@routes.get("/api/tables/<table_id>/hands/<number>", refusals=(403, 404))
def show_hand(player: Player, engine: Engine, table_id: str, number: str) -> Hand | Text:
    """A hand's events, as the caller was allowed to see them. Add `.phh` for a poker file."""
    table = readable_table(engine, table_id, player.id)
    digits, dot, extension = number.partition(".")
    valid = digits.isascii() and digits.isdigit() and len(digits) < 16
    hand = engine.history.hand(table.id, int(digits)) if valid else None
    if hand is None:
        raise Refusal(404, "HAND_NOT_FOUND", "This table has no finished hand of that number.")
    if not may_read(engine, table, hand, player.id):
        raise Refusal(403, "FORBIDDEN", "You were removed, and can read only your own hands here.")
    shown = hand_with_events(engine, table, hand, player.id)
    return Text(as_text(shown, exporter_of(engine, table.game_type, extension))) if dot else shown


def hand_with_events(
    engine: Engine, table: Table | EndedTable, hand: PastHand, player_id: str
) -> Hand:
    return {**describe_hand(engine, table, hand), "events": events_for(hand, player_id)}


def exporter_of(engine: Engine, game_type: str, extension: str) -> Exporter:
    game = engine.games.get(game_type)
    if game is None or extension not in game.exporters:
        raise Refusal(404, "FORMAT_NOT_FOUND", "This game's hands do not come in that format.")
    return game.exporters[extension]


def as_text(hand: Hand, export: Exporter) -> str:
    summary = {key: value for key, value in hand.items() if key != "events"}
    return export(msgspec.to_builtins(summary), hand["events"])


def readable_table(engine: Engine, table_id: str, player_id: str) -> Table | EndedTable:
    table = engine.index.find(table_id) or engine.history.ended_table(table_id)
    if table is None:
        raise Refusal(404, "TABLE_NOT_FOUND", "There is no such table.")
    there = table.holds(player_id) if isinstance(table, Table) else player_id in table.observers
    if not (
        there
        or access.may_spectate(table, engine.people.visitor(table, player_id))
        or engine.history.has_played(table.id, player_id)
    ):
        raise Refusal(403, "FORBIDDEN", "This history is for those who played or may watch.")
    return table


def may_read(engine: Engine, table: Table | EndedTable, hand: PastHand, player_id: str) -> bool:
    if player_id in hand.players:
        return True
    return not access.is_barred(table, engine.people.visitor(table, player_id))


def describe_hand(engine: Engine, table: Table | EndedTable, hand: PastHand) -> Hand:
    names = engine.people.names(filter(None, hand.players))
    dealt_in = [
        DealtIn(who.player_id, who.username, who.is_bot, seat)
        for seat, player_id in zip(hand.seat_names, hand.players, strict=True)
        if (who := show_occupant(player_id, names))
    ]
    common = HandSummary(
        number=hand.number,
        gameType=table.game_type,
        gameId=hand.game_id,
        endedAt=iso(hand.ended_at),
        dealtIn=dealt_in,
    )
    return cast(Hand, msgspec.json.decode(hand.summary) | common)
