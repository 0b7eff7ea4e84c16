import pytest

from realtime.games.events import SPECTATORS
from realtime.games.rake import rake_on
from tests.games.cash_table import PokerHand, seen_by

SIDE_POTS = "p3 cbr 70, p4 cc, p1 cc, p2 cc, p3 cc, p4 cbr 30, p3 f"


def test_side_pots():
    hand = PokerHand([20, 50, 100, 100]).play(SIDE_POTS)
    assert hand.pots() == [80, 90, 40]
    assert hand.stacks() == [80, 90, 30, 70]
    assert sorted(hand.names("CARDS_SHOWN")) == ["p1", "p2", "p4"]


def test_odd_chips_go_one_each_from_the_left_of_the_button():
    hand = PokerHand([50] * 4, holes="2c3d 4c5d 9h9d AhAd", board="AsKsQdJcTh")
    assert hand.play("p3 cbr 6, p4 cc, p1 cc, p2 f").check_down().stacks() == [51, 48, 51, 50]


def test_an_uncalled_bet_is_not_raked():
    hand = PokerHand([200] * 3, rakePercent=5).play("p3 cbr 15, p1 f, p2 cc, p2 cbr 100, p3 f")
    assert hand.pots() == [31]
    assert hand.stacks() == [199, 215, 185]
    assert [hand.game.take_rake(), hand.game.take_rake()] == [1, 0]
    assert hand.names("CARDS_SHOWN") == []


@pytest.mark.parametrize(
    ("settings", "rakes"),
    [
        ({"rakePercent": 5, "rakeCap": 100}, [4, 4, 2]),
        ({"rakePercent": 1, "rakeCap": 100}, [0, 1, 1]),
        ({"rakePercent": 5, "rakeCap": 5}, [4, 1, 0]),
        ({"rakePercent": 5, "rakeCap": 0}, [0, 0, 0]),
        ({"rakePercent": 5, "rakeCap": 100, "rakeMinPot": 210}, [4, 4, 2]),
        ({"rakePercent": 5, "rakeCap": 100, "rakeMinPot": 211}, [0, 0, 0]),
        ({"rakePercent": 100, "rakeCap": 1000}, [80, 90, 40]),
    ],
)
def test_pots_are_raked_as_a_running_total(settings, rakes):
    hand = PokerHand([20, 50, 100, 100], **settings).play(SIDE_POTS)
    assert hand.pots("rake") == rakes
    assert hand.stacks() == [80 - rakes[0], 90 - rakes[1], 30, 70 - rakes[2]]


@pytest.mark.parametrize(
    ("requires_flop", "script", "rake"),
    [
        (True, "p2 cbr 20, p1 cbr 50, p2 f", 0),
        (False, "p2 cbr 20, p1 cbr 50, p2 f", 2),
        (True, "p2 cbr 100, p1 cc", 4),
    ],
)
def test_no_flop_no_drop(requires_flop, script, rake):
    hand = PokerHand([100, 100], rakePercent=5, rakeRequiresFlop=requires_flop).play(script)
    assert hand.game.take_rake() == rake


def test_rake_is_exact_where_floats_are_not():
    assert rake_on(1500, 4.6, 1000) == 69
    assert rake_on(10**9, 1e-7, 1000) == 1
    assert rake_on(2**53 - 1, 100.0, 2**53) == 2**53 - 1


def test_the_river_bettor_shows_first_and_beaten_hands_muck():
    hand = PokerHand([100] * 4).play("p3 cc, p4 cc, p1 cc, p2 cc")
    hand.play("p1 cc, p2 cc, p3 cc, p4 cc, p1 cc, p2 cbr 2, p3 cc, p4 cc, p1 cc")
    hand.play("p1 cc, p2 cc, p3 cbr 2, p4 cc, p1 cc, p2 cc")
    assert hand.names("CARDS_SHOWN") == ["p3", "p1"]
    assert hand.names("CARDS_MUCKED") == ["p4", "p2"]


def test_after_a_checked_river_the_first_seat_shows_first():
    hand = PokerHand([100] * 3, holes="KsKh AsAh KdKc").play("p3 cbr 6, p1 cc, p2 cc")
    hand.play("p1 cc, p2 cc, p3 cc, p1 cc, p2 cc, p3 cbr 4, p1 cc, p2 cc").check_down()
    assert hand.names("CARDS_SHOWN") == ["p1", "p2"]


def test_show_hands_gives_the_cards_to_spectators_alone():
    hand = PokerHand([100, 100], hostedOnly=True, showHands=True)

    def cards_for(viewer):
        return [place["cards"] for place in hand.game.view(viewer)["places"][:2]]

    assert cards_for(None) == [["Ks", "Kh"], ["As", "Ah"]]
    assert cards_for(0) == [["Ks", "Kh"], None]
    assert "As" in str(seen_by(hand.events, SPECTATORS))
    assert "As" not in str(seen_by(hand.events, 0))


def test_a_newcomer_does_not_inherit_the_cards_of_a_seat():
    game = PokerHand([100, 100]).play("p2 f").game
    assert game.view(0)["places"][0]["cards"] == ["Ks", "Kh"]
    game.leave(0)
    game.buy_in(0, 100)
    assert "Ks" not in str(game.view(0))
    assert not game.view(0)["places"][0]["dealtIn"]
