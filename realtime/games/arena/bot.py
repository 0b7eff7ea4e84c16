"""The hosted arena agent: it spends its best cards on the best prizes."""

from collections.abc import Sequence
from random import Random
from typing import Final

from realtime.games.actions import Action
from realtime.games.arena.match import CARDS
from realtime.games.game import View

# Two players with one fixed rule would tie on every prize, and anybody could outbid them by one.
_NUDGES: Final = (-1, 0, 0, 1, 1, 2)


def bid_by_rank(view: View, legal: Sequence[Action], rng: Random) -> Action:
    """Bid the n-th best card for the n-th best prize left, or high if it could end the match."""
    prize = view["prize"]
    leader = max(p["score"] for p in view["places"] if p and not p["leaving"])
    if leader + prize >= view["settings"]["scoreTarget"]:
        rank = len(legal) - rng.choice((1, 1, 1, 2, 3))
    else:
        gone = {played["prize"] for played in view["rounds"]}
        rank = sum(other < prize for other in CARDS if other not in gone) + rng.choice(_NUDGES)
    return legal[max(0, min(rank, len(legal) - 1))]
