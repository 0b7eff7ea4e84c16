"""What a table tells the competition, or the queue, that controls it."""

from typing import Literal

import msgspec

# "spared" is for somebody whose partner forfeited, if they did not come together.
Result = Literal["won", "drew", "lost", "forfeited", "spared"]


class HandPlayed(msgspec.Struct):
    """A tournament table now waits to be told to deal again."""

    stacks: dict[str, int]
    big_blind_seat: int


class GameDecided(msgspec.Struct):
    """Each side's results, by entrant. Bots that only fill a seat are left out."""

    sides: list[dict[str, Result]]
    by_forfeit: bool
    # Whether a person took every seat.
    among_people: bool


class SeatFreed(msgspec.Struct):
    entrant_id: str


class TableLost(msgspec.Struct):
    """The table has gone, and what was being played there is void."""


Report = HandPlayed | GameDecided | SeatFreed | TableLost
