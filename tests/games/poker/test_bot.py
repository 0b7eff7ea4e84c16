from random import Random

import pytest

from realtime.games.actions import random_action
from realtime.games.poker import Poker
from tests.games.cash_table import PokerHand, act, seated

choose = Poker.bots["basic"].choose


def choices(hand):
    (seat,) = hand.game.to_act()
    view, legal = hand.game.view(seat), hand.game.legal(seat)
    return {choose(view, legal, Random(seed))["type"] for seed in range(20)}


def test_it_raises_aces_and_folds_rags():
    assert choices(PokerHand([200] * 3, holes="KsKh QsQh AsAh")) == {"raise"}
    assert choices(PokerHand([200] * 3, holes="KsKh QsQh 8s2h")) == {"fold"}


def test_it_calls_an_all_in_only_with_a_strong_hand():
    assert choices(PokerHand([200] * 2, holes="KsKh QsQh").play("p2 cbr 200")) == {"call"}
    assert choices(PokerHand([200] * 2, holes="Js8h QsQh").play("p2 cbr 200")) == {"fold"}


def test_the_price_decides_whether_a_middling_hand_calls():
    def facing(bet):
        hand = PokerHand([900] * 2, holes="KsKh Qd8d", board="2c7h9c3d4h")
        return choices(hand.play(f"p2 cbr 40, p1 cc, p1 cbr {bet}"))

    assert "fold" not in facing(2)
    assert facing(800) == {"fold"}


@pytest.mark.parametrize(
    "rival", [random_action, lambda legal, rng: legal[1]], ids=["random", "always calls"]
)
def test_it_beats_a_mindless_rival(rival):
    rng, won = Random(1), 0
    for number in range(600):
        game, me = seated(Poker, [100, 100]), number % 2
        game.deal(rng)
        while due := game.to_act():
            legal = game.legal(due[0])
            mine = due[0] == me
            act(game, due[0], choose(game.view(me), legal, rng) if mine else rival(legal, rng))
        won += game.stack(me) - 100
    assert won > 600
