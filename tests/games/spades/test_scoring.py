from random import Random

import msgspec
import pytest

from realtime.games.spades.scoring import HANDS_REMEMBERED, TeamResult, team_points, winning_team
from tests.games.spades.table import bid, new_game, play_out

RULES = new_game().rules


@pytest.mark.parametrize(
    ("bids", "target", "tricks", "points", "bags"),
    [
        ((3, 7), 7, (3, 4), 70, 0),
        ((3, 7), 7, (5, 4), 72, 2),
        ((3, 7), 7, (2, 4), -70, 0),
        ((3, 0), 0, (2, 1), 3, 3),
        (("nil", 4), 4, (0, 4), 90, 0),
        (("nil", 4), 4, (1, 4), -9, 1),
        (("nil", 4), 4, (1, 3), -10, 0),
        (("blind_nil", 4), 4, (0, 3), 60, 0),
        (("blind_nil", "nil"), None, (2, 0), -48, 2),
    ],
)
def test_a_teams_points(bids, target, tricks, points, bags):
    all_bids, all_tricks = (1, bids[0], 1, bids[1]), (0, tricks[0], 0, tricks[1])
    assert team_points(1, target, all_bids, all_tricks, RULES) == (points, bags)


def test_one_hand_can_cost_two_bag_penalties():
    result = TeamResult(
        target=0, points=13, new_bags=13, score_before=0, bags_before=9, bag_limit=10
    )
    assert (result.penalties, result.score_after, result.bags_after) == (2, -187, 2)


@pytest.mark.parametrize(
    ("scores", "winner"),
    [
        ((249, -249), None),
        ((250, 249), 0),
        ((260, 270), 1),
        ((-250, -249), 1),
        ((-260, -300), 0),
        ((300, 300), None),
        ((-250, -250), None),
    ],
)
def test_the_end_of_the_game(scores, winner):
    assert winning_team(scores, 1, RULES) == winner


def test_a_game_that_never_ends_stops_growing():
    game, rng, sizes = new_game(), Random(0), []
    for _ in range(3 * HANDS_REMEMBERED):
        game.board.scores = (0, 0)
        game.deal(rng)
        bid(game, 3, 3, 6, 6)
        play_out(game)
        sizes.append(len(msgspec.msgpack.encode(game)))
    assert sizes[-1] < 1.05 * sizes[HANDS_REMEMBERED] < 25_000
    assert [hand["handNumber"] for hand in game.view(None)["handHistory"]] == [*range(201, 301)]
