"""Who is dealt in, and at what price, so that dodging a blind gains nothing."""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

import msgspec

from realtime.games.poker.positions import clockwise_after

_FEWEST_TO_MAKE_OTHERS_WAIT: Final = 3


class Debt(msgspec.Struct, gc=False):
    """A big blind that a player has yet to pay."""

    # False for one who has missed a blind, or who left and came back.
    newcomer: bool
    posting: bool = False


class Lineup(NamedTuple):
    seats: list[int]  # Dealt in, in rising order.
    posting: list[int]  # Those of them who post a big blind out of turn.


def next_lineup(ready: list[int], debts: Mapping[int, Debt], last_big_blind: int) -> Lineup:
    """Which of `ready`, who have chips and are not sitting out, play the next hand."""
    if len(ready) < _FEWEST_TO_MAKE_OTHERS_WAIT:
        return Lineup(ready, [])
    big_blind = clockwise_after(last_big_blind, ready)[0]
    owing = [seat for seat in ready if seat in debts and seat != big_blind]
    if len(ready) - len(owing) < _FEWEST_TO_MAKE_OTHERS_WAIT:
        return Lineup(ready, [seat for seat in owing if not debts[seat].newcomer])
    posting = [seat for seat in owing if debts[seat].posting]
    return Lineup([seat for seat in ready if seat not in owing or seat in posting], posting)


def passed_over(seats: Sequence[int], last_big_blind: int, big_blind: int) -> list[int]:
    """Those of `seats` that the big blind skipped on its way."""
    order = clockwise_after(last_big_blind, seats)
    return order[: order.index(big_blind)]
