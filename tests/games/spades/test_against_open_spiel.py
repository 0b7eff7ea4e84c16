"""Random hands, played in step with OpenSpiel's `spades`. OPEN_SPIEL_HANDS sets how many.

Skipped unless `open_spiel` is installed. Its version 2.0.2 never notes that spades are broken, so
it lets nobody lead one who holds another suit. That is the one difference allowed here.
"""

import os
from collections import Counter
from random import Random

import pytest

from realtime.games.spades.cards import RANKS, wire_cards
from tests.games.spades.table import act, new_game

pyspiel = pytest.importorskip("pyspiel")

HANDS = int(os.environ.get("OPEN_SPIEL_HANDS", "300"))
THEIR_SUITS = ["clubs", "diamonds", "hearts", "spades"]
THEIR_SPADES = set(range(39, 52))
THEIR_FIRST_BID = 52


def their_card(card):
    return 13 * THEIR_SUITS.index(card["suit"]) + RANKS[::-1].index(card["rank"])


def their_action(action):
    if action["type"] == "play":
        return their_card(action["card"])
    return THEIR_FIRST_BID + (0 if action["bid"] == "nil" else action["bid"])


def test_open_spiel_agrees_on_legal_moves_and_scores():
    spiel, seen = pyspiel.load_game("spades"), Counter()
    for seed in range(HANDS):
        rng, state = Random(seed), spiel.new_initial_state()
        game = new_game(rules="standard", failedNilCounts=True)
        game.current.number = rng.randrange(4)
        game.deal(rng)
        # Their player 0 opens, and their deal goes round the table a card at a time.
        seats = [(game.current.opener + player) % 4 for player in range(4)]
        # They read a team's bags from the last digit of its score, which fails below zero.
        scores = [rng.randrange(400) for _ in range(2)]
        game.board.scores, game.board.bags = tuple(scores), tuple(score % 10 for score in scores)
        state.set_current_scores([scores[seat % 2] for seat in seats[:2]])
        for cards in zip(*(wire_cards(game.current.hands[seat]) for seat in seats), strict=True):
            for card in cards:
                state.apply_action(their_card(card))
        spade_played = False
        while due := game.to_act():
            assert seats[state.current_player()] == due[0], seed
            legal = game.legal(due[0])
            ours, theirs = set(map(their_action, legal)), set(state.legal_actions())
            if ours != theirs:
                assert spade_played and not game.current.trick, seed
                assert theirs == ours - THEIR_SPADES, seed
                seen["spade leads that they bar"] += 1
            elif spade_played and not game.current.trick:
                assert len(ours) == len(game.current.hands[due[0]]), seed
            # Even odds over all bids would nearly always miss the contract.
            modest = [action for action in legal if action.get("bid") in (0, 1, 2, 3, 4)]
            action = rng.choice(modest if modest and rng.random() < 0.8 else legal)
            act(game, due[0], **action)
            state.apply_action(their_action(action))
            spade_played |= their_action(action) in THEIR_SPADES
            seen["moves"] += 1
        assert state.is_terminal()
        assert [game.board.scores[seat % 2] for seat in seats[:2]] == list(
            state.get_current_scores()
        ), seed
        hand = game.hand_summary()
        seen["bag penalties"] += sum(hand["bagPenalty"].values())
        for seat, bid in hand["bids"].items():
            if bid == "nil":
                seen["failed nils" if hand["tricksWon"][seat] else "made nils"] += 1
    print(dict(seen))
    assert all(seen[case] for case in ("bag penalties", "failed nils", "made nils"))
