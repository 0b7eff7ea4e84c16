import json
from random import Random

import msgspec
import pytest

from realtime.games.conformance import Nonconforming, check_game
from realtime.games.shorthand import edit
from realtime.games.shorthand.reading import Reader
from realtime.games.spades import Spades, phrases, retelling, scoring
from realtime.table.difference import Differences
from tests.games.test_conformance import altered
from tests.lean.kit import strictly

NO_SHORTHAND = {"lists": {}, "phrases": []}


def any_json(rng, depth=0):
    kind = rng.randrange(4 if depth < 3 else 2)
    if kind == 2:
        return [any_json(rng, depth + 1) for _ in range(rng.randrange(6))]
    if kind == 3:
        return {key: any_json(rng, depth + 1) for key in rng.sample(["a", "$arg", "é", "0"], 3)}
    return rng.choice([0, 1, False, True, None, 1.5, "", "long enough to be worth keeping" * 3])


def varied(value, rng):
    if rng.random() < 0.1:
        return any_json(rng, 1)
    if isinstance(value, list):
        kept = [varied(item, rng) for item in value if rng.random() < 0.8]
        return kept + [any_json(rng, 2)] * rng.randrange(2)
    if isinstance(value, dict):
        return {key: varied(item, rng) for key, item in value.items() if rng.random() < 0.9}
    return value


def test_a_difference_turns_any_json_into_any_other():
    rng = Random(1)
    for _ in range(2000):
        old = {"value": [any_json(rng) for _ in range(3)]}
        new = {"value": varied(old["value"], rng)}
        edits = Differences().between(*map(msgspec.json.encode, (old, new)))
        first = {**old, "seq": 0}
        before, reader = strictly(first), Reader(first, NO_SHORTHAND)
        reader.follow(map(json.loads, edits))
        assert strictly(reader.view) == strictly({**new, "seq": 1})
        assert strictly(first) == before


def test_a_long_list_changes_by_its_items():
    cards = [{"card": number} for number in range(13)]
    texts = [json.dumps({"a": value}).encode() for value in (cards, cards[:4] + cards[5:])]
    assert Differences().between(*texts) == [b'["drop",["a",4]]']
    texts = [json.dumps({"a": value}).encode() for value in (cards, [*cards, 7])]
    assert Differences().between(*texts) == [b'["add",["a"],7]']


def show_a_hand_to_all(game, steps, *_):
    return [*steps, edit("set", ["north"], game.current.hands[0])]


def tell_another_hand(game, steps, *_):
    return [*steps, phrases.HAND.of(game.current.hands[0], to=1)]


@pytest.mark.parametrize(
    ("method", "alter", "complaint"),
    [
        ("retell_deal", show_a_hand_to_all, "'north' for a spectator"),
        ("retell_deal", tell_another_hand, "'myHand' for seat 1"),
        ("retell_move", lambda game, steps, *_: steps[:-1], "events for a spectator"),
        ("retell_legal", lambda *_: phrases.MAY_BID.of([3]), "as the prompt"),
    ],
)
def test_conformance_holds_a_shorthand_to_the_game(method, alter, complaint):
    with pytest.raises(Nonconforming, match=complaint):
        check_game(altered(Spades, method, alter))


def test_spades_is_retold_past_the_hands_that_it_remembers(monkeypatch):
    for module in (scoring, retelling):
        monkeypatch.setattr(module, "HANDS_REMEMBERED", 1)
    assert check_game(Spades, games=2) > 200


@pytest.mark.parametrize("settings", [{"rules": "standard"}, {"jokers": "deuce", "minimumBid": 4}])
def test_spades_is_retold_under_house_rules(settings):
    assert check_game(Spades, settings | {"maxHands": 2}, games=1) > 50
