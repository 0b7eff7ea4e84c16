"""From the legs that count to each bot's result, and to who beats whom."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean

from sim.duel.contest import Contest
from sim.duel.estimates import Estimate, Groups, mean_of, share_of
from sim.duel.referee import LegResult
from sim.duel.schedule import Leg

_Played = tuple[Leg, LegResult]


@dataclass
class Standing:
    bot: int
    name: str
    games: int
    result: Estimate
    # Equal results share a place.
    place: int = 0
    # By the other bot. In pairs, the result of their games. At full tables, this bot's lead.
    versus: dict[int, Estimate] = field(default_factory=dict)
    # The bots against which the whole of that interval lies on one side of even.
    beats: list[int] = field(default_factory=list)
    loses_to: list[int] = field(default_factory=list)


def standings_of(contest: Contest) -> list[Standing]:
    """Best first."""
    if contest.abandoned:
        return []
    full_tables = contest.plan.full_tables
    estimate = mean_of if contest.in_chips else share_of
    of_bot: defaultdict[int, list[_Played]] = defaultdict(list)
    of_pair: defaultdict[frozenset[int], list[_Played]] = defaultdict(list)
    for leg, result in contest.results().items():
        of_pair[frozenset(leg.lineup)].append((leg, result))
        for bot in result.scores:
            of_bot[bot].append((leg, result))
    groups = {bot: _grouped(bot, of_bot[bot], full_tables) for bot in contest.still_in}
    standings = [
        Standing(bot, contest.entrants[bot].name, sum(map(len, scores)), estimate(scores))
        for bot, scores in groups.items()
    ]
    standings.sort(key=lambda standing: -standing.result.value)
    for standing in standings:
        standing.place = 1 + sum(o.result.value > standing.result.value for o in standings)

    means = {bot: [fmean(group) for group in scores] for bot, scores in groups.items()}
    even = 0 if full_tables or contest.in_chips else 0.5
    for one, other in combinations(standings, 2):
        if full_tables:
            lead = _lead(means[one.bot], means[other.bot], groups[one.bot])
        else:
            lead = estimate(_grouped(one.bot, of_pair[frozenset((one.bot, other.bot))], False))
        _compare(one, other, lead, even)
        _compare(other, one, _mirrored(lead, even), even)
    return standings


def _grouped(bot: int, played: Iterable[_Played], full_tables: bool) -> Groups:
    """A bot's scores by deal, or at full tables by draw."""
    groups: defaultdict[int, array[float]] = defaultdict(lambda: array("d"))
    for leg, result in played:
        for deal, score in zip(leg.deals, result.scores[bot], strict=True):
            groups[leg.deals.start if full_tables else deal].append(score)
    return list(groups.values())


def _lead(ours: Sequence[float], theirs: Sequence[float], groups: Groups) -> Estimate:
    """Draw by draw, since in each the two held the same cards. A longer draw weighs more."""
    usual = fmean(map(len, groups))
    draws = zip(ours, theirs, groups, strict=True)
    return mean_of([[(our - their) * len(group) / usual] for our, their, group in draws])


def _mirrored(estimate: Estimate, even: float) -> Estimate:
    value, interval = estimate
    return Estimate(2 * even - value, interval and (2 * even - interval[1], 2 * even - interval[0]))


def _compare(standing: Standing, other: Standing, estimate: Estimate, even: float) -> None:
    standing.versus[other.bot] = estimate
    if estimate.interval and estimate.interval[0] > even:
        standing.beats.append(other.bot)
    elif estimate.interval and estimate.interval[1] < even:
        standing.loses_to.append(other.bot)
