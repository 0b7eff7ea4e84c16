"""`check_game(secrets=…)` tells a leak from two seats that happen to roll alike."""

import pytest

from realtime.games.conformance import Nonconforming, check_game
from realtime.games.events import SPECTATORS, event
from realtime.games.game import Game, Outcome
from realtime.games.settings import Settings
from tests.games.test_conformance import altered


class Sizes(Settings, kw_only=True, frozen=True):
    seats: int = 3
    dice: int = 2
    faces: int = 6


class Dice(Game, kw_only=True):
    """Each seat rolls in secret, and seals a guess at how many ones there are."""

    name = "dice"

    settings: Sizes
    rounds: int = 0
    cups: list[list[int]] = []
    guesses: list[int | None] = []
    note: list[int] = []

    def seat_names(self):
        return range(self.settings.seats)

    def deal(self, rng):
        size, seats = self.settings, self.seat_names()
        self.rounds += 1
        self.cups = [sorted(rng.randint(1, size.faces) for _ in range(size.dice)) for _ in seats]
        self.guesses = [None for _ in seats]
        return [event("ROLLED", {"dice": self.cups[seat]}, to=seat) for seat in seats]

    def to_act(self):
        return [seat for seat, guess in enumerate(self.guesses) if guess is None]

    def legal(self, seat):
        return [{"type": "guess", "ones": n} for n in range(4)] if seat in self.to_act() else []

    def apply(self, seat, action):
        self.guesses[seat] = action["ones"]
        events = [event("SEALED", {"seat": seat})]
        if not self.to_act():
            events.append(event("COUNTED", {"ones": sum(cup.count(1) for cup in self.cups)}))
        return events

    def view(self, seat):
        own = {} if seat is None else {"dice": self.cups[seat][:], "guess": self.guesses[seat]}
        return {"round": self.rounds, "note": self.note[:], **own}

    def outcome(self):
        return Outcome([0]) if self.rounds == 2 and not self.to_act() else None


def cups(game, viewer):
    return [cup for seat, cup in enumerate(game.cups) if seat != viewer]


def dice(game, viewer):
    return [die for cup in cups(game, viewer) for die in cup]


def guesses(game, viewer):
    return [one for seat, one in enumerate(game.guesses) if seat != viewer and one is not None]


@pytest.mark.parametrize("secrets", [cups, dice, guesses])
@pytest.mark.parametrize("sizes", [{}, {"dice": 1, "faces": 2}, {"seats": 5, "dice": 4}])
def test_an_honest_game_passes_though_seats_roll_alike(secrets, sizes):
    assert check_game(Dice, sizes, secrets=secrets, games=2) > 10


def telling(what, to=None):
    return lambda game, events, *args: [*events, event("OOPS", {"x": what(game, *args)}, to)]


def noting_a_die(game, events, *args):
    game.note = game.cups[1][:1]
    return events


@pytest.mark.parametrize(
    ("method", "alter", "secrets", "words"),
    [
        ("view", lambda g, r, s: r | {"x": g.cups[1][:]}, cups, "shown .* in view.x"),
        ("view", lambda g, r, s: r | {"x": g.cups[1][0]}, dice, "shown .* in view.x"),
        ("view", lambda g, r, s: r | {"x": sum(g.cups[1])}, cups, "view.x, which changes"),
        ("view", lambda g, r, s: r | {"x": 6 in g.cups[1]}, dice, "view.x, which changes"),
        ("legal", lambda g, r, s: r[: g.cups[1][0]], cups, "legal.*which changes"),
        ("deal", telling(lambda g, rng: g.cups[1]), cups, r"shown .* in events\[1\].x"),
        ("deal", telling(lambda g, rng: g.cups[1][0], SPECTATORS), dice, "A spectator is shown"),
        ("deal", noting_a_die, dice, "in view.note"),
        ("apply", noting_a_die, dice, "in view.note"),
        ("apply", telling(lambda g, s, a: g.cups[s]), cups, "shown .* in events"),
        ("apply", telling(lambda g, s, a: sum(g.cups[s])), cups, "events.*which changes"),
        ("apply", telling(lambda g, s, a: a["ones"]), guesses, "events"),
        ("hand_summary", lambda g, r: {"x": g.cups[0][:]}, cups, "in summary.x"),
    ],
)
def test_a_planted_leak_is_found(method, alter, secrets, words):
    with pytest.raises(Nonconforming, match=words):
        check_game(altered(Dice, method, alter), secrets=secrets)


def test_secrets_that_cannot_be_altered_are_still_looked_for():
    leaky = altered(Dice, "view", lambda g, r, s: r | {"x": "swordfish"})
    with pytest.raises(Nonconforming, match=r"shown swordfish in view\.x"):
        check_game(leaky, secrets=lambda game, viewer: ["swordfish"], games=1)
