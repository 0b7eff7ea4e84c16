"""Seats, chips and secrets, in poker and arena alike. CASH_GAME_SEEDS sets the number of runs."""

import os
from collections import Counter
from random import Random

import msgspec
import pytest

from realtime.games.actions import random_action
from realtime.games.arena import Arena
from realtime.games.chip_game import Payout
from realtime.games.events import SPECTATORS
from realtime.games.poker import Poker
from realtime.games.poker.ranking import DECK
from tests.games.cash_table import PokerHand, act, seated, seen_by

SEEDS = int(os.environ.get("CASH_GAME_SEEDS", 25))
KEYS_OF_THE_TABLE = {
    *("gameId", "tableId", "players", "playerNames", "status", "seats", "observers", "isHost"),
    *("hostSeat", "gameType", "name", "seq", "prompt", "table"),
}

both_games = pytest.mark.parametrize("kind", [Poker, Arena])


@both_games
def test_buy_in_ranges(kind):
    game = seated(kind, [80, 200], minBuyIn=50, maxBuyIn=200)
    assert [game.buy_in_range(seat) for seat in range(3)] == [(1, 120), (1, 0), (50, 200)]


@both_games
def test_top_ups_stop_before_a_table_holds_more_than_can_be_stored(kind):
    game = seated(kind, [2**53 - 101, 0, 70], minBuyIn=50, maxBuyIn=2**53 - 1)
    assert [game.buy_in_range(seat) for seat in range(4)] == [(1, 30), (50, 30), (1, 30), (50, 50)]


@both_games
def test_leaving_between_hands_pays_out_at_once(kind):
    game = seated(kind, [80, 200])
    game.leave(0)
    assert [game.take_payouts(), game.take_payouts()] == [[Payout(0, 80, vacates=True)], []]
    assert not game.next_players()


@both_games
def test_a_deck_seed_fixes_each_deal_and_is_never_shown(kind):
    def deals(chance, **settings):
        game = seated(kind, [1000] * 3, **settings)
        events = []
        for _ in range(2):
            events.append(game.deal(Random(chance)))
            while due := game.to_act():
                events[-1] += act(game, due[0], game.default_action(due[0], Random(0)))
        assert "sesame" not in f"{events} {game.view(0)} {game.hand_summary()}"
        return events

    assert deals(1, deckSeed="sesame") == deals(2, deckSeed="sesame") != deals(1, deckSeed="x")
    assert deals(1, deckSeed="") == deals(2, deckSeed="")
    assert deals(1) != deals(2)


def test_a_top_up_waits_for_the_hand_and_is_trimmed_to_fit():
    hand = PokerHand([100, 60], maxBuyIn=200).play("p2 cbr 60")
    hand.game.buy_in(1, 100)
    assert hand.game.stack(1) == 198
    assert hand.game.view(None)["places"][1]["stack"] == 98
    assert hand.play("p1 cc").stacks() == [200, 0]
    assert hand.game.take_payouts() == [Payout(1, 60, vacates=False)]


def test_a_leaver_who_is_all_in_can_still_win():
    hand = PokerHand([50, 100], minBuyIn=40).play("p2 cc, p1 cbr 50")
    hand.game.leave(1)
    assert hand.game.take_payouts() == []
    hand.play("p2 cc")
    assert hand.game.take_payouts() == [Payout(1, 100, vacates=True)]


