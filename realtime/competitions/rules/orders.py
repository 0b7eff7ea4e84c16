"""What comes out of a competition: orders for its tables, payments, and news for its players."""

from random import Random
from typing import Literal

import msgspec

from realtime.runtime.wire import ServerMessage
from realtime.table.formats.controlled import Place

SeatingReason = Literal[
    "start", "late_entry", "balance", "table_broken", "round", "chosen", "matched"
]


class _Order(msgspec.Struct, tag=True, array_like=True):
    table_id: str


class Seat(_Order):
    places: list[Place]
    reason: SeatingReason
    # With a name, the table is opened first.
    new_table_name: str | None = None


class Unseat(_Order):
    entrant_id: str


class NextHand(_Order):
    small_blind: int
    big_blind: int
    ante: int


class Close(_Order):
    pass


Order = Seat | Unseat | NextHand | Close


class Placed(ServerMessage):
    """To somebody who is knocked out, and to everybody at the end, when it is `final`."""

    type = "PLACED"
    competition_id: str
    place: int
    prize: int
    final: bool


class Cancelled(ServerMessage):
    type = "COMPETITION_CANCELLED"
    competition_id: str
    refund: int


class Step(msgspec.Struct):
    """One change to a competition: what it is given, and what it comes to besides orders."""

    wall_time: float
    rng: Random
    # Chips into a player's wallet or, if below zero, out of it.
    payments: list[tuple[str, int]] = []
    news: list[tuple[str, ServerMessage]] = []
