"""Targets, points, bags and the end of the game."""

from collections.abc import Sequence
from typing import Final

import msgspec

from realtime.games.spades.cards import clockwise_from, team_of
from realtime.games.spades.deal import Deal, Trick
from realtime.games.spades.shapes import Bid

WINNING_SCORE: Final = 250
BLIND_NIL_DEFICIT: Final = 100
BAG_LIMIT: Final = 10
BAG_PENALTY: Final = 100
NIL_STAKES: Final[dict[Bid | None, int]] = {"nil": 50, "blind_nil": 100}
# Players who agree to can keep a game going for ever; its state must not grow with it.
HANDS_REMEMBERED: Final = 100


class TeamResult(msgspec.Struct, frozen=True, gc=False):
    """What one hand did to one team. `points` leaves out the bag penalty."""

    target: int | None
    points: int
    new_bags: int
    score_before: int
    bags_before: int

    @property
    def penalties(self) -> int:
        return (self.bags_before + self.new_bags) // BAG_LIMIT

    @property
    def score_after(self) -> int:
        return self.score_before + self.points - BAG_PENALTY * self.penalties

    @property
    def bags_after(self) -> int:
        return (self.bags_before + self.new_bags) % BAG_LIMIT


class HandResult(msgspec.Struct, frozen=True, gc=False):
    number: int
    bids: tuple[Bid | None, ...]
    tricks_won: tuple[int, ...]
    last_trick: Trick
    teams: tuple[TeamResult, ...]


def team_targets(bids: Sequence[Bid | None], opener: int) -> list[int | None]:
    """The last number that each team named. None for a double nil, and until all have bid."""
    targets: list[int | None] = [None, None]
    if None not in bids:
        for seat in clockwise_from(opener):
            if isinstance(bid := bids[seat], int):
                targets[team_of(seat)] = bid
    return targets


def team_points(
    team: int, target: int | None, bids: Sequence[Bid | None], tricks_won: Sequence[int]
) -> tuple[int, int]:
    """A team's points for a hand, before any bag penalty, and its new bags."""
    target = target or 0
    extra = tricks_won[team] + tricks_won[team + 2] - target
    points = 10 * target + extra if extra >= 0 else -10 * target
    for seat in (team, team + 2):
        stake = NIL_STAKES.get(bids[seat], 0)
        points += -stake if tricks_won[seat] else stake
    return points, max(extra, 0)


def winning_team(scores: Sequence[int]) -> int | None:
    if scores[0] == scores[1] or max(map(abs, scores)) < WINNING_SCORE:
        return None
    return scores.index(max(scores))


class Scoreboard(msgspec.Struct, kw_only=True):
    scores: tuple[int, ...] = (0, 0)
    bags: tuple[int, ...] = (0, 0)
    history: list[HandResult] = []

    @property
    def winner(self) -> int | None:
        return winning_team(self.scores)

    def team_far_behind(self) -> int | None:
        if abs(self.scores[0] - self.scores[1]) < BLIND_NIL_DEFICIT:
            return None
        return self.scores.index(min(self.scores))

    def record(self, deal: Deal) -> HandResult:
        """Score a deal whose last trick has been taken."""
        teams = []
        for team, target in enumerate(team_targets(deal.bids, deal.opener)):
            points, bags = team_points(team, target, deal.bids, deal.tricks_won)
            teams.append(TeamResult(target, points, bags, self.scores[team], self.bags[team]))
        result = HandResult(
            deal.number, tuple(deal.bids), tuple(deal.tricks_won), deal.tricks[-1], tuple(teams)
        )
        self.scores = tuple(team.score_after for team in teams)
        self.bags = tuple(team.bags_after for team in teams)
        self.history = [*self.history, result][-HANDS_REMEMBERED:]
        return result
