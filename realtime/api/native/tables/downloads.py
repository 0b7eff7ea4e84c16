"""All of a table's finished hands in one file. It shows what the history's routes would."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Annotated

import msgspec

from realtime.api.native.tables.history import (
    Hand,
    as_text,
    exporter_of,
    hand_with_events,
    may_read,
    readable_table,
)
from realtime.api.routing import JsonLines, Routes, Shape, TextFile
from realtime.engine.engine import Engine
from realtime.games.game import Exporter
from realtime.games.poker.phh import toml_text
from realtime.players.player import Player
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import encode_json

routes = Routes("History")

HANDS_READ_AT_ONCE = 8

# A table's id and one of its hands, or None after work that found nothing for the caller.
Found = tuple[str, Hand] | None


class Since(Shape):
    after: Annotated[int, msgspec.Meta(ge=0)] = 0


@routes.get("/api/tables/<table_id>/hands.jsonl", refusals=(400, 403, 404))
def download_hands(player: Player, engine: Engine, table_id: str, query: Since) -> JsonLines:
    """Every finished hand, one to a line, with the events that the caller was allowed to see."""
    table = readable_table(engine, table_id, player.id)
    return as_json_lines(readable_hands(engine, table.id, player.id, query.after))


@routes.get("/api/tables/<table_id>/hands.phhs", refusals=(400, 403, 404))
def download_poker_hands(player: Player, engine: Engine, table_id: str, query: Since) -> TextFile:
    """Every finished hand of poker, in the PHH format. Cards never seen are `????`."""
    table = readable_table(engine, table_id, player.id)
    export = exporter_of(engine, table.game_type, "phh")
    return as_phhs(readable_hands(engine, table.id, player.id, query.after), export)


def readable_hands(
    engine: Engine, table_id: str, player_id: str, after: int = 0
) -> Iterator[Found]:
    """Oldest first, up to the last that had ended when this began."""
    last = None
    while last is None or after < last:
        # A download can be slow, and meanwhile the table may end or the caller be removed.
        try:
            table = readable_table(engine, table_id, player_id)
        except Refusal:
            return
        last = table.hands if last is None else last
        hands = engine.history.hands(table, after, min(HANDS_READ_AT_ONCE, last - after))
        if not hands:
            return
        for hand in hands:
            if may_read(engine, table, hand, player_id):
                yield table.id, hand_with_events(engine, table, hand, player_id)
            else:
                yield None
        after = hands[-1].number


def as_json_lines(hands: Iterable[Found]) -> JsonLines:
    def line(table_id: str, hand: Hand) -> bytes:
        return encode_json({**hand, "tableId": table_id}) + b"\n"

    return JsonLines("hands.jsonl", (line(*found) if found else b"" for found in hands))


def as_phhs(hands: Iterable[Found], export: Exporter) -> TextFile:
    places = count(1)

    def section(table_id: str, hand: Hand) -> bytes:
        text = as_text(hand, export)
        return f"[{next(places)}]\n{text}table = {toml_text(table_id)}\n\n".encode()

    return TextFile("hands.phhs", (section(*found) if found else b"" for found in hands))
