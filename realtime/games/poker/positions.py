"""Where the button and the blinds go. The big blind always moves on, so nobody skips it."""

from bisect import bisect_right
from collections.abc import Sequence

import msgspec


class Positions(msgspec.Struct, frozen=True, gc=False):
    button: int
    small_blind: int | None
    big_blind: int


def clockwise_after(seat: int, seats: Sequence[int]) -> list[int]:
    in_order = sorted(seats)
    first = bisect_right(in_order, seat)
    return in_order[first:] + in_order[:first]


def next_positions(seats: Sequence[int], last: Positions | None) -> Positions:
    """The positions for a hand among `seats`, which are in rising order."""
    first_small_blind = seats[0] if len(seats) == 2 else seats[1]
    pivot = last.big_blind if last else first_small_blind
    order = clockwise_after(pivot, seats)
    if len(seats) == 2:
        return Positions(button=order[1], small_blind=order[1], big_blind=order[0])
    if pivot in seats:
        return Positions(button=order[-2], small_blind=pivot, big_blind=order[0])
    return Positions(button=order[-1], small_blind=None, big_blind=order[0])
