"""A worked example of each setting, and random mixes of them all."""

import os
from pathlib import Path
from random import Random

import msgspec
import pytest

from realtime.games.actions import IllegalAction
from realtime.games.conformance import check_game
from realtime.games.spades import Spades
from realtime.games.spades.deal import Trick
from realtime.games.stored import load_game
from realtime.games.validation import InvalidSettings
from sim.house_rules import random_house_rules
from tests.games.spades.table import (
    EAST,
    HANDS,
    NORTH,
    PARTNERSHIP,
    SOUTH,
    WEST,
    act,
    bid,
    card,
    cards,
    dealt,
    new_game,
    play,
    play_out,
)
from tests.games.spades.test_bots import BASIC, STRONG, finish_hand

MIXES = int(os.environ.get("SPADES_MIXES", "8"))
STANDARD = {"rules": "standard"}


def open_bids(game):
    return [action["bid"] for action in game.legal(game.to_act()[0]) if "bid" in action]


def scored(east, west, tricks, scores=(0, 0), bags=(0, 0), **settings):
    """East and West bid so, and take `tricks`. North and South bid one each, and take the rest."""
    game = dealt(scores=scores, bags=bags, **STANDARD | settings)
    bid(game, east, 1, west, 1)
    game.current.tricks = [Trick(0, (3, 4, 5, 6), 0)]
    game.current.tricks_won = [13 - sum(tricks), tricks[0], 0, tricks[1]]
    game.board.record(game.current, game.rules)
    return game


def test_the_presets_and_a_change_to_one():
    assert dealt().view(None)["rules"] == PARTNERSHIP
    assert new_game().settings.public() == {}
    assert dealt(**STANDARD, losingScore=None).view(NORTH)["rules"] == PARTNERSHIP | {
        "bidding": "individual",
        "targetScore": 500,
        "losingScore": None,
        "nilPoints": 100,
        "blindNil": False,
        "failedNilCounts": False,
        "firstTrickSpades": True,
    }
    assert new_game(**STANDARD).rules.losing_score == -200


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"targetscore": 500}, "Did you mean 'targetScore'"),
        ({"joker": "two"}, "Did you mean 'jokers'"),
        ({"colour": "red"}, "Known: turnTimeSec, rules, bidding"),
        ({"rules": "house"}, "'standard'"),
        ({"losingScore": 200}, "less than or equal to -1"),
        ({"targetScore": None}, "Expected number"),
        ({"blindNil": "yes"}, "Expected boolean"),
        ({"minimumBid": 8}, "less than or equal to 7"),
    ],
)
def test_a_wrong_setting_is_named(settings, words):
    with pytest.raises(InvalidSettings, match=words):
        new_game(**settings)


def test_individual_bids_add_up_to_13_at_most_and_zero_is_nil():
    game = dealt(**STANDARD)
    assert bid(game, 0)[0].payload == {"seat": "east", "bidType": "nil"}
    bid(game, 4, 3)
    assert open_bids(game) == [*range(10), "nil"]
    with pytest.raises(IllegalAction, match=r"bid 14\. It must be at most 13"):
        bid(game, 10)
    bid(game, 2)
    assert game.view(NORTH)["teamBids"] == {"ns": 6, "ew": 3}
    assert game.view(None)["bids"]["east"] == "nil"


@pytest.mark.parametrize(
    ("bidding", "first", "second"),
    [
        ("individual", 1, [*range(3, 13)]),
        ("individual", 4, [*range(10), "nil"]),
        ("individual", "nil", [*range(4, 14)]),
        ("team", 1, [*range(4, 14)]),
        ("team", 5, [*range(4, 14), "nil"]),
    ],
)
def test_the_second_bid_of_a_team_must_reach_the_minimum(bidding, first, second):
    game = dealt(bidding=bidding, minimumBid=4)
    bid(game, first, 3)
    assert open_bids(game) == second
    if "nil" not in second:
        with pytest.raises(IllegalAction, match="at least 4"):
            bid(game, "nil")


@pytest.mark.parametrize(
    ("settings", "bids", "tricks", "score", "bags"),
    [
        ({}, (4, 2), (3, 4), 61, 1),
        ({"bidding": "team"}, (4, 2), (3, 4), 25, 5),
        ({}, ("nil", 4), (0, 4), 140, 0),
        ({"nilPoints": 60}, ("nil", 4), (0, 4), 100, 0),
        ({}, ("nil", 4), (1, 3), -100 - 40 + 1, 1),
        ({}, ("nil", 4), (2, 5), -100 + 40 + 3, 3),
        ({"failedNilCounts": True}, ("nil", 4), (1, 3), -100 + 40, 0),
        ({}, (5, 5), (5, 6), 101, 1),
        ({"tenFor200": True}, (5, 5), (5, 6), 201, 1),
        ({"tenFor200": True}, (6, 5), (5, 6), 200, 0),
        ({"tenFor200": True}, (5, 5), (5, 4), -100, 0),
        ({"tenFor200": True}, (5, 4), (5, 5), 91, 1),
        ({"bagLimit": 5}, (1, 1), (4, 4), 26 - 100, 1),
        ({"bagLimit": None}, (1, 1), (6, 7), 31, 11),
        ({}, (1, 1), (6, 7), 31 - 100, 1),
    ],
)
def test_a_hands_score(settings, bids, tricks, score, bags):
    view = scored(*bids, tricks, **settings).view(None)
    assert (view["scores"]["ew"], view["bags"]["ew"]) == (score, bags)


