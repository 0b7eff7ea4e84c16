"""The strong bot. It remembers nothing: each decision comes from the view alone."""

from collections.abc import Sequence
from random import Random

from realtime.games.actions import Action
from realtime.games.game import View
from realtime.games.poker.bots import postflop, preflop
from realtime.games.poker.bots.spot import Spot


def choose(view: View, legal: Sequence[Action], rng: Random) -> Action:
    spot = Spot(view, legal)
    # On a server each draw from `rng` is a system call, and sampling takes hundreds.
    own_rng = Random(rng.getrandbits(64))
    return postflop.choose(spot, own_rng) if spot.board else preflop.choose(spot, own_rng)
