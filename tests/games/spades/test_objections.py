import pytest

from realtime.games.actions import IllegalAction
from tests.games.spades.table import EAST, NORTH, SOUTH, act, bid, card, cards, dealt, play

BIDS = {"bidding": (3,), "one unseen": (3, 3), "passing": (3, "blind_nil", 6, 6)}
WRONG, UNTIMELY = False, True


def game_at(stage):
    game = dealt(scores=(0, 0) if stage == "level" else (0, 100))
    bid(game, *BIDS.get(stage, (3,) if stage == "level" else (3, 3, 6, 6)))
    if stage == "following":
        play(game, "9H")
    if stage == "second lead":
        play(game, "9H 8H 2H AH")
    return game


@pytest.mark.parametrize(
    ("stage", "seat", "action", "untimely", "words"),
    [
        ("bidding", NORTH, {"type": "bid", "bid": 3}, UNTIMELY, "South's turn"),
        *(
            ("bidding", SOUTH, {"type": "bid", "bid": value}, WRONG, "0 to 13")
            for value in ("3", 2.5, True, False, 14, -1, None, "blindNil", [3], {})
        ),
        ("bidding", SOUTH, {"type": "bid", "bid": 3, "to": 1}, WRONG, "field"),
        ("level", SOUTH, {"type": "bid", "bid": "blind_nil"}, WRONG, "100 or more"),
        ("bidding", EAST, {"type": "reveal"}, WRONG, "not being withheld"),
        ("one unseen", SOUTH, {"type": "reveal"}, UNTIMELY, "already bid"),
        ("bidding", SOUTH, {"type": "play", "card": card("TS")}, UNTIMELY, "bidding"),
        ("bidding", SOUTH, {"type": "exchange", "cards": cards("TS 9S")}, UNTIMELY, "bidding"),
        ("passing", NORTH, {"type": "exchange", "cards": cards("AS KS")}, WRONG, "South's turn"),
        ("passing", SOUTH, {"type": "exchange", "cards": cards("TS")}, WRONG, "exactly two"),
        ("passing", SOUTH, {"type": "exchange", "cards": "TS"}, WRONG, "exactly two"),
        ("passing", SOUTH, {"type": "exchange", "cards": [{}, None]}, WRONG, "looks like"),
        ("passing", SOUTH, {"type": "exchange", "cards": cards("TS AS")}, WRONG, "do not hold"),
        ("passing", NORTH, {"type": "reveal"}, UNTIMELY, "being passed"),
        ("leading", EAST, {"type": "bid", "bid": 3}, UNTIMELY, "being played"),
        ("leading", NORTH, {"type": "play", "card": card("AH")}, UNTIMELY, "East's turn"),
        ("leading", EAST, {"type": "play"}, WRONG, "looks like"),
        ("leading", EAST, {"type": "play", "card": {"suit": [], "rank": 9}}, WRONG, "looks like"),
        ("leading", EAST, {"type": "play", "card": card("AH")}, WRONG, "do not hold"),
        ("leading", EAST, {"type": "play", "card": card("QS")}, WRONG, "first trick"),
        ("following", SOUTH, {"type": "play", "card": card("2D")}, WRONG, "play hearts"),
        ("second lead", NORTH, {"type": "play", "card": card("AS")}, WRONG, "cannot be led"),
        ("leading", EAST, {"type": ["play"]}, WRONG, "type is"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(stage, seat, action, untimely, words):
    game = game_at(stage)
    with pytest.raises(IllegalAction, match=words) as refusal:
        act(game, seat, **action)
    assert refusal.value.untimely is untimely
    assert game == game_at(stage)


def test_refusals_tell_nothing_of_a_withheld_hand():
    game = game_at("bidding")
    held, not_held = ({"type": "play", "card": one} for one in cards("TS AS"))
    assert str(game.objection(SOUTH, held)) == str(game.objection(SOUTH, not_held))
