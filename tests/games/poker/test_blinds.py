"""Whoever joins a running game or misses a blind waits for the big blind, or posts one."""

import tomllib
from collections import Counter
from random import Random

import pytest

from realtime.games.events import SPECTATORS
from realtime.games.poker import Poker
from tests.games.cash_table import act, payloads, seated, seen_by


def play_hand(game):
    """Everybody folds. Returns the big blind's seat, who was dealt in, and who posted."""
    start = game.deal(Random(0))[0].payload
    while due := game.to_act():
        act(game, due[0], {"type": "fold"})
    dealt = sorted(entry["seat"] for entry in start["dealtIn"])
    return start["bigBlindSeat"], dealt, [e["seat"] for e in start["dealtIn"] if e["posted"]]


def running(*seats):
    """After one hand, whose big blind was the third seat, or heads-up the second."""
    game = seated(Poker, dict.fromkeys(seats, 1000))
    play_hand(game)
    return game


def flags(game, seat):
    place = game.view(None)["places"][seat]
    return place["waitingForBlind"], place["postingBlind"]


def test_a_newcomer_waits_for_the_big_blind():
    game = running(0, 2, 4)
    game.buy_in(3, 100)
    assert flags(game, 3) == (True, False)
    assert game.next_players() == [0, 2, 4]
    assert [play_hand(game), play_hand(game)] == [(0, [0, 2, 4], []), (2, [0, 2, 4], [])]
    assert flags(game, 3) == (False, False)
    assert [play_hand(game), play_hand(game)] == [(3, [0, 2, 3, 4], []), (4, [0, 2, 3, 4], [])]


def test_a_posted_blind_is_live_and_is_paid_once():
    game = running(0, 2, 4)
    game.buy_in(1, 100)
    assert payloads(game.post_blind(1), "POSTING_BLIND") == [{"seat": 1}]
    assert game.post_blind(1) == game.post_blind(0) == []
    assert flags(game, 1) == (False, True)
    events = game.deal(Random(0))
    assert (game.view(1)["pot"], game.stack(1), flags(game, 1)) == (5, 98, (False, False))
    assert game.to_act() == (1,)
    assert game.legal(1)[1:] == [{"type": "check"}, {"type": "raise", "min": 4, "max": 100}]
    while due := game.to_act():
        events += act(game, due[0], {"type": "fold"})
    text = game.exporters["phh"](game.hand_summary(), seen_by(events, SPECTATORS))
    assert tomllib.loads(text)["blinds_or_straddles"] == [1, 2, -2, 0]
    assert [play_hand(game)[2] for _ in range(4)] == [[]] * 4


def test_somebody_who_posts_and_gets_the_big_blind_pays_only_that():
    game = running(0, 2, 4)
    game.buy_in(5, 100)
    game.post_blind(5)
    assert play_hand(game) == (5, [0, 2, 4, 5], [])
    assert game.stack(5) == 101


def test_a_post_from_the_small_blinds_seat_is_one_big_blind_in_all():
    game = running(0, 1, 2, 3)
    game.leave(2)
    game.buy_in(2, 100)
    game.post_blind(2)
    assert play_hand(game) == (3, [0, 1, 2, 3], [2])
    assert game.stack(2) == 98


def test_sitting_out_costs_nothing_until_the_big_blind_passes():
    game = running(0, 1, 2, 3, 4)
    game.set_sitting_out(1, True)
    game.set_sitting_out(4, True)
    assert [play_hand(game)[0], play_hand(game)[0]] == [3, 0]
    game.set_sitting_out(4, False)
    assert flags(game, 4) == (True, False)
    game.set_sitting_out(1, False)
    assert play_hand(game) == (1, [0, 1, 2, 3], [])


def test_sitting_out_the_small_blind_is_missing_a_blind():
    game = running(0, 1, 2, 3, 4)
    game.set_sitting_out(2, True)
    play_hand(game)
    game.set_sitting_out(2, False)
    assert flags(game, 2) == (True, False)


