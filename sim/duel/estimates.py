"""A duel's result with its 95% interval. Two games share each deal, so a pair is the unit."""

from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple

_Z = 1.959964


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None


def mean_of(pairs: Sequence[Sequence[float]]) -> Estimate:
    """The normal interval, which one pair is too few to give."""
    mean, variance = _mean_and_its_variance(pairs)
    margin = _Z * sqrt(variance)
    return Estimate(mean, (mean - margin, mean + margin) if len(pairs) > 1 else None)


def share_of(pairs: Sequence[Sequence[float]]) -> Estimate:
    """Wilson's interval, which holds near 0 and 1, widened if a pair's games tend to agree."""
    share, variance = _mean_and_its_variance(pairs)
    spread = share * (1 - share)
    trials: float = sum(map(len, pairs)) if spread else len(pairs)
    if variance:
        trials = min(trials, spread / variance)
    pull = _Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * spread + pull**2 / 4) / (1 + pull)
    return Estimate(share, (max(0.0, centre - margin), min(1.0, centre + margin)))


def _mean_and_its_variance(pairs: Sequence[Sequence[float]]) -> tuple[float, float]:
    games = sum(map(len, pairs))
    # fsum's answer does not depend on the order in which the workers finished.
    mean = fsum(map(sum, pairs)) / games
    squares = fsum((sum(pair) - mean * len(pair)) ** 2 for pair in pairs)
    return mean, squares * len(pairs) / max(len(pairs) - 1, 1) / games**2
