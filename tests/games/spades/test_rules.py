from random import Random

import pytest

from realtime.games.actions import IllegalAction
from realtime.games.events import VIEW_CHANGED
from realtime.games.spades import SpadesSettings
from realtime.games.validation import InvalidSettings, check_settings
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
    told,
)

SPECTATOR_KEYS = {
    *("phase", "handNumber", "dealerSeat", "scores", "bags", "bids", "tricksWon", "currentTrick"),
    *("currentBidderSeat", "currentPlayerSeat", "spadesbroken", "handHistory"),
}
ONE_SUIT_EACH = [" ".join(rank + suit for rank in "AKQJT98765432") for suit in "HSCD"]


def valid(game):
    return game.view(game.to_act()[0])["validCards"]


def test_a_deal_tells_each_seat_its_own_hand_and_then_whose_turn_it_is():
    game = new_game()
    assert not game.to_act()
    events = told(game.deal(Random(1)))
    shared = {"dealer": "north", "biddingOrder": ["east", "south", "west", "north"]}
    shared["blindNilEligible"] = False
    assert events == [
        *(
            ("HAND_DEALT", seat, shared | {"myHand": game.view(seat)["myHand"]})
            for seat in range(4)
        ),
        ("TURN_CHANGED", None, {"activeSeat": "east", "phase": "bidding"}),
    ]


def test_the_views_at_the_first_bid():
    game = dealt()
    assert game.view(NORTH) == {
        "mySeat": "north",
        "handNumber": 1,
        "dealerSeat": "north",
        "phase": "bidding",
        "scores": {"ns": 0, "ew": 0},
        "bags": {"ns": 0, "ew": 0},
        "gameOver": False,
        "winner": None,
        "biddingOrder": ["east", "south", "west", "north"],
        "currentBidderSeat": "east",
        "bids": {"north": None, "east": None, "south": None, "west": None},
        "teamBids": {"ns": None, "ew": None},
        "blindNilEligible": False,
        "handRevealedSeats": [],
        "blindNilExchange": None,
        "myHand": cards(HANDS[NORTH]),
        "currentPlayerSeat": None,
        "leadSeat": None,
        "currentTrick": [],
        "completedTricks": [],
        "tricksWon": {"north": 0, "east": 0, "south": 0, "west": 0},
        "spadesbroken": False,
        "isFirstTrick": True,
        "handHistory": [],
        "rules": PARTNERSHIP,
    }
    assert game.view(None) == {key: game.view(NORTH)[key] for key in (*SPECTATOR_KEYS, "rules")}


@pytest.mark.parametrize(
    ("bids", "targets"),
    [
        ((4, 3, 7, 2), {"ew": 7, "ns": 2}),
        (("nil", 3, 5, "nil"), {"ew": 5, "ns": 3}),
        (("nil", 3, "nil", 0), {"ew": None, "ns": 0}),
    ],
)
def test_a_teams_last_number_is_its_target(bids, targets):
    game = dealt()
    bid(game, *bids[:3])
    assert game.view(EAST)["teamBids"] == {"ns": None, "ew": None}
    bid(game, bids[3])
    assert game.view(EAST)["teamBids"] == targets


def test_bids_are_announced_and_the_last_makes_everybody_look_again():
    game = dealt()
    assert told(bid(game, 0)) == [
        ("BID_PLACED", None, {"seat": "east", "bidType": "number", "bid": 0}),
        ("TURN_CHANGED", None, {"activeSeat": "south", "phase": "bidding"}),
    ]
    placed, changed, turn = bid(game, 3, 4, "nil")
    assert placed.payload == {"seat": "north", "bidType": "nil"}
    assert changed is VIEW_CHANGED
    assert turn.payload == {"activeSeat": "east", "phase": "playing"}


def test_no_spade_goes_on_the_first_trick_and_none_is_led_until_one_is_played():
    game = dealt()
    bid(game, 3, 3, 6, 6)
    assert valid(game) == cards("JH TH 9H TC 9C 8C 7C JD TD 9D")
    play(game, "TC")
    assert valid(game) == cards("8H 7H 6H 8D 7D 6D 5D 4D 3D 2D")
    play(game, "8D")
    assert valid(game) == cards("6C 5C 4C 3C 2C")
    assert "validCards" not in game.view(NORTH)
    play(game, "2C JC")
    assert valid(game) == cards("AH KH QH AC KC QC AD KD QD")
    play(game, "AC 7C")
    assert valid(game) == game.view(SOUTH)["myHand"]
    play(game, "4S 3C")
    assert game.to_act() == (SOUTH,)
    assert card("TS") in valid(game)


