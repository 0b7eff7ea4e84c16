"""The basic bot: it sets its chance of winning against the price of staying in."""

from collections.abc import Sequence
from random import Random
from typing import Final

from realtime.games.actions import Action
from realtime.games.game import View, shuffled
from realtime.games.poker.ranking import BIT_OF, RANKS, bits_of, strength

# Each shuffle yields 11 to 22 sample showdowns. More would be surer, and hold up the event loop.
_SHUFFLES: Final = 2
_BLUFF_RATE: Final = 0.1


def weigh_pot_odds(view: View, legal: Sequence[Action], rng: Random) -> Action:
    me = view["places"][view["mySeat"]]
    board, pot, to_call = view["board"], view["pot"], view["toCall"]
    rivals = sum(1 for p in view["places"] if p and p["dealtIn"] and not p["folded"]) - 1
    chance = _sampled_chance(me["cards"], board, rng) if board else _opening_chance(me["cards"])
    # Each further rival, and each rise in the stakes, means better cards than a random pair.
    big_blind = view["settings"]["bigBlind"]
    pressure = 2 * to_call / pot if board or view["bet"] > big_blind else 0
    chance **= 1 + (0.5 if board else 0.1) * (rivals - 1) + min(pressure, 1.5)

    _, stay, *raises = legal
    bluffing = bool(board) and not to_call and rivals == 1 and rng.random() < _BLUFF_RATE
    if raises and (bluffing or chance > (0.66 if board or pressure else 0.54)):
        wanted = view["bet"] + round((pot + to_call) * rng.uniform(0.5, 0.9))
        return {"type": "raise", "amount": max(raises[0]["min"], min(wanted, raises[0]["max"]))}
    if chance * (pot + to_call) >= to_call:
        return stay
    return {"type": "fold"}


def _opening_chance(cards: Sequence[str]) -> float:
    """Roughly how often two cards beat a random two: a half for 22, and 85% for AA."""
    low, high = sorted(RANKS.index(card[0]) for card in cards)
    if low == high:
        return 0.5 + 0.029 * high
    return 0.275 + 0.0205 * high + 0.012 * low + 0.03 * (cards[0][1] == cards[1][1])


def _sampled_chance(cards: Sequence[str], board: Sequence[str], rng: Random) -> float:
    """The share of sample showdowns, against one random hand, that these cards take."""
    mine, common = bits_of(cards), bits_of(board)
    unseen = [bit for bit in BIT_OF.values() if not bit & (mine | common)]
    needed = 7 - len(board)
    scores = []
    for _ in range(_SHUFFLES):
        deck = shuffled(unseen, rng)
        for top in range(0, len(deck) - needed + 1, needed):
            full_board = common + sum(deck[top + 2 : top + needed])
            lead = strength(full_board + mine) - strength(full_board + deck[top] + deck[top + 1])
            scores.append(1.0 if lead > 0 else 0.5 if lead == 0 else 0.0)
    return sum(scores) / len(scores)
