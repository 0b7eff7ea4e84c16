"""Before the flop: play a share of the best hands, set by position, stacks and the price."""

from random import Random
from typing import Final

from realtime.games.actions import Action
from realtime.games.poker.bots.spot import Spot
from realtime.games.poker.bots.starting_hands import TOP_SHARE

# The share of hands to open, by how many players are still to act.
_OPENING: Final = (0.4, 0.6, 0.48, 0.32, 0.24, 0.19, 0.16, 0.14, 0.12)
_OPENING_HEADS_UP: Final = 0.85
# Many players ignore their position, so no raiser is taken for tighter than this.
_LEAST_ASSUMED: Final = 0.35
_OPEN_TO_BLINDS: Final = 2.5
_SHORT_STACK_BLINDS: Final = 12
# Queens or better are never folded.
_PREMIUM: Final = 18 / 1326


def choose(spot: Spot, rng: Random) -> Action:
    top = TOP_SHARE[spot.cards]
    return _answer_raise(spot, top, rng) if spot.bet > spot.big_blind else _open(spot, top)


def narrowing(blinds: float) -> float:
    """How much of an opening range is still there once the bet has grown to this many blinds."""
    return float((_OPEN_TO_BLINDS / max(blinds, _OPEN_TO_BLINDS)) ** 0.7)


def _opening_share(spot: Spot, seat: int) -> float:
    behind = len(spot.opening_order) - 1 - spot.opening_order.index(seat)
    return _OPENING_HEADS_UP if behind and len(spot.opening_order) == 2 else _OPENING[behind]


def _open(spot: Spot, top: float) -> Action:
    limpers = sum(rival["lastAction"] == "call" for rival in spot.rivals)
    share = _opening_share(spot, spot.me["seat"])
    if spot.reach <= _SHORT_STACK_BLINDS * spot.big_blind:
        shoves = top < min(share, 0.6) * 0.8**limpers or (spot.call_ends_betting and top < 0.8)
        return spot.raise_to(spot.reach) if shoves else spot.give_up()
    if top < share * 0.7**limpers:
        return spot.raise_to((_OPEN_TO_BLINDS + 1.5 * limpers) * spot.big_blind)
    return spot.stay() if limpers and top < share else spot.give_up()


def _answer_raise(spot: Spot, top: float, rng: Random) -> Action:
    raiser = max(spot.rivals, key=lambda rival: (rival["bet"], rival["lastAction"] == "raise"))
    blinds = min(spot.bet, spot.reach) / spot.big_blind
    # Whoever raises our raise answers our range, wherever they sit.
    opener = spot.me if spot.me["lastAction"] == "raise" else raiser
    theirs = max(_opening_share(spot, opener["seat"]), _LEAST_ASSUMED) * narrowing(blinds)
    waiting = sum(rival["lastAction"] is None and not rival["allIn"] for rival in spot.rivals)
    committed = len(spot.rivals) - waiting

    if top < max(_PREMIUM, 0.22 * theirs):
        return spot.raise_by_pot(0.8 if spot.acts_last else 1.1)
    # At even money we need the better part of their range. A lower price admits more hands.
    calling = theirs * 0.65 * (0.45 / spot.price) ** 1.5 if spot.to_call else 1
    calling *= 0.85**waiting * 0.7 ** (committed - 1)
    deep = spot.reach > 12 * spot.bet
    if top < calling:
        # A call would invite those behind to come in cheaply, or to raise us out.
        return spot.raise_by_pot(1) if waiting and deep else spot.stay()
    # Any two cards win about half of an equal share. In a crowd, good ones win nearly all of it.
    if spot.price < (0.9 if committed > 2 and top < 0.25 else 0.5) / (len(spot.rivals) + 1):
        return spot.stay()
    # The best of the hands that would fold are the bluffs, so a second raise is not always aces.
    if deep and committed == 1 and top < 1.2 * calling and rng.random() < 0.3:
        return spot.raise_by_pot(1)
    return spot.give_up()
