"""A freezeout's structure: its levels of blinds, and its prizes."""

import math
from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta

from realtime.runtime.refusal import Refusal

MAX_LEVELS = 100
MAX_BLIND = 10**9
STARTING_BIG_BLINDS = 100
# A tournament tends to end when all its chips come to about this many big blinds.
FINAL_BIG_BLINDS = 20
BREAK_MINUTES, MINUTES_BETWEEN_BREAKS = 5, 60
LONGEST_BREAK_MINUTES = 60
_ROUND_AMOUNTS = (10, 12, 16, 20, 24, 30, 40, 50, 60, 80, 100)

Blind = Annotated[int, Meta(ge=0, le=MAX_BLIND)]


class Level(msgspec.Struct, rename="camel", frozen=True, forbid_unknown_fields=True, gc=False):
    minutes: Annotated[float, Meta(ge=0.01, le=1440)]
    small_blind: Blind = 0
    big_blind: Blind = 0
    ante: Blind = 0
    is_break: bool = False


Levels = Annotated[list[Level], Meta(min_length=1, max_length=MAX_LEVELS)]


def check_levels(levels: Sequence[Level]) -> None:
    for number, level in enumerate(levels, 1):
        if not level.is_break and level.big_blind <= level.small_blind:
            message = f"At level {number}, bigBlind must be greater than smallBlind."
            raise Refusal(400, "INVALID_LEVELS", message)
        if level.is_break and level.minutes > LONGEST_BREAK_MINUTES:
            message = f"Level {number} is a break of over {LONGEST_BREAK_MINUTES} minutes."
            raise Refusal(400, "INVALID_LEVELS", message)
    if levels[-1].is_break:
        raise Refusal(400, "INVALID_LEVELS", "The last level cannot be a break.")


def plan_levels(minutes: float, entrants: int, starting_chips: int) -> list[Level]:
    """Blinds that grow at an even rate, so that play ends after about `minutes`."""
    first = max(starting_chips / STARTING_BIG_BLINDS, 2)
    last = max(max(entrants, 2) * starting_chips / FINAL_BIG_BLINDS, 2 * first)
    count = max(round(math.log(last / first, 1.5)) + 1, 4)
    breaks = max(int(minutes // MINUTES_BETWEEN_BREAKS) - 1, 0)
    breaks = min(breaks, count - 1)
    each = max(round((minutes - breaks * BREAK_MINUTES) / count, 2 if minutes < count else 0), 0.01)
    breaks_before = {count * n // (breaks + 1) for n in range(1, breaks + 1)}
    levels = []
    for index in range(count):
        if index in breaks_before:
            levels.append(Level(BREAK_MINUTES, is_break=True))
        big = _round_amount(first * (last / first) ** (index / (count - 1)))
        levels.append(Level(each, big // 2, big, big // 10 if index >= count // 3 else 0))
    return levels


def level_at(levels: Sequence[Level], index: int) -> Level:
    """Past the last level the blinds double each time, so that every tournament ends."""
    if index < len(levels):
        return levels[index]
    last = levels[-1]
    times = min(1 << min(index - len(levels) + 1, 30), MAX_BLIND // last.big_blind)
    return Level(last.minutes, last.small_blind * times, last.big_blind * times, last.ante * times)


def paid_places(entrants: int) -> int:
    return 1 if entrants <= 4 else 2 if entrants <= 7 else max(3, entrants * 15 // 100)


def prizes(entrants: int, buy_in: int) -> list[int]:
    """By place. Second gets half of what first does, third a third, and so on."""
    if not (entrants and buy_in):
        return []
    pool, places = entrants * buy_in, range(1, paid_places(entrants) + 1)
    first = pool / sum(1 / place for place in places)
    others = [int(first / place) for place in places[1:]]
    return [pool - sum(others), *others]


def _round_amount(amount: float) -> int:
    if amount < 10:
        return 2 * round(amount / 2)
    unit: int = 10 ** (len(str(int(amount))) - 2)
    return unit * min(_ROUND_AMOUNTS, key=lambda leading: abs(leading * unit - amount))
