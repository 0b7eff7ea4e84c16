"""Points, bags and the end of the game."""

from collections.abc import Sequence
from typing import Final

import msgspec

from realtime.games.spades.bidding import team_targets
from realtime.games.spades.deal import Deal, Trick
from realtime.games.spades.rules import BAG_PENALTY, BLIND_NIL_DEFICIT, Rules
from realtime.games.spades.shapes import Bid

# Players who agree to can keep a game going for ever; its state must not grow with it.
HANDS_REMEMBERED: Final = 100


class TeamResult(msgspec.Struct, frozen=True, gc=False):
    """What one hand did to one team. `points` leaves out the bag penalty."""

    target: int | None
    points: int
    new_bags: int
    score_before: int
    bags_before: int
    bag_limit: int | None

    @property
    def penalties(self) -> int:
        return (self.bags_before + self.new_bags) // self.bag_limit if self.bag_limit else 0

    @property
    def score_after(self) -> int:
        return self.score_before + self.points - BAG_PENALTY * self.penalties

    @property
    def bags_after(self) -> int:
        return self.bags_before + self.new_bags - self.penalties * (self.bag_limit or 0)


class HandResult(msgspec.Struct, frozen=True, gc=False):
    number: int
    bids: tuple[Bid | None, ...]
    tricks_won: tuple[int, ...]
    last_trick: Trick
    teams: tuple[TeamResult, ...]


def team_points(
    team: int,
    target: int | None,
    bids: Sequence[Bid | None],
    tricks_won: Sequence[int],
    rules: Rules,
) -> tuple[int, int]:
    """A team's points for a hand, before any bag penalty, and its new bags."""
    points = bags = towards_target = 0
    for seat in (team, team + 2):
        bid, tricks = bids[seat], tricks_won[seat]
        if isinstance(bid, str):
            stake = rules.nil_points * (2 if bid == "blind_nil" else 1)
            points += -stake if tricks else stake
        if isinstance(bid, str) and not rules.failed_nil_counts:
            bags += tricks
        else:
            towards_target += tricks
    target = target or 0
    if towards_target < target:
        points -= 10 * target
    else:
        points += 200 if rules.ten_for_200 and target >= 10 else 10 * target
        bags += towards_target - target
    return points + bags, bags


def winning_team(scores: Sequence[int], hands_played: int, rules: Rules) -> int | None:
    low, high = sorted(scores)
    over = (
        high >= rules.target_score
        or (rules.losing_score is not None and low <= rules.losing_score)
        or (rules.max_hands is not None and hands_played >= rules.max_hands)
    )
    return scores.index(high) if over and low != high else None


class Scoreboard(msgspec.Struct, kw_only=True):
    scores: tuple[int, ...] = (0, 0)
    bags: tuple[int, ...] = (0, 0)
    history: list[HandResult] = []

    def winner(self, rules: Rules) -> int | None:
        return winning_team(self.scores, self.history[-1].number if self.history else 0, rules)

    def blind_team(self, rules: Rules) -> int | None:
        """The team that may bid blind nil on the next hand."""
        if not rules.blind_nil or abs(self.scores[0] - self.scores[1]) < BLIND_NIL_DEFICIT:
            return None
        return self.scores.index(min(self.scores))

    def record(self, deal: Deal, rules: Rules) -> HandResult:
        """Score a deal whose last trick has been taken."""
        teams = []
        for team, target in enumerate(team_targets(deal.bids, deal.opener, rules)):
            points, bags = team_points(team, target, deal.bids, deal.tricks_won, rules)
            before = self.scores[team], self.bags[team]
            teams.append(TeamResult(target, points, bags, *before, rules.bag_limit))
        result = HandResult(
            deal.number, tuple(deal.bids), tuple(deal.tricks_won), deal.tricks[-1], tuple(teams)
        )
        self.scores = tuple(team.score_after for team in teams)
        self.bags = tuple(team.bags_after for team in teams)
        self.history = [*self.history, result][-HANDS_REMEMBERED:]
        return result