class Crowd:
    """Comes, goes and plays at random, and keeps its own books."""

    def __init__(self, kind, rng):
        self.rng = rng
        self.game = seated(
            kind,
            [],
            maxPlayers=rng.randint(2, 8),
            minBuyIn=rng.choice([1, 10]),
            maxBuyIn=rng.choice([12, 80]),
            rakePercent=rng.choice([0, 4.6, 100]),
            rakeCap=rng.choice([3, 1000]),
            rakeRequiresFlop=rng.random() < 0.5,
            ante=rng.choice([0, 2]),
            scoreTarget=rng.choice([5, 60]),
        )
        self.seats, self.leavers = set(), set()
        self.chips = 0
        self.reached = Counter()

    def step(self):
        game, rng = self.game, self.rng
        seat, roll = rng.choice(game.seat_names()), rng.random()
        least, most = game.buy_in_range(seat)
        events = []
        if roll < 0.15 and least <= most:
            amount = rng.randint(least, most)
            self.chips += amount
            self.seats.add(seat)
            events = game.buy_in(seat, amount)
        elif 0.15 < roll < 0.17 and seat in self.seats:
            self.leavers.add(seat)
            events = game.leave(seat)
        elif 0.17 < roll < 0.25 and seat in self.seats:
            events = game.set_sitting_out(seat, rng.random() < 0.2)
        elif 0.25 < roll < 0.3 and seat in self.seats:
            events = game.post_blind(seat)
        elif due := game.to_act():
            events = self.move(rng.choice(due))
        elif game.next_players():
            events = game.deal(rng)
        self.collect()
        self.reached.update(event.type for event in events)
        return events

    def move(self, seat):
        game, rng = self.game, self.rng
        if seat in self.leavers:
            return act(game, seat, game.default_action(seat, rng))
        if rng.random() < 0.1:
            return game.time_out(seat, game.default_action(seat, rng))
        if rng.random() < 0.5:
            return act(game, seat, random_action(game.legal(seat), rng))
        return act(game, seat, game.bots["basic"].choose(game.view(seat), game.legal(seat), rng))

    def collect(self):
        rake = self.game.take_rake()
        self.chips -= rake
        self.reached["rake"] += rake
        for payout in self.game.take_payouts():
            assert payout.chips >= 0
            self.chips -= payout.chips
            self.reached["part payout"] += not payout.vacates
            if payout.vacates:
                self.seats.remove(payout.seat)
                self.leavers.remove(payout.seat)


@both_games
def test_no_chip_is_made_or_lost_and_the_state_can_be_stored(kind):
    reached = Counter()
    for seed in range(SEEDS):
        crowd = Crowd(kind, Random(seed))
        for _ in range(400):
            crowd.step()
            game, view = crowd.game, crowd.game.view(None)
            assert sum(map(game.chips_of, crowd.seats)) == crowd.chips, seed
            assert sum(map(game.stack, crowd.seats)) + view["pot"] == crowd.chips, seed
            assert all(place["stack"] >= 0 for place in view["places"] if place), seed
            assert [seat for seat in game.seat_names() if game.legal(seat)] == view["toAct"], seed
            assert game.to_act() or game.mid_match() or not crowd.leavers, seed
            assert not KEYS_OF_THE_TABLE & set(view)
            assert msgspec.json.decode(msgspec.json.encode(view)) == view
            crowd.game = msgspec.json.decode(msgspec.json.encode(game), type=kind)
            assert crowd.game == game
        reached += crowd.reached
    for case in ("LEAVING", "TOP_UP_APPLIED", "SITTING_OUT", "TIMED_OUT", "rake", "part payout"):
        assert reached[case], case


def cards_in(value):
    return set(msgspec.json.encode(value).decode().split('"')).intersection(DECK)


def test_poker_shows_no_card_that_was_not_dealt_to_the_viewer_or_turned_up():
    for seed in range(SEEDS):
        crowd = Crowd(Poker, Random(seed))
        game, public, own = crowd.game, set(), {}
        for _ in range(300):
            events = crowd.step()
            for event in events:
                if event.type == "HAND_STARTED":
                    public, own = set(), {}
                elif event.type == "HOLE_CARDS":
                    own[event.payload["seat"]] = cards_in(event.payload)
                elif event.type in ("BOARD_DEALT", "CARDS_SHOWN"):
                    public |= cards_in(event.payload["cards"])
            for seat in (None, *game.seat_names()):
                heard = seen_by(events, SPECTATORS if seat is None else seat)
                assert cards_in([heard, game.view(seat)]) <= public | own.get(seat, set()), seed
            own = {seat: cards for seat, cards in own.items() if seat in crowd.seats}


def test_arena_looks_the_same_whatever_others_bid_and_whichever_prizes_are_to_come():
    for seed in range(SEEDS):
        crowd = Crowd(Arena, Random(seed))
        game = crowd.game
        for _ in range(150):
            crowd.step()
            if len(due := game.to_act()) < 2:
                continue
            twins = [msgspec.json.decode(msgspec.json.encode(game), type=Arena) for _ in "ab"]
            twins[1].match.prizes[1:] = reversed(twins[1].match.prizes[1:])
            lowest, highest = game.legal(due[0])[0], game.legal(due[0])[-1]
            events = [act(twins[0], due[0], lowest), act(twins[1], due[0], highest)]
            for viewer in {None, *game.seat_names()} - {due[0]}:
                audience = SPECTATORS if viewer is None else viewer
                assert seen_by(events[0], audience) == seen_by(events[1], audience), seed
                assert twins[0].view(viewer) == twins[1].view(viewer), seed
