from random import Random
from unittest.mock import patch

from realtime.games.actions import random_action
from realtime.games.arena import Arena
from realtime.games.chip_game import Payout
from tests.games.cash_table import act, payloads, seated


def deal(game):
    """Deal a cycle whose prizes run from 13 down to 1."""
    with patch("realtime.games.arena.game.shuffled", return_value=list(range(13, 0, -1))):
        game.deal(Random(0))
    return game


def bid(game, *cards):
    events = []
    for seat, card in enumerate(cards):
        events += act(game, seat, {"type": "bid", "card": card})
    return events


def stacks(game):
    return [place["stack"] for place in game.view(None)["places"] if place]


def test_the_highest_card_that_nobody_else_bid_scores():
    game = deal(seated(Arena, [100] * 4))
    assert payloads(bid(game, 9, 9, 2, 3), "BIDS_REVEALED")[0]["winner"] == 3
    assert payloads(bid(game, 5, 5, 6, 6), "BIDS_REVEALED")[0]["winner"] is None
    view = game.view(None)
    assert [place["score"] for place in view["places"]] == [0, 0, 0, 13]
    assert (view["prize"], view["lostInARow"], view["pot"]) == (11, 1, 200)
    assert {"type": "bid", "card": 9} not in game.legal(0)
    assert "1, 2, 3, 4, 6, 7, 8, 10" in str(game.objection(0, {"type": "bid", "card": 9}))


def test_a_bid_is_final_and_known_only_to_its_owner():
    game = deal(seated(Arena, [100] * 2))
    bid(game, 7)
    assert (game.to_act(), game.legal(0)) == ([1], [])
    assert [game.view(seat)["myBid"] for seat in (0, 1, None)] == [7, None, None]


def test_reaching_the_target_takes_the_pot_less_the_rake():
    game = deal(seated(Arena, [100, 50, 60], scoreTarget=25, rakePercent=2.5))
    assert stacks(game) == [50, 0, 10]
    bid(game, 13, 1, 2)
    ended = payloads(bid(game, 12, 2, 1), "MATCH_ENDED")[0]
    assert ended["result"] == {"reason": "target", "winner": 0, "pot": 150, "rake": 3}
    assert (stacks(game), game.take_rake()) == ([197, 0, 10], 3)
    assert not (game.to_act() or game.mid_match() or game.next_players())


def test_cards_and_prizes_are_renewed_and_scores_kept():
    game = deal(seated(Arena, [100] * 2, scoreTarget=100))
    game.buy_in(2, 100)
    game.set_sitting_out(0, True)
    for card in range(1, 14):
        bid(game, card, card % 13 + 1)
    assert game.mid_match()
    assert game.next_players() == [0, 1]
    view = deal(game).view(None)
    assert (view["matchNumber"], view["cycle"], view["pot"]) == (1, 2, 100)
    assert [(p["score"], len(p["cards"])) for p in view["places"][:2]] == [(1, 13), (90, 13)]


def test_thirteen_lost_prizes_running_return_the_stakes_even_across_cycles():
    game = deal(seated(Arena, [100] * 2))
    bid(game, 1, 2)
    bid(game, 2, 1)
    for card in range(3, 14):
        bid(game, card, card)
    bid(deal(game), 1, 1)
    assert payloads(bid(game, 2, 2), "MATCH_ENDED")[0]["result"]["reason"] == "stalemate"
    assert (stacks(game), game.take_rake()) == ([100, 100], 0)


def test_a_leaver_bids_low_cannot_win_and_forfeits_only_the_stake():
    game = deal(seated(Arena, [120, 100, 100], scoreTarget=5))
    game.leave(0)
    assert game.take_payouts() == []
    for card in range(1, 14):
        assert game.default_action(0, Random(0)) == {"type": "bid", "card": card}
        bid(game, card, 14 - card, 14 - card)
    assert game.mid_match()
    assert game.take_payouts() == [Payout(0, 70, vacates=False)]
    assert game.chips_of(0) == 50
    bid(deal(game), 1, 13, 2)
    assert game.take_payouts() == [Payout(0, 0, vacates=True)]
    assert stacks(game) == [196, 50]


def test_the_last_one_left_takes_the_pot_and_sealed_bids_stay_sealed():
    game = deal(seated(Arena, [100] * 2))
    bid(game, 7)
    events = game.leave(0)
    assert [event.type for event in events] == ["LEAVING", "MATCH_ENDED", "CASHED_OUT"]
    assert (game.take_payouts(), stacks(game)) == ([Payout(0, 50, vacates=True)], [146])
    game.buy_in(0, 100)
    assert (game.view(0)["myBid"], game.view(0)["rounds"]) == (None, [])


def test_the_bot_beats_random_bids():
    rng, wins = Random(1), 0
    for _ in range(200):
        game = seated(Arena, [50, 50], scoreTarget=46)
        while not game.match or game.mid_match():
            game.deal(rng)
            while game.to_act():
                act(game, 0, Arena.bots["basic"].choose(game.view(0), game.legal(0), rng))
                act(game, 1, random_action(game.legal(1), rng))
        wins += game.stack(0) > 50
    assert wins > 140
