"""The strong bot's search: try each card on deals that fit what is known, and keep the best."""

from collections.abc import Sequence
from math import tanh
from random import Random

from realtime.games.actions import Action
from realtime.games.game import View
from realtime.games.spades.bots import strong
from realtime.games.spades.bots.card_sets import ALL_CARDS, BELOW, members
from realtime.games.spades.bots.position import Position
from realtime.games.spades.bots.sampling import sample_hands
from realtime.games.spades.bots.tactics import pick_card
from realtime.games.spades.cards import SUIT_OF, TEAMS, team_of
from realtime.games.spades.moves import PLAY
from realtime.games.spades.scoring import TeamResult, team_points, winning_team

# Effort is counted in cards played, not in time, so that a seed always gives the same move.
_CARDS_PER_MOVE = 6000
_MOST_DEALS = 60
# A lead of this many points is taken to win about seven games in eight.
_POINTS_SCALE = 180
# Bags cost nothing until the limit, which a short game may never reach: the first weigh least.
_BAG_WEIGHT = 70


def search(view: View, legal: Sequence[Action], rng: Random) -> Action:
    if view["phase"] != "playing" or len(legal) == 1:
        return strong.choose(view, legal, rng)
    position = Position.seen_in(view)
    by_rule = pick_card(position)
    # The rule's own card comes first, so that it wins a tie.
    totals = dict.fromkeys(_distinct_cards(position, by_rule), 0.0)
    if len(totals) == 1:
        return PLAY[by_rule]
    deals = _CARDS_PER_MOVE // (len(totals) * (4 * position.tricks_left - position.down))
    for _ in range(min(deals, _MOST_DEALS)):
        hands = sample_hands(position, view, rng)
        for card in totals:
            trial = position.with_hands(hands)
            trial.play(card)
            while trial.tricks_left:
                trial.play(pick_card(trial))
            totals[card] += _chance_to_win(trial, view, team_of(position.turn))
    return PLAY[max(totals, key=totals.__getitem__)]


def _distinct_cards(position: Position, first: int) -> list[int]:
    """The legal cards, less any that no live card separates from one already listed."""
    live = ALL_CARDS & ~position.gone & ~position.hands[position.turn]
    if position.down:
        live |= 1 << position.best_card
    by_standing: dict[tuple[int, int], int] = {}
    for card in (first, *members(position.playable())):
        by_standing.setdefault((SUIT_OF[card], live & BELOW[card]), card)
    return list(by_standing.values())


def _chance_to_win(end: Position, view: View, us: int) -> float:
    """Estimate, from a hand that is played out, the chance that team `us` takes the game."""
    rules = end.rules
    results = [
        TeamResult(
            target,
            *team_points(team, target, end.bids, end.won, rules),
            view["scores"][TEAMS[team]],
            view["bags"][TEAMS[team]],
            rules.bag_limit,
        )
        for team, target in enumerate(end.targets)
    ]
    winner = winning_team([result.score_after for result in results], view["handNumber"], rules)
    worth = [result.score_after - _bag_burden(result) for result in results]
    chance = 0.5 + 0.5 * tanh((worth[us] - worth[1 - us]) / _POINTS_SCALE)
    # Points still break ties between lines that all win, or all lose.
    return chance if winner is None else 0.9 * (winner == us) + 0.1 * chance


def _bag_burden(result: TeamResult) -> float:
    return _BAG_WEIGHT * (result.bags_after / result.bag_limit) ** 2 if result.bag_limit else 0
