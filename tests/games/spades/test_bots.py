import copy
from random import Random

import pytest

from realtime.games.actions import match_action, random_action
from realtime.games.spades import Spades, moves
from realtime.games.spades.bots.card_sets import card_set, members
from realtime.games.spades.bots.position import Position
from realtime.games.spades.bots.sampling import sample_hands
from realtime.games.spades.bots.valuation import UNTRUMPED
from tests.games.spades.table import HANDS, SOUTH, bid, card, dealt, new_game, play

BASIC, STRONG = Spades.bots["basic"], Spades.bots["strong"]


def ask(strategy, game, seed=0):
    seat = game.to_act()[0]
    return strategy(game.view(seat), game.legal(seat), Random(seed))


def finish_hand(game, strategies, rng):
    while due := game.to_act():
        legal = game.legal(due[0])
        action = match_action(strategies[due[0] % 2](game.view(due[0]), legal, rng), legal)
        game.apply(due[0], action)


@pytest.mark.parametrize(("partners", "total"), [(2, 6), ("nil", 4), (12, 13)])
def test_basic_adds_its_spades_to_its_partners_number_up_to_13(partners, total):
    game = dealt()
    assert ask(BASIC.choose, game)["bid"] == 3
    bid(game, partners, 3)
    assert ask(BASIC.choose, game)["bid"] == total


def test_basic_looks_at_a_withheld_hand():
    assert ask(BASIC.choose, dealt(scores=(200, 0))) == {"type": "reveal"}


def test_the_chances_that_honours_go_untrumped_match_the_published_ones():
    assert UNTRUMPED[3] == pytest.approx((0.98, 0.86, 0.49), abs=0.005)
    assert UNTRUMPED[5] == pytest.approx((0.95, 0.68, 0.21), abs=0.005)


def test_strong_bids_nil_on_a_low_hand_unless_its_partner_has():
    game = dealt()
    bid(game, 3)
    assert ask(STRONG.choose, game)["bid"] == "nil"
    game = dealt((HANDS[0], HANDS[1], HANDS[3], HANDS[2]))
    bid(game, "nil", 3)
    assert isinstance(ask(STRONG.choose, game)["bid"], int)


def test_strong_gambles_on_blind_nil_only_when_far_behind_and_passes_its_top_spades():
    assert ask(STRONG.choose, dealt(scores=(100, 0))) == {"type": "reveal"}
    game = dealt(scores=(200, 0))
    assert ask(STRONG.choose, game)["bid"] == "blind_nil"
    bid(game, "blind_nil", 3, 4, 7)
    assert card("QS") in ask(STRONG.choose, game)["cards"]


TACTICS = (
    "AS KS 2S AH 6H 2H AC KC QC JC AD KD QD",
    "QS JS 3S JH TH 5H TC 9C 8C 7C JD TD 9D",
    "TS 9S 4S QH 9H 4H 8D 7D 6D 5D 4D 3D 2D",
    "8S 7S 6S 5S KH 8H 7H 3H 6C 5C 4C 3C 2C",
)


@pytest.mark.parametrize(
    ("why", "bids", "trick", "choice"),
    [
        ("wins when it needs tricks", (3, 3, 6, 6), "5H 4H 8H", "AH"),
        ("lets its partner's trick be", (3, 3, 6, 6), "5H QH 8H", "2H"),
        ("covers its partner's nil", (3, "nil", 6, 6), "5H 9H 3H", "AH"),
        ("stays under an opponent's nil", (3, 3, "nil", 6), "5H 4H 7H", "6H"),
        ("sheds its highest loser on its own nil", (3, "nil", 6, 6), "TH", "9H"),
        ("ducks a bag", (3, 3, 6, 0), "5H 4H 8H", "6H"),
        ("takes a bag to set a high bid", (3, 3, 12, 0), "5H 4H 8H", "AH"),
    ],
)
def test_strong_tactics(why, bids, trick, choice):
    game = dealt(TACTICS)
    bid(game, *bids)
    play(game, trick)
    assert ask(STRONG.choose, game)["card"] == card(choice)


def test_strong_without_its_search_beats_basic():
    wins = 0
    for seed in range(100):
        game, rng = new_game(), Random(seed)
        while game.outcome() is None:
            game.deal(rng)
            finish_hand(game, (STRONG.choose, BASIC.choose), rng)
        wins += SOUTH in game.outcome().winners
    assert wins >= 95


def test_a_bots_picture_of_the_hand_and_its_guesses_fit_the_real_one():
    for seed in range(150):
        rng = Random(seed)
        game = new_game(firstTrickSpades=seed % 2 == 0, jokers=rng.choice(["none", "two", "deuce"]))
        game.deal(rng)
        bid(game, 3, rng.choice([3, "nil"]), 6, 6)
        while due := game.to_act():
            view, real = game.view(due[0]), list(map(card_set, game.current.hands))
            position = Position.seen_in(view)
            assert members(position.playable()) == game.current.playable(due[0], game.rules)
            assert position.won == game.current.tricks_won
            guess = sample_hands(position, view, rng)
            assert guess[due[0]] == real[due[0]]
            assert guess[0] | guess[1] | guess[2] | guess[3] == sum(real)
            for seat in range(4):
                assert guess[seat].bit_count() == real[seat].bit_count()
                assert not (guess[seat] | real[seat]) & position.lacks[seat]
            game.apply(due[0], random_action(game.legal(due[0]), rng))


def test_the_search_plays_the_last_five_tricks_better_than_the_rules():
    gain = 0
    for seed in range(50):
        start, rng = new_game(), Random(seed)
        start.deal(rng)
        while len(start.current.tricks) < 8:
            start.apply(start.to_act()[0], ask(STRONG.choose, start))
        for sign, strategy in ((1, STRONG.search), (-1, STRONG.choose)):
            game = copy.deepcopy(start)
            finish_hand(game, (strategy, STRONG.choose), rng)
            ns, ew = game.board.scores
            gain += sign * (ns - ew)
    assert gain > 0


def test_the_search_is_legal_repeatable_and_leaves_shared_values_alone():
    shared = copy.deepcopy((moves.PLAY, moves.BID))

    def twice(view, legal, rng):
        before = copy.deepcopy((view, legal))
        action = STRONG.search(view, legal, Random(1))
        assert action == STRONG.search(view, legal, Random(1))
        assert (view, legal) == before
        return action

    game = dealt(scores=(200, 0))
    finish_hand(game, (twice, twice), Random(0))
    assert "blind_nil" in game.hand_summary()["bids"].values()
    assert shared == (moves.PLAY, moves.BID)
