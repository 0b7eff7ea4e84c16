from random import Random

import pytest

from realtime.games.actions import match_action, random_action
from realtime.games.game import Game
from realtime.games.settings import Settings

CARD = {"suit": "clubs", "rank": "2"}
LEGAL = [
    {"type": "bid", "bid": 1},
    {"type": "bid", "bid": 0},
    {"type": "play", "card": CARD},
    {"type": "raise", "min": 1, "max": 10},
    {"type": "pass", "choose": 2, "from": [1, 2, 2, CARD]},
]


@pytest.mark.parametrize(
    ("action", "matched"),
    [
        ({"bid": 1.0, "type": "bid"}, {"type": "bid", "bid": 1}),
        ({"type": "play", "card": {"rank": "2", "suit": "clubs"}}, LEGAL[2]),
        ({"type": "raise", "amount": 1}, {"type": "raise", "amount": 1}),
        ({"type": "raise", "amount": 10.0}, {"type": "raise", "amount": 10}),
        (LEGAL[3] | {"amount": 4}, {"type": "raise", "amount": 4}),
        ({"type": "pass", "cards": [CARD, 1.0]}, {"type": "pass", "cards": [CARD, 1]}),
        ({"type": "pass", "cards": [2, 2]}, {"type": "pass", "cards": [2, 2]}),
    ],
)
def test_a_legal_action_comes_back_in_the_games_own_spelling(action, matched):
    assert repr(match_action(action, LEGAL)) == repr(matched)


@pytest.mark.parametrize(
    "action",
    [
        {},
        {"type": "bid"},
        *({"type": "bid", "bid": bid} for bid in (True, False, "1", 2, None)),
        {"type": "bid", "bid": 1, "extra": 1},
        LEGAL[3],
        {"type": "raise", "amount": 50, "min": 1, "max": 100},
        *(
            {"type": "raise", "amount": amount}
            for amount in (0, 11, 2.5, True, "5", None, [5], float("inf"), float("nan"), 10**400)
        ),
        LEGAL[4],
        *(
            {"type": "pass", "cards": cards}
            for cards in ([1], [1, 1], [1, 2, 2], [1, 3], [True, 2], [[], {}], "12", None)
        ),
        {"type": "pass", "choose": 2, "from": [3, 4], "cards": [3, 4]},
    ],
)
def test_anything_else_is_refused(action):
    assert match_action(action, LEGAL) is None


def test_a_random_action_is_legal_and_may_be_any():
    rng = Random(0)
    actions = [random_action(LEGAL, rng) for _ in range(500)]
    assert all(match_action(action, LEGAL) == action for action in actions)
    assert {action["type"] for action in actions} == {"bid", "play", "raise", "pass"}
    assert {action["amount"] for action in actions if "amount" in action} == set(range(1, 11))


def test_any_games_refusal_of_an_amount_gives_the_range():
    class Auction(Game):
        def to_act(self):
            return [0]

        def legal(self, seat):
            return [{"type": "pass"}, {"type": "bet", "min": 2, "max": 50}]

    refusal = Auction(settings=Settings()).objection(0, {"type": "bet", "amount": 51})
    assert "from 2 to 50" in str(refusal)
