"""Who sits where, for which deals. Every bot plays every deal from each side of the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import ceil
from random import Random

from sim.duel.plan import Plan

# The most deals in a leg. A file is loaded afresh for each, and a leg is one worker's job.
_HANDS_PER_LEG = 500
_MATCHES_PER_LEG = 25
# Whom a bot sits beside matters, so full tables are drawn anew at least this often.
_DRAWS = 20
TRIAL_DEAL = -1


@dataclass(frozen=True)
class Leg:
    """A run of deals with the same bot in each seat, so that no bot sees a deal twice in it."""

    # An index into the entrants, for each seat.
    lineup: tuple[int, ...]
    deals: range
    # Differs between legs on the same deals, so that a bot's own luck is not repeated with them.
    number: int


def legs_for(plan: Plan, bots: Sequence[int], in_chips: bool) -> list[Leg]:
    most = _HANDS_PER_LEG if in_chips else _MATCHES_PER_LEG
    return list((_full_tables if plan.full_tables else _pairs)(plan, bots, most))


def games_in_all(plan: Plan, bots: int) -> int:
    if plan.full_tables:
        return bots * _deals_at_full_tables(plan, bots)
    return plan.games * bots * (bots - 1) // 2


def _pairs(plan: Plan, bots: Sequence[int], most: int) -> Iterator[Leg]:
    for first in range(0, ceil(plan.games / 2), most):
        for low, high in combinations(bots, 2):
            # The same whoever has forfeited, so that a leg that was played still stands.
            pair_number = high * (high - 1) // 2 + low
            for shift in (0, 1):
                # The last deal of an odd number of games has no twin.
                if deals := range(first, min(first + most, (plan.games + 1 - shift) // 2)):
                    yield Leg(_lineup(plan, (low, high), shift), deals, 2 * pair_number + shift)


def _full_tables(plan: Plan, bots: Sequence[int], most: int) -> Iterator[Leg]:
    """The bots stand in a ring, and each run of neighbours in it makes a table."""
    deals = _deals_at_full_tables(plan, len(bots))
    draws = max(min(deals, _DRAWS), ceil(deals / most))
    for first, end in pairwise(deals * draw // draws for draw in range(draws + 1)):
        ring = Random(f"{plan.seed}:seats:{first}").sample(bots, len(bots))
        for shift in range(len(ring)):
            yield Leg(_lineup(plan, ring, shift), range(first, end), shift)


def _deals_at_full_tables(plan: Plan, bots: int) -> int:
    return ceil(plan.games / min(bots, plan.seats))


def _lineup(plan: Plan, ring: Sequence[int], shift: int) -> tuple[int, ...]:
    return tuple(ring[(seat + shift) % len(ring)] for seat in range(plan.seats))