def test_sitting_out_the_first_hand_is_joining_late():
    game = seated(Poker, [100] * 4)
    game.set_sitting_out(1, True)
    play_hand(game)
    game.set_sitting_out(1, False)
    assert flags(game, 1) == (True, False)


@pytest.mark.parametrize(("returned", "posts"), [(False, []), (True, [1])])
def test_nobody_waits_to_be_the_third_but_only_a_true_newcomer_is_free(returned, posts):
    game = running(0, 4)
    game.buy_in(1, 100)
    if returned:
        game.note_return(1)
    assert flags(game, 1) == (False, False)
    assert play_hand(game) == (0, [0, 1, 4], posts)


def test_a_newcomer_who_offers_to_post_is_not_charged_for_what_is_free():
    game = running(0, 4)
    game.buy_in(1, 100)
    game.post_blind(1)
    assert play_hand(game) == (0, [0, 1, 4], [])
    assert flags(game, 1) == (False, False)


def test_heads_up_nobody_posts_and_a_missed_blind_stays_owed():
    game = running(0, 1, 2)
    game.set_sitting_out(0, True)
    assert play_hand(game) == (1, [1, 2], [])
    game.set_sitting_out(0, False)
    game.set_sitting_out(1, True)
    assert play_hand(game) == (2, [0, 2], [])
    game.buy_in(5, 100)
    assert play_hand(game) == (5, [0, 2, 5], [0])


def test_a_debt_leaves_with_its_player():
    game = running(0, 4)
    game.buy_in(1, 100)
    game.note_return(1)
    game.post_blind(1)
    game.leave(1)
    game.buy_in(1, 100)
    assert flags(game, 1) == (False, False)
    assert play_hand(game) == (0, [0, 1, 4], [])


class Dodger:
    """Sits out, leaves, changes seats and posts by a policy that the seed picks."""

    def __init__(self, game, seat, rng):
        self.game, self.seat, self.rng = game, seat, rng
        self.dodges, self.strays, self.leaves, self.posts = (
            rng.choice([0, 0.2, 0.8, 1]) for _ in range(4)
        )

    def choose(self, last_big_blind):
        game, rng = self.game, self.rng
        if self.seat is None or rng.random() < self.strays / 4:
            self.leave()
            self.seat = rng.choice([seat for seat in range(9) if not game.stack(seat)])
            game.buy_in(self.seat, 1000)
            game.note_return(self.seat)
        game.set_sitting_out(self.seat, False)
        if rng.random() < self.posts:
            game.post_blind(self.seat)
        due = min(game.next_players(), key=lambda seat: (seat - last_big_blind - 1) % 9)
        if rng.random() < (self.dodges if due == self.seat else self.strays / 4):
            if rng.random() < self.leaves:
                self.leave()
            else:
                game.set_sitting_out(self.seat, True)

    def leave(self):
        if self.seat is not None:
            self.game.leave(self.seat)
            self.seat = None


def test_no_policy_gets_more_hands_for_a_big_blind_than_staying_in():
    """Somebody who stays in gets as many hands for each big blind as there are players."""
    reached = Counter()
    for seed in range(240):
        rng = Random(seed)
        seats = rng.sample(range(9), 2 + seed % 8)
        game = seated(Poker, dict.fromkeys(seats, 1000))
        while (big_blind := play_hand(game)[0]) != seats[0]:
            pass
        dodger, hands = Dodger(game, seats[0], rng), 1
        for _ in range(40):
            dodger.choose(big_blind)
            if not game.next_players():
                continue
            big_blind, dealt, posted = play_hand(game)
            if dodger.seat == big_blind or dodger.seat in posted:
                hands = 0
            hands += dodger.seat in dealt
            assert hands <= len(seats), f"seed {seed}"
            reached["post", len(seats) == 3] += dodger.seat in posted
            reached["wait"] += dodger.seat is not None and flags(game, dodger.seat)[0]
    assert min(reached.values()) > 50, reached
