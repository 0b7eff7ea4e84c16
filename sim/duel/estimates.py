"""Results with their 95% intervals.

Games that share a deal, or a draw of the tables, share their luck. So the unit is a group of them.
"""

from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple

_Z = 1.959964
_T_FOR_FEW_GROUPS = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776}

Groups = Sequence[Sequence[float]]


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None


def mean_of(groups: Groups) -> Estimate:
    """Student's interval, which one group is too few to give."""
    mean, variance = _mean_and_its_variance(groups)
    if len(groups) < 2:
        return Estimate(mean, None)
    margin = _student_t(len(groups)) * sqrt(variance)
    return Estimate(mean, (mean - margin, mean + margin))


def share_of(groups: Groups) -> Estimate:
    """Wilson's interval, which holds near 0 and 1, widened if a group's games tend to agree."""
    share, variance = _mean_and_its_variance(groups)
    spread = share * (1 - share)
    trials: float = sum(map(len, groups)) if spread and len(groups) > 1 else len(groups)
    if variance and len(groups) > 1:
        trials = min(trials, spread / variance * (_Z / _student_t(len(groups))) ** 2)
    pull = _Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * spread + pull**2 / 4) / (1 + pull)
    return Estimate(share, (max(0.0, centre - margin), min(1.0, centre + margin)))


def _student_t(groups: int) -> float:
    """The 97.5th percentile. Past the table, its series is right to within 0.2%."""
    freedom = groups - 1
    series = _Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3
    return _T_FOR_FEW_GROUPS.get(groups, series)


def _mean_and_its_variance(groups: Groups) -> tuple[float, float]:
    games = sum(map(len, groups))
    mean = fsum(map(fsum, groups)) / games
    squares = fsum((fsum(group) - mean * len(group)) ** 2 for group in groups)
    return mean, squares * len(groups) / max(len(groups) - 1, 1) / games**2
