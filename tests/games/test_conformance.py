import uuid
from typing import Any

import msgspec
import pytest

from examples.hearts import Hearts, Play
from realtime.games.arena import Arena
from realtime.games.conformance import Nonconforming, check_game
from realtime.games.events import event
from realtime.games.game import Bot, Outcome
from realtime.games.poker import Poker
from realtime.games.spades import Spades
from realtime.games.spades.cards import wire_cards
from tests.games.test_hearts import other_hands

QUICK = {"losingScore": 1}


@pytest.mark.parametrize("kind", [Spades, Poker, Arena, Hearts])
def test_the_shipped_games_conform(kind):
    assert check_game(kind, games=2) > 100


def altered(base, method, alter):
    """A game whose `method` has its result passed through `alter(game, result, *arguments)`."""

    def replacement(game, *arguments):
        return alter(game, getattr(base, method)(game, *arguments), *arguments)

    # A shorthand would no longer match the game, and be found out first.
    shorthand = base.shorthand if method.startswith("retell") else None
    namespace = {method: replacement, "shorthand": shorthand}
    return msgspec.defstruct("Planted", [], bases=(base,), namespace=namespace)


def stamp_with_an_id(game, events, rng):
    return [*events, event("DEALT", {"id": uuid.uuid4()})]


def sort_in_place(game, view, seat):
    game.hands[0].sort()
    return view


def untyped_state(game, events, seat, action):
    game.scores = tuple(game.scores)
    return events


def mint_a_chip(game, events, seat, action):
    game.occupants[min(game.occupants)].chips += 1
    return events


def spades_hands(game, view, seat):
    return view | {"debug": [wire_cards(hand) for hand in game.current.hands]}


def to_everybody(game, events, rng):
    return [event(one.type, one.payload) for one in events]


@pytest.mark.parametrize(
    ("base", "method", "alter", "words"),
    [
        (Hearts, "seat_names", lambda g, r: ["solo"], "2 to 9 seats"),
        (Hearts, "deal", stamp_with_an_id, "two results"),
        (Hearts, "deal", lambda g, r, _: None, "list of events"),
        (Hearts, "deal", lambda g, r, _: [event("X", {}, to="north")], "no seat"),
        (Hearts, "apply", untyped_state, "stored and restored"),
        (Hearts, "view", lambda g, r, s: r | {"last": Play("north", "2C")}, "view.last holds"),
        (Hearts, "view", lambda g, r, s: r | {"by": {0: 1}}, "not a string"),
        (Hearts, "view", lambda g, r, s: r | {"status": "on"}, "table owns"),
        (Hearts, "view", lambda g, r, s: r | {"due": g.yet_to_pass}, "copies"),
        (Hearts, "view", sort_in_place, "changed the state"),
        (
            Hearts,
            "legal",
            lambda g, r, s: [*r, {"type": "play", "card": "1X"}],
            "legal action .*1X",
        ),
        (Hearts, "legal", lambda g, r, s: [] if s == 2 else r, "no legal action"),
        (Hearts, "objection", lambda g, r, s, a: a["type"] and r, "objection to"),
        (Hearts, "default_action", lambda g, r, *_: {"type": "nap"}, "default action"),
        (Hearts, "outcome", lambda g, r: None, "did not end"),
        (Hearts, "outcome", lambda g, r: r and Outcome([-1]), "seat numbers"),
        (Hearts, "hand_summary", lambda g, r: r | {"odds": float("nan")}, "not plain JSON"),
        (Hearts, "deal", to_everybody, "hand in events"),
        (Hearts, "view", lambda g, r, s: r | {"next": g.hands[1][:]}, "seat 1's hand in view.next"),
        (Spades, "view", spades_hands, "hand in view.debug"),
        (Poker, "deal", to_everybody, "hand in events"),
        (Poker, "apply", mint_a_chip, "seats hold"),
        (Poker, "take_rake", lambda g, r: 0, "seats hold"),
        (Hearts, "team", lambda g, r, s: "us", "team must return a number"),
        (Hearts, "team", lambda g, r, s: 0, "win or lose together"),
        (
            Poker,
            "post_blind",
            lambda g, r, s: [event("POSTING_BLIND", {"seat": s})],
            "second post_blind",
        ),
        (Poker, "note_return", lambda g, r, s: mint_a_chip(g, r, s, None), "seats hold"),
        (Arena, "deal", lambda g, r, _: [*r, event("BELL", {})], "BELL is not in event_types"),
        (Arena, "deal", lambda g, r, _: [event("BID_PLACED", {"seat": "n"})], "BID_PLACED does"),
        (Arena, "leave", lambda g, r, s: g.payouts.clear() or r, "seats hold"),
    ],
)
def test_a_planted_fault_is_found(base, method, alter, words):
    settings = QUICK if base is Hearts else None
    with pytest.raises(Nonconforming, match=words):
        check_game(altered(base, method, alter), settings, games=1, max_changes=400)


def test_a_single_leaked_card_is_found_once_the_secrets_are_named():
    def peek(game, events, seat, action):
        return [*events, event("HINT", {"top": game.hands[seat][-1:]}, to=(seat + 1) % 4)]

    leaky = altered(Hearts, "apply", peek)
    check_game(leaky, QUICK, games=1)
    with pytest.raises(Nonconforming, match=r"is shown .. in events\[1\].top.*seed 7, change 2"):
        check_game(leaky, QUICK, secrets=other_hands, seed=7)


def test_a_bot_that_plays_illegally_is_found():
    class Careless(Hearts):
        bots = {**Hearts.bots, "strong": Bot(lambda view, legal, rng: legal[0])}

    with pytest.raises(Nonconforming, match="strong bot"):
        check_game(Careless)


def test_state_that_cannot_be_stored_is_found():
    class Odd(Hearts, kw_only=True):
        note: Any = object

    with pytest.raises(Nonconforming, match="Storing"):
        check_game(Odd)
