from random import Random

import pytest

from realtime.games.actions import IllegalAction
from realtime.games.events import VIEW_CHANGED
from tests.games.spades.table import (
    EAST,
    HANDS,
    NORTH,
    SOUTH,
    WEST,
    act,
    bid,
    cards,
    dealt,
    new_game,
    told,
)

BLIND_NIL = {"type": "bid", "bid": "blind_nil"}
REVEAL = {"type": "reveal"}


@pytest.fixture
def game():
    return dealt(scores=(-40, 60))


def withheld(game):
    return [seat for seat in range(4) if "myHand" not in game.view(seat)]


def prompt(seat, direction, step):
    payload = {"direction": direction, "count": 2, "step": step, "currentBlindNilSeat": "south"}
    return "BLIND_NIL_EXCHANGE_PROMPT", seat, payload


@pytest.mark.parametrize(
    ("scores", "seats"), [((0, 99), []), ((0, 100), [NORTH, SOUTH]), ((-1, -101), [EAST, WEST])]
)
def test_a_team_100_behind_is_not_shown_its_cards(scores, seats):
    game = new_game()
    game.board.scores = scores
    for event in game.deal(Random(0))[:4]:
        assert event.payload["blindNilEligible"] is (event.to in seats)
        assert ("myHand" in event.payload) is (event.to not in seats)
    assert withheld(game) == seats


def test_a_hand_may_be_revealed_out_of_turn_and_only_to_its_owner(game):
    assert game.legal(NORTH) == [REVEAL]
    assert told(act(game, NORTH, **REVEAL)) == [
        ("HAND_REVEALED", NORTH, {"seat": "north", "myHand": cards(HANDS[NORTH])})
    ]
    assert (withheld(game), game.to_act(), game.legal(NORTH)) == ([SOUTH], (EAST,), [])
    assert game.view(WEST)["handRevealedSeats"] == ["north"]
    assert game.view(NORTH)["blindNilEligible"] is False


def test_a_hand_that_is_bid_unseen_stays_withheld_until_bidding_ends(game):
    bid(game, 3, 3, 6)
    assert (withheld(game), game.legal(SOUTH)) == ([NORTH, SOUTH], [])
    assert VIEW_CHANGED in bid(game, 6)
    assert withheld(game) == []


def test_blind_nil_is_refused_after_a_look(game):
    bid(game, 3)
    assert BLIND_NIL in game.legal(SOUTH)
    act(game, SOUTH, **REVEAL)
    with pytest.raises(IllegalAction, match="after seeing") as refusal:
        bid(game, "blind_nil")
    assert not refusal.value.untimely


def test_only_one_partner_may_bid_blind(game):
    assert bid(game, 3, "blind_nil")[0].payload == {"seat": "south", "bidType": "blindNil"}
    with pytest.raises(IllegalAction, match="partner has already"):
        bid(game, 6, "blind_nil")


def test_the_exchange(game):
    _, changed, *rest = bid(game, 3, "blind_nil", 6, 6)
    assert changed is VIEW_CHANGED
    assert told(rest) == [
        prompt(SOUTH, "send", "blind_to_partner"),
        prompt(NORTH, "receive", "blind_to_partner"),
        ("TURN_CHANGED", None, {"activeSeat": "south", "phase": "blind_nil_exchange"}),
    ]
    assert told(act(game, SOUTH, type="exchange", cards=cards("TS 9S"))) == [
        prompt(NORTH, "send", "partner_to_blind"),
        ("TURN_CHANGED", None, {"activeSeat": "north", "phase": "blind_nil_exchange"}),
    ]
    assert [len(game.view(seat)["myHand"]) for seat in (SOUTH, NORTH)] == [11, 13]
    with pytest.raises(IllegalAction, match="do not hold the 10 of spades"):
        act(game, NORTH, type="exchange", cards=cards("TS 2S"))
    changed, turn = act(game, NORTH, type="exchange", cards=cards("QD 2S"))
    assert changed is VIEW_CHANGED
    assert turn.payload == {"activeSeat": "east", "phase": "playing"}
    assert game.view(SOUTH)["myHand"] == cards("4S 2S 8H 7H 6H QD 8D 7D 6D 5D 4D 3D 2D")
    assert game.view(NORTH)["myHand"] == cards("AS KS TS 9S AH KH QH AC KC QC JC AD KD")
    assert game.view(SOUTH)["blindNilExchange"] is None


def test_only_the_sender_sees_the_passed_cards(game):
    bid(game, 3, "blind_nil", 6, 6)
    act(game, SOUTH, type="exchange", cards=cards("TS 9S"))
    for seat in range(4):
        assert game.view(seat)["blindNilExchange"] == {
            "pending": ["south"],
            "currentBlindNilSeat": "south",
            "step": "partner_to_blind",
            "cardsFromBlind": cards("TS 9S") if seat == SOUTH else None,
        }


def test_one_card_cannot_be_passed_twice(game):
    bid(game, 3, "blind_nil", 6, 6)
    with pytest.raises(IllegalAction, match="two different") as refusal:
        act(game, SOUTH, type="exchange", cards=cards("TS TS"))
    assert not refusal.value.untimely


@pytest.mark.parametrize("level", ["basic", "strong"])
def test_a_bot_that_takes_over_from_a_blind_bidder_passes(game, level):
    bid(game, 3, "blind_nil", 6, 6)
    for seat in (SOUTH, NORTH):
        act(game, seat, **game.bots[level].choose(game.view(seat), game.legal(seat), Random(0)))
    assert game.view(None)["phase"] == "playing"


def test_a_time_out_bids_a_withheld_hand_in_one_move(game):
    bid(game, 3)
    assert game.default_action(SOUTH, Random(0)) == {"type": "bid", "bid": 3}
