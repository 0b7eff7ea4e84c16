"""What a rival may hold after the flop, and how our cards fare against it.

We draw hands that would have seen this flop, play each one out once, and sort them by how good
they look now. A rival's range is then a weight for each place in that order.
"""

from collections.abc import Callable
from random import Random
from typing import Final, NamedTuple

from realtime.games.poker.bots.starting_hands import BEST_FIRST
from realtime.games.poker.ranking import BIT_OF, strength

# From a hand's standing, 0 for the worst and 1 for the best, to how likely it is to be held.
Range = Callable[[float], float]

_SUITS: Final = tuple(((1 << 13) - 1) << shift for shift in (0, 13, 26, 39))
# A good draw is played about as a middle pair is.
_DRAW_STANDING: Final = 0.7


class Showdown(NamedTuple):
    standing: float
    our_share: float


def sample_showdowns(
    cards: int, board: int, width: float, count: int, rng: Random
) -> list[Showdown]:
    """Against `count` hands, spread evenly over the best `width` of all starting hands."""
    seen = cards | board
    unseen = [bit for bit in BIT_OF.values() if not bit & seen]
    held = [hand for hand in BEST_FIRST[: int(width * len(BEST_FIRST))] if not hand & seen]
    draw = rng.random
    played = []
    for index in range(count):
        hand = held[int((index + draw()) * len(held) / count)]
        full = board
        while full.bit_count() < 5:
            full |= unseen[int(draw() * len(unseen))] & ~hand
        lead = strength(full | cards) - strength(full | hand)
        played.append((strength(board | hand), hand, 1 if lead > 0 else 0 if lead else 0.5))
    played.sort()
    showdowns = []
    for place, (_, hand, our_share) in enumerate(played):
        standing = (place + 0.5) / count
        if standing < _DRAW_STANDING and has_draw(hand, board):
            standing = _DRAW_STANDING
        showdowns.append(Showdown(standing, our_share))
    return showdowns


def equity(showdowns: list[Showdown], held: Range) -> float:
    """The share of the pot that we can expect against one rival with this range."""
    won = total = 0.0
    for standing, our_share in showdowns:
        weight = held(standing)
        won += weight * our_share
        total += weight
    return won / total


def has_draw(hand: int, board: int) -> bool:
    """Four to a flush, or four in a row, with a card to come and not on the board alone."""
    if board.bit_count() == 5:
        return False
    cards = hand | board
    for suit in _SUITS:
        if hand & suit and (cards & suit).bit_count() == 4:
            return True
    return _is_open_ended(cards) and not _is_open_ended(board)


def _is_open_ended(cards: int) -> bool:
    # Without the ace, since a run that ends in one can be filled only from below.
    ranks = (cards | cards >> 13 | cards >> 26 | cards >> 39) & (1 << 12) - 1
    return bool(ranks & ranks >> 1 & ranks >> 2 & ranks >> 3)
