from pathlib import Path
from random import Random

import pytest

from examples import hearts
from examples.hearts import Hearts
from realtime.games.actions import random_action
from realtime.games.catalogue import load_games
from realtime.games.conformance import check_game
from realtime.games.sample import sample_game


def other_hands(game, viewer):
    held = [game.hands[seat] + game.passed.get(seat, []) for seat in range(4) if seat != viewer]
    return [card for hand in held for card in hand]


def playing(*hands, **state):
    game = sample_game(Hearts)
    game.hands, game.turn = [hand.split() for hand in hands], 0
    for name, value in state.items():
        setattr(game, name, value)
    return game


def play(game, cards):
    for card in cards.split():
        assert card in offered(game)
        game.apply(game.turn, {"type": "play", "card": card})


def offered(game):
    return [action["card"] for action in game.legal(game.turn)]


def test_it_conforms_and_keeps_every_card_secret():
    assert check_game(Hearts, {"losingScore": 60}, secrets=other_hands, games=2) > 400


def test_it_loads_as_a_plug_in_and_is_short():
    path = Path(hearts.__file__)
    assert load_games([path])["hearts"].__name__ == "Hearts"
    assert len(path.read_text().splitlines()) < 250


@pytest.mark.parametrize(("hands_before", "step"), [(0, 1), (1, 3), (2, 2), (4, 1)])
def test_all_pass_at_once_in_any_order(hands_before, step):
    game = sample_game(Hearts)
    game.hand_number = hands_before
    game.deal(Random(0))
    given = [hand[:3] for hand in game.hands]
    for seat in (2, 0, 3, 1):
        assert seat in game.to_act()
        game.apply(seat, {"type": "pass", "cards": given[seat]})
    assert all(set(given[seat]) <= set(game.hands[(seat + step) % 4]) for seat in range(4))
    assert offered(game) == ["2C"]


def test_every_fourth_hand_has_no_pass():
    game = sample_game(Hearts)
    game.hand_number = 3
    game.deal(Random(0))
    assert offered(game) == ["2C"]


def test_no_points_on_the_first_trick_and_no_heart_led_until_broken():
    game = playing("2C 3D 2H", "QS AH 4D", "AC 5S 3H", "3C 6S 4H")
    play(game, "2C")
    assert offered(game) == ["4D"]
    play(game, "4D AC 3C")
    assert offered(game) == ["5S"]
    play(game, "5S 6S 2H QS")
    assert (game.points, game.hearts_broken) == ([0, 14, 0, 0], True)


@pytest.mark.parametrize(
    ("points", "scores", "winners"),
    [([25, 0, 0, 0], [80, 116, 26, 26], [2, 3]), ([20, 5, 0, 0], [101, 95, 0, 0], [2, 3])],
)
def test_the_moon_is_shot_only_with_every_point(points, scores, winners):
    game = playing("AH", "2D", "3D", "4D", points=points, scores=[80, 90, 0, 0], last_trick=[None])
    play(game, "AH 2D 3D 4D")
    assert (game.scores, game.outcome().winners) == (scores, winners)


def test_a_hand_is_worth_26_points_or_78():
    for seed in range(100):
        game, rng = sample_game(Hearts), Random(seed)
        game.deal(rng)
        while due := game.to_act():
            game.apply(due[0], random_action(game.legal(due[0]), rng))
        assert sum(game.scores) in (26, 78)