def test_a_forced_spade_on_the_first_trick_does_not_break_spades():
    game = dealt(ONE_SUIT_EACH)
    bid(game, 3, 3, 6, 6)
    play(game, "2S AC AD AH")
    assert game.view(None)["spadesbroken"] is False
    assert play(game, "3S")[0].payload["spadesBroken"] is True


def test_a_tricks_events():
    game = dealt()
    bid(game, 3, 3, 6, 6)
    seats = ("east", "south", "west", "north")
    plays = [{"seat": s, "card": c} for s, c in zip(seats, cards("9H 8H 2H QH"), strict=True)]
    assert play(game, "9H 8H")[0].payload["currentTrick"] == plays[:2]
    assert game.view(None)["currentTrick"] == plays[:2]
    last = plays[3] | {"currentTrick": plays, "nextPlayerSeat": "north", "spadesBroken": False}
    won = {"north": 1, "east": 0, "south": 0, "west": 0}
    assert told(play(game, "2H QH")) == [
        ("CARD_PLAYED", None, last),
        ("TRICK_COMPLETE", None, {"winnerSeat": "north", "plays": plays, "tricksWon": won}),
        ("TURN_CHANGED", None, {"activeSeat": "north", "phase": "playing"}),
    ]
    view = game.view(WEST)
    assert view["completedTricks"] == [{"winner": "north", "plays": plays}]
    assert (view["leadSeat"], view["currentTrick"], view["isFirstTrick"]) == ("north", [], False)


def test_a_hand_ends_with_its_score_and_the_deal_moves_clockwise():
    game = dealt(ONE_SUIT_EACH, scores=(10, 20), bags=(1, 8))
    bid(game, 3, "nil", 11, 2)
    played, trick, scored = play_out(game)
    assert played.payload["nextPlayerSeat"] is None
    assert scored.payload == {
        "scoreDelta": {"ns": 30, "ew": 112},
        "newTotals": {"ns": 40, "ew": 32},
        "bags": {"ns": 1, "ew": 0},
    }
    assert game.outcome() is None
    assert game.hand_summary() == {
        "handNumber": 1,
        "bids": {"north": 2, "east": 3, "south": "nil", "west": 11},
        "teamBids": {"ns": 2, "ew": 11},
        "tricksWon": {"north": 0, "east": 13, "south": 0, "west": 0},
        "lastTrick": {"winner": "east", "plays": trick.payload["plays"]},
        "scoreDelta": {"ns": 30, "ew": 112},
        "newBags": {"ns": 0, "ew": 2},
        "bagPenalty": {"ns": 0, "ew": 1},
        "scoresBefore": {"ns": 10, "ew": 20},
        "bagsBefore": {"ns": 1, "ew": 8},
        "scoresAfter": {"ns": 40, "ew": 32},
        "bagsAfter": {"ns": 1, "ew": 0},
    }
    game.deal(Random(2))
    view = game.view(NORTH)
    assert (view["dealerSeat"], view["currentBidderSeat"]) == ("east", "south")
    assert (view["completedTricks"], view["handHistory"]) == ([], [game.hand_summary()])


def test_the_last_hand_stays_on_the_table_when_the_game_is_over():
    game = dealt(ONE_SUIT_EACH, scores=(100, 120))
    bid(game, 3, 0, 13, 0)
    over = {"winningTeam": "ew", "finalScores": {"ns": 100, "ew": 250}}
    assert told(play_out(game))[-1] == ("GAME_OVER", None, over)
    assert game.outcome() == ((EAST, WEST), {"scoreNs": 100, "scoreEw": 250})
    view = game.view(NORTH)
    assert (view["phase"], view["gameOver"], view["winner"]) == ("game_over", True, "ew")
    assert (view["currentPlayerSeat"], len(view["completedTricks"])) == (None, 13)
    with pytest.raises(IllegalAction, match="game is over"):
        act(game, EAST, type="play", card=card("AS"))


@pytest.mark.parametrize("seconds", [0, 604801, 1.5, "5"])
def test_a_turn_time_is_whole_seconds_up_to_a_week(seconds):
    assert check_settings(SpadesSettings, {"turnTimeSec": 604800}).turn_time_sec == 604800
    with pytest.raises(InvalidSettings):
        check_settings(SpadesSettings, {"turnTimeSec": seconds})
