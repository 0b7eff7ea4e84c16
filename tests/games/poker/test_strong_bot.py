from random import Random

import pytest

from realtime.games.actions import match_action, random_action
from realtime.games.poker import Poker
from realtime.games.poker.bots.ranges import equity, has_draw, sample_showdowns
from realtime.games.poker.ranking import bits_of
from realtime.games.sample import sample_game
from tests.games.cash_table import PokerHand

choose = Poker.bots["strong"].choose


def choices(hand):
    (seat,) = hand.game.to_act()
    view, legal = hand.game.view(seat), hand.game.legal(seat)
    return {choose(view, legal, Random(seed))["type"] for seed in range(20)}


def test_it_opens_more_hands_from_a_later_seat():
    holes = "2s3h 2c3d Ks9h 4s5h 4c5d Kd9c"
    assert choices(PokerHand([200] * 6, holes=holes)) == {"fold"}
    assert choices(PokerHand([200] * 6, holes=holes).play("p3 f, p4 f, p5 f")) == {"raise"}


def test_it_calls_a_short_all_in_with_more_hands_than_a_deep_one():
    def facing(stack):
        return choices(PokerHand([stack] * 2, holes="As7h QsQh").play(f"p2 cbr {stack}"))

    assert (facing(16), facing(200)) == ({"call"}, {"fold"})


def test_on_the_river_it_raises_the_best_hand_and_weighs_the_price_with_a_pair():
    def facing(cards, bet):
        hand = PokerHand([900] * 2, holes=f"{cards} QsQh", board="2c7h9cKd4h")
        return choices(hand.play(f"p2 cbr 10, p1 cc, {'p1 cc, p2 cc, ' * 2}p1 cc, p2 cbr {bet}"))

    assert facing("KsKh", 15) == {"raise"}
    assert (facing("9s8s", 6), facing("7s6s", 400)) == ({"call"}, {"fold"})
    assert facing("6s5d", 15) == {"fold"}


def test_it_sometimes_bluffs():
    hand = PokerHand([200] * 2, holes="QsQh 6s3d", board="Kc9h9cJd2h")
    assert choices(hand.play("p2 cbr 5, p1 cc, p1 cc")) == {"raise", "check"}


def test_sampling_agrees_with_counting():
    # Only a straight flush beats these, and none is possible.
    quads = sample_showdowns(
        bits_of(["As", "Ah"]), bits_of(["Ac", "Ad", "7h", "8s", "2c"]), 1, 99, Random(0)
    )
    assert equity(quads, lambda standing: 1) == 1
    # Against aces, a flush draw hits 35% of the time, and then sometimes loses to a full house.
    draw = sample_showdowns(
        bits_of(["7h", "6h"]), bits_of(["Kh", "Jh", "2c"]), 0.005, 3000, Random(0)
    )
    assert 0.33 < equity(draw, lambda standing: 1) < 0.41


@pytest.mark.parametrize(
    ("hand", "board", "draws"),
    [
        ("7h 2h", "Kh Jh 3c", True),
        ("8s 7d", "6h 5c Kd", True),
        ("As Kd", "Qh Jc 2d", False),
        ("2s 2d", "9h 8c 7d 6h", False),
        ("7h 2h", "Kh Jh 3c 9s 9d", False),
    ],
)
def test_draws(hand, board, draws):
    assert has_draw(bits_of(hand.split()), bits_of(board.split())) is draws


def test_it_plays_legally_at_any_table():
    rng, moves = Random(1), 0
    for _ in range(150):
        settings = {"maxPlayers": 9, "minBuyIn": 1, "ante": rng.choice([0, 1, 9])}
        game = sample_game(Poker, settings | {"smallBlind": rng.choice([0, 1])})
        for _ in range(3):
            for seat in set(rng.sample(range(9), rng.randint(2, 6))) - set(game.occupants):
                game.buy_in(seat, rng.choice([1, 2, 3, 20, 200, 10**12]))
                game.post_blind(seat)
            if not game.next_players():
                continue
            game.deal(rng)
            while due := game.to_act():
                legal = game.legal(due[0])
                action = choose(game.view(due[0]), legal, rng)
                assert match_action(action, legal) == action
                assert action["type"] != "fold" or legal[1]["type"] == "call"
                game.apply(due[0], rng.choice([action, legal[1], random_action(legal, rng)]))
                moves += 1
    assert moves > 1500
