from random import Random

import pytest

from realtime.games.actions import match_action
from realtime.games.poker import Poker
from tests.games.cash_table import PokerHand, act, payloads, seated


def test_a_short_all_in_does_not_reopen_the_betting():
    hand = PokerHand([13, 100, 100]).play("p3 cbr 10")
    assert hand.raise_range() == (13, 13)
    assert hand.play("p1 cbr 13").raise_range() == (21, 100)
    assert hand.play("p2 cc").raise_range() is None
    assert hand.play("p3 cc, p2 cbr 2, p3 f").stacks() == [39, 87, 87]


def test_short_all_ins_add_up_to_a_full_raise():
    hand = PokerHand([18, 100, 100, 14]).play("p3 cbr 10, p4 cbr 14, p1 cbr 18, p2 cc")
    assert hand.raise_range() == (26, 100)


def test_a_further_short_all_in_does_not_shut_the_betting_again():
    hand = PokerHand([19, 100, 100, 14, 18])
    assert hand.play("p3 cbr 10, p4 cbr 14, p5 cbr 18, p1 cbr 19, p2 cc").raise_range() == (27, 100)


def test_a_check_counts_as_acting_before_a_short_opening_bet():
    hand = PokerHand([100, 3, 100]).play("p3 cc, p1 cc, p2 cc, p1 cc, p2 cbr 1")
    assert hand.raise_range() == (3, 98)
    assert hand.play("p3 cc").raise_range() is None


def test_heads_up_the_button_acts_first_only_before_the_flop():
    hand = PokerHand([100, 100], holes="As5h KsKh").play("p2 cc, p1 cc, p1 cbr 98")
    assert hand.raise_range() is None
    assert hand.play("p2 cc").stacks() == [200, 0]
    assert hand.game.hand_summary()["shown"][0]["hand"] == "straight"


def test_a_short_big_blind_costs_the_others_a_whole_one():
    hand = PokerHand([100, 4, 100], holes="KsKh AsAh QsQh", smallBlind=5, bigBlind=10, ante=1)
    assert hand.game.view(None)["toCall"] == 10
    assert hand.raise_range() == (20, 99)
    assert hand.play("p3 cc, p1 cc").check_down().stacks() == [103, 12, 89]
    assert hand.pots() == [12, 14]


def test_a_lone_player_with_chips_matches_only_what_was_really_bet():
    hand = PokerHand([2, 3, 100], smallBlind=5, bigBlind=10)
    assert hand.game.view(None)["toCall"] == 3
    assert hand.play("p3 cc").stacks() == [6, 2, 97]


def test_a_hand_can_end_in_the_deal():
    hand = PokerHand([3, 100], smallBlind=5, bigBlind=10)
    assert hand.stacks() == [6, 97]
    assert hand.game.hand_summary()["returned"] == {"seat": 0, "amount": 2}


def test_nobody_raises_when_no_opponent_could_answer():
    assert PokerHand([100, 10, 10]).play("p3 cbr 10").raise_range() is None


def test_the_blinds_move_as_players_leave():
    game = seated(Poker, [100] * 5)

    def next_hand():
        start = game.deal(Random(0))[0].payload
        while due := game.to_act():
            act(game, due[0], {"type": "fold"})
        return start["button"], start["smallBlindSeat"], start["bigBlindSeat"]

    assert next_hand() == (0, 1, 2)
    game.leave(2)
    assert [next_hand(), next_hand()] == [(1, None, 3), (1, 3, 4)]
    game.leave(1)
    game.leave(3)
    assert [next_hand(), next_hand()] == [(4, 4, 0), (0, 0, 4)]
    game.buy_in(2, 100)
    assert next_hand() == (2, 4, 0)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ({"type": "check"}, "costs 2 to call"),
        ({"type": "call", "amount": 2}, "no field other than its type"),
        ({"type": "raise", "amount": 3}, "from 4 to 100"),
        ({"type": "raise", "amount": 101}, "from 4 to 100"),
        ({"type": "raise", "amount": "8"}, "whole number"),
        ({"type": ["raise"]}, "fold, check, call or raise"),
        ({}, "fold, check, call or raise"),
    ],
)
def test_an_illegal_action_is_explained(action, reason):
    game = PokerHand([100] * 3).game
    assert match_action(action, game.legal(0)) is None
    assert reason in str(game.objection(0, action))
    assert game.objection(1, action).untimely


def test_a_time_out_checks_if_it_can_and_two_running_sit_the_player_out():
    hand = PokerHand([100, 100]).play("p2 cc")
    game = hand.game

    def time_out():
        events = game.time_out(1, game.default_action(1, Random(0)))
        return payloads(events, "PLAYER_ACTED")[0]["action"], payloads(events, "SITTING_OUT")

    assert time_out() == ("check", [])
    hand.play("p1 cc, p2 cc")
    assert time_out() == ("check", [])
    hand.play("p2 cbr 2")
    assert time_out() == ("fold", [{"seat": 1, "sittingOut": True}])
    assert not game.next_players()
    game.set_sitting_out(1, False)
    assert game.next_players() == [0, 1]


def test_the_timer_and_hosted_only_follow_the_settings():
    plain = seated(Poker, [], turnTimeSec=7)
    hosted = seated(Poker, [], turnTimerEnabled=False, hostedOnly=True)
    assert (plain.turn_seconds(), plain.hosted_only()) == (7, False)
    assert (hosted.turn_seconds(), hosted.hosted_only()) == (None, True)