def test_blind_nil_is_closed_unless_chosen_and_then_worth_double():
    game = dealt(scores=(100, 0), **STANDARD)
    assert "myHand" in game.view(EAST)
    with pytest.raises(IllegalAction, match="without blind nil"):
        bid(game, "blind_nil")
    game = scored("blind_nil", 4, (0, 4), scores=(100, 0), blindNil=True, nilPoints=75)
    assert game.board.scores[1] == 150 + 40


@pytest.mark.parametrize(
    ("settings", "before", "winners"),
    [
        # The hand gives North and South 22, and East and West -100.
        ({}, (477, 0), None),
        ({}, (478, 0), (NORTH, SOUTH)),
        ({"targetScore": 300}, (278, 0), (NORTH, SOUTH)),
        ({}, (0, -99), None),
        ({}, (0, -100), (NORTH, SOUTH)),
        ({"losingScore": None}, (0, -5000), None),
        ({"maxHands": 2}, (0, 200), None),
        ({"maxHands": 1}, (0, 200), (EAST, WEST)),
        ({"maxHands": 1}, (0, 122), None),
    ],
)
def test_when_the_game_ends(settings, before, winners):
    outcome = scored(5, 5, (5, 4), scores=before, **settings).outcome()
    assert (outcome and outcome.winners) == winners


def test_the_first_trick_may_be_trumped_which_breaks_spades_but_not_led_with_one():
    game = dealt(firstTrickSpades=True)
    bid(game, 3, 3, 6, 6)
    with pytest.raises(IllegalAction, match="cannot be led"):
        play(game, "QS")
    play(game, "7C 4S 2C JC TS")
    assert game.view(None)["tricksWon"]["south"] == 1


@pytest.mark.parametrize(("jokers", "top"), [("two", "BJ LJ AS KS"), ("deuce", "BJ LJ 2S AS")])
def test_jokers_replace_two_twos_and_head_the_spades(jokers, top):
    game = new_game(jokers=jokers)
    game.deal(Random(0))
    deck = [one for seat in range(4) for one in game.view(seat)["myHand"]]
    wanted = cards(" ".join(HANDS).replace("2C", "BJ").replace("2D", "LJ"))
    assert sorted(deck, key=str) == sorted(wanted, key=str)
    game = dealt([" ".join(reversed(top.split()))] * 4, jokers=jokers)
    assert game.view(NORTH)["myHand"] == cards(top)


@pytest.mark.parametrize(
    ("jokers", "trick", "winner"),
    [
        ("two", "AS LJ BJ 2S", "west"),
        ("two", "AS LJ KS 2S", "south"),
        ("two", "AS 3S KS 2S", "east"),
        ("deuce", "AS 3S KS 2S", "north"),
        ("deuce", "AS LJ KS 2S", "south"),
        ("two", "AH LJ KH AS", "south"),
    ],
)
def test_who_takes_a_trick_with_jokers(jokers, trick, winner):
    east, south, west, north = trick.split()
    game = dealt((north, east, south, west), jokers=jokers, **STANDARD)
    bid(game, 3, 3, 3, 3)
    assert play(game, trick)[1].payload["winnerSeat"] == winner


def test_a_joker_must_follow_spades_and_a_card_outside_the_deck_is_not_held():
    game = dealt(("3H", "AS", "LJ 4H", "5H"), jokers="two", **STANDARD)
    bid(game, 3, 3, 3, 3)
    play(game, "AS")
    assert game.view(SOUTH)["validCards"] == [card("LJ")]
    for text, words in (("2C", "the 2 of clubs"), ("BJ", "the big joker")):
        with pytest.raises(IllegalAction, match=f"do not hold {words}"):
            act(game, SOUTH, type="play", card=card(text))


@pytest.mark.parametrize("seed", range(MIXES))
def test_a_random_mix_of_settings_conforms(seed):
    settings = random_house_rules(Random(seed)) | {"maxHands": 2}
    assert check_game(Spades, settings, games=1, seed=seed) > 50


@pytest.mark.parametrize("jokers", ["none", "two", "deuce"])
def test_strong_without_its_search_beats_basic_under_standard(jokers):
    wins = 0
    for seed in range(20):
        game, rng = new_game(**STANDARD, jokers=jokers), Random(seed)
        while game.outcome() is None:
            game.deal(rng)
            finish_hand(game, (STRONG.choose, BASIC.choose), rng)
        wins += SOUTH in game.outcome().winners
    assert wins >= 18


def test_the_search_plays_jokers_and_house_rules():
    game, rng = new_game(**STANDARD, jokers="deuce", bagLimit=None, maxHands=1), Random(0)
    game.deal(rng)
    finish_hand(game, (STRONG.search, BASIC.choose), rng)
    assert sum(game.hand_summary()["tricksWon"].values()) == 13


def test_a_game_stored_before_house_rules_shows_the_same_and_plays_on():
    """Each moment is what version 1 stored, a seat, and the view that it gave that seat."""
    moments = (Path(__file__).parents[1] / "format_1" / "spades.msgpack").read_bytes()
    waiting, *in_play = msgspec.msgpack.decode(moments)
    assert load_game(Spades, waiting[0], 1) == new_game()
    for body, seat, view in in_play:
        game = load_game(Spades, body, 1)
        assert game.view(seat) == view | {"rules": PARTNERSHIP}
    assert play_out(game)[2].type == "HAND_SCORED"
