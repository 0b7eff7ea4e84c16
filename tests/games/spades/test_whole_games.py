"""Seeded games of random play. SPADES_GAMES sets how many."""

import os
import re
from collections import Counter
from random import Random

import msgspec

from realtime.games.actions import random_action
from realtime.games.spades.cards import CARDS
from tests.games.spades.referee import TEAMS, Referee
from tests.games.spades.table import new_game

GAMES = int(os.environ.get("SPADES_GAMES", "400"))
SPELLINGS = [msgspec.json.encode(card) for card in CARDS]
ANY_CARD = re.compile(rb'\{"suit":"\w+","rank":"\w+"\}')


def next_move(game, rng):
    """Random, but with bids that let a game last, and with reveals out of turn."""
    seat = game.to_act()[0]
    if game.current.phase != "bidding":
        return seat, random_action(game.legal(seat), rng)
    if rng.random() < 0.2:
        seat = rng.choice([seat for seat in range(4) if game.legal(seat)])
    legal = game.legal(seat)
    likely = [action for action in legal if action.get("bid") in (4, 5, 6, "blind_nil")]
    return seat, rng.choice(likely if likely and rng.random() < 0.6 else legal)


def test_a_second_referee_agrees_on_every_turn_trick_and_score():
    reached = Counter()
    for seed in range(GAMES):
        game, referee, rng = new_game(), Referee(), Random(seed)
        while referee.winner is None:
            assert game.outcome() is None, seed
            game.deal(rng)
            referee.start_hand()
            while game.to_act():
                referee.hear(game.apply(*next_move(game, rng)))
            summary = game.hand_summary()
            assert summary["scoresAfter"] == referee.scores, seed
            reached.update(map(str, summary["bids"].values()))
            reached["penalty"] += summary["bagPenalty"]["ns"]
        winners = tuple(game.seat_names()[seat] for seat in game.outcome().winners)
        assert winners == TEAMS[referee.winner], seed
    assert all(reached[case] for case in ("0", "13", "nil", "blind_nil", "penalty"))


class Knowledge:
    """The cards that each viewer is entitled to, worked out from the moves."""

    def __init__(self, game):
        self.hands = [{SPELLINGS[card] for card in hand} for hand in game.current.hands]
        scores = game.board.scores
        self.blind = {seat for seat in range(4) if scores[seat % 2] <= scores[1 - seat % 2] - 100}
        self.bids, self.passes, self.played = 0, [], set()

    def note(self, seat, action):
        if action["type"] == "reveal":
            self.blind.remove(seat)
        elif action["type"] == "bid":
            self.bids += 1
        elif action["type"] == "play":
            self.played.add(msgspec.json.encode(action["card"]))
        else:
            self.passes.append((seat, set(map(msgspec.json.encode, action["cards"]))))
            if len(self.passes) == 2:
                for giver, cards in self.passes:
                    self.hands[(giver + 2) % 4] |= cards

    def allowed(self, viewer):
        if viewer not in range(4) or (viewer in self.blind and self.bids < 4):
            return self.played
        return self.played | self.hands[viewer]


def cards_in(value):
    return set(ANY_CARD.findall(msgspec.json.encode(value)))


def check_view(game, viewer, known, summaries):
    view = game.view(viewer)
    # These hold cards of earlier deals, and were checked when those ended.
    assert view.pop("handHistory") == summaries
    shown = cards_in([view, [] if viewer is None else game.legal(viewer)])
    assert shown <= known.allowed(viewer)
    return len(shown)


def test_nobody_is_shown_a_card_that_they_may_not_see():
    shown = exchanges = 0
    for seed in range(GAMES // 2):
        game, rng, summaries = new_game(), Random(seed), []
        game.board.scores = rng.randint(-249, 249), rng.randint(-249, 249)
        while game.outcome() is None:
            events = game.deal(rng)
            known = Knowledge(game)
            while True:
                for event in events:
                    assert set(ANY_CARD.findall(event.json)) <= known.allowed(event.to)
                # Every view is checked until play starts, and a sample of them afterwards.
                if not known.played or rng.random() < 0.03:
                    for viewer in (0, 1, 2, 3, None):
                        shown += check_view(game, viewer, known, summaries)
                if not game.to_act():
                    break
                seat, action = next_move(game, rng)
                events = game.apply(seat, action)
                known.note(seat, action)
                if not game.to_act():
                    summaries.append(game.hand_summary())
                    assert cards_in(summaries[-1]) <= known.played
            exchanges += bool(known.passes)
    assert shown and exchanges
