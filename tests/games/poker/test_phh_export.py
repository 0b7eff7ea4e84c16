import tomllib

from realtime.games.events import SPECTATORS
from realtime.games.poker import Poker
from tests.games.cash_table import PokerHand, seen_by


def exported(hand, reader):
    export = Poker.exporters["phh"]
    return tomllib.loads(export(hand.game.hand_summary(), seen_by(hand.events, reader)))


def test_an_all_in_hand():
    hand = PokerHand([100, 100], holes="As5h KsKh").play("p2 cc, p1 cc, p1 cbr 98, p2 cc")
    assert exported(hand, SPECTATORS) == {
        "variant": "NT",
        "ante_trimming_status": True,
        "antes": [0, 0],
        "blinds_or_straddles": [1, 2],
        "min_bet": 2,
        "starting_stacks": [100, 100],
        "actions": [
            *("d dh p1 As5h", "d dh p2 KsKh", "p2 cc", "p1 cc", "d db 2c7d9c", "p1 cbr 98"),
            *("p2 cc", "d db 3d", "d db 4h", "p1 sm As5h", "p2 sm KsKh"),
        ],
        "finishing_stacks": [200, 0],
    }


def test_a_hand_stored_in_format_1_has_no_posts():
    hand = PokerHand([100] * 3).play("p3 f, p1 f")
    events = seen_by(hand.events, SPECTATORS)
    for entry in events[0]["payload"]["dealtIn"]:
        del entry["posted"]
    text = Poker.exporters["phh"](hand.game.hand_summary(), events)
    assert tomllib.loads(text) == exported(hand, SPECTATORS)


def test_folded_and_mucked_cards_appear_only_for_their_owner():
    hand = PokerHand([100] * 3).play("p3 f, p1 cc, p2 cc").check_down()
    watched, played = exported(hand, SPECTATORS)["actions"], exported(hand, 2)["actions"]
    assert watched[:3] == ["d dh p1 AsAh", "d dh p2 ????", "d dh p3 ????"]
    assert played[:3] == ["d dh p1 AsAh", "d dh p2 KsKh", "d dh p3 ????"]
    assert watched[-2:] == played[-2:] == ["p1 sm AsAh", "p2 sm"]
