"""What a change does outside its table. The engine applies these in the table's own commit."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from realtime.games.actions import Action
from realtime.games.game import Strategy, View
from realtime.table.reports import Report
from realtime.table.state import Occupant, SeatName

# Why a game counts as a loss that was not played out, or does not count at all.
ResultReason = Literal[
    "left",
    "ended_table",
    "removed",
    "opponent_removed",
    "ended_by_host",
    "ended_by_operator",
    "abandoned",
    "never_played",
]


class BringChips(msgspec.Struct):
    """From a person's wallet or, for a bot, from the house."""

    owner: Occupant
    chips: int


class ReturnChips(msgspec.Struct):
    owner: Occupant
    chips: int


class CollectRake(msgspec.Struct):
    chips: int


class RecordResult(msgspec.Struct):
    """`won` is None for a game that does not count."""

    player_id: str
    game_id: str
    seat: SeatName
    won: bool | None
    reason: ResultReason | None = None
    details: dict[str, Any] = {}


class RecordSession(msgspec.Struct):
    """How a player has done so far at a cash game that they are leaving."""

    player_id: str
    hands: int
    net: int


class SpendLink(msgspec.Struct):
    key: str
    player_id: str


class WithdrawInvite(msgspec.Struct):
    player_id: str


class DropLinks(msgspec.Struct):
    pass


class RecordPlayer(msgspec.Struct):
    """This player has been dealt in, and so may read the table's past hands."""

    player_id: str


class PastHand(msgspec.Struct):
    """A finished hand, to be kept."""

    number: int
    ended_at: float
    game_id: str | None
    seat_names: list[SeatName]
    players: list[str | None]
    # JSON, as the game gave it.
    summary: bytes
    pages: list[bytes]
    # With chips: what each seated player had won or lost at the table by then.
    nets: dict[str, int] = {}


class Search(msgspec.Struct):
    """Have a slow bot choose its move, away from the event loop."""

    turn: int
    strategy: Strategy
    view: View
    legal: Sequence[Action]
    seed: int


class ReportIllegalBot(msgspec.Struct):
    pass


Effect = (
    BringChips
    | ReturnChips
    | CollectRake
    | RecordResult
    | RecordSession
    | SpendLink
    | WithdrawInvite
    | DropLinks
    | RecordPlayer
    | PastHand
    | Search
    | ReportIllegalBot
    | Report
)
