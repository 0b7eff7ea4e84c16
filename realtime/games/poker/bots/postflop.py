"""After the flop: bet what beats the hands that would call, bluff, and call at a fair price."""

from random import Random
from typing import Final

from realtime.games.actions import Action
from realtime.games.poker.bots.preflop import narrowing
from realtime.games.poker.bots.ranges import Range, equity, has_draw, sample_showdowns
from realtime.games.poker.bots.spot import Spot

_SAMPLES: Final = 80
_SAMPLES_IN_LARGE_POT: Final = 240
_LARGE_POT_BLINDS: Final = 30
_BET_SHARE_OF_POT: Final = 0.7
# A sound player bluffs most on the flop, and gives some of it up on each later street.
_BLUFFS_BY_BOARD_SIZE: Final = {3: 0.55, 4: 0.3, 5: 0.22}


class _Reading:
    """Our chances against what the pot and this street's bets say of the rivals."""

    def __init__(self, spot: Spot, rng: Random) -> None:
        self._rivals = len(spot.rivals)
        # A view has no history, but the pot shows what each player has paid to come this far.
        paid = spot.earlier_pot / (self._rivals + 1) / spot.big_blind
        on_flop = spot.board.bit_count() == 3
        width = 0.85 if len(spot.opening_order) == 2 else 0.55
        width = max(0.15, width * narrowing(paid if on_flop else paid / 3))
        # How many of the weak hands would have paid that much since the flop.
        self._weak_left = 1 if on_flop else min(1, 3.5 / max(paid, 1))
        large = spot.pot > _LARGE_POT_BLINDS * spot.big_blind
        count = _SAMPLES_IN_LARGE_POT if large else _SAMPLES
        self._showdowns = sample_showdowns(spot.cards, spot.board, width, count, rng)

    def against(self, cut: float, below: float, above: float = 1) -> float:
        """Our equity if one rival holds hands under and over a standing with these weights."""
        chance = equity(self._showdowns, self._range(cut, below, above))
        if self._rivals > 1:
            # Beating one rival makes beating the next more likely, hence less than a full power.
            others = equity(self._showdowns, self._range(0, 1, 1))
            chance *= others ** (0.75 * (self._rivals - 1))
        return chance

    def _range(self, cut: float, below: float, above: float) -> Range:
        weak = self._weak_left
        return lambda standing: (
            (below if standing < cut else above) * (weak if standing < 0.55 else 1)
        )


def choose(spot: Spot, rng: Random) -> Action:
    reading = _Reading(spot, rng)
    return _answer_bet(spot, reading, rng) if spot.to_call else _lead(spot, reading, rng)


def _lead(spot: Spot, reading: _Reading, rng: Random) -> Action:
    checked = sum(rival["lastAction"] == "check" for rival in spot.rivals)
    # Most good hands would have been bet, so a check leaves fewer of them.
    all_checked = checked == len(spot.rivals)
    when_called = reading.against(0.35 if all_checked else 0.5, 0.15)
    if when_called > 0.52 * 0.85 ** (len(spot.rivals) - 1):
        # Now and then a good hand checks first, so that our checks cannot be bet into freely.
        traps = not spot.acts_last and rng.random() < 0.15
        return spot.stay() if traps else spot.raise_by_pot(_BET_SHARE_OF_POT)
    if any(rival["allIn"] for rival in spot.rivals):
        return spot.stay()
    if has_draw(spot.cards, spot.board):
        bluffs = 0.75
    elif reading.against(0.7, 1, 0.5 if all_checked else 1) < 0.45:
        bluffs = 0.5 if checked else 0.3
    else:
        # A middling hand would fold out only worse ones.
        bluffs = 0
    if rng.random() < bluffs * 0.4 ** (len(spot.rivals) - 1):
        return spot.raise_by_pot(_BET_SHARE_OF_POT)
    return spot.stay()


def _answer_bet(spot: Spot, reading: _Reading, rng: Random) -> Action:
    # The more that a bet risks to win the pot, the fewer hands make it.
    size = min(spot.bet, spot.reach) / max(spot.earlier_pot, spot.big_blind)
    cut = 1 - 0.5 / (1 + size)
    # Weak hands are bet less often as a raise, and into a crowd.
    bluffs = 0.1 if spot.me["bet"] else _BLUFFS_BY_BOARD_SIZE[spot.board.bit_count()]
    bluffs /= (1 + size) * len(spot.rivals) ** 0.5
    if reading.against((1 + cut) / 2, bluffs / 3) > 0.55:
        return spot.raise_by_pot(0.8)
    chance = reading.against(cut, bluffs)
    drawing = has_draw(spot.cards, spot.board)
    if spot.board.bit_count() < 5 and not spot.call_ends_betting:
        if drawing and len(spot.rivals) == 1 and size < 1 and rng.random() < 0.25:
            return spot.raise_by_pot(0.8)
        # More bets may come. A draw wins some when it hits, and other hands may be driven out.
        chance *= 1 if drawing else 0.95 if spot.acts_last else 0.85
    if chance >= spot.price:
        return spot.stay()
    # Or a bet on every flop would win against us with any two cards.
    first_bet = spot.board.bit_count() == 3 and not spot.me["bet"] and size < 1
    if first_bet and spot.reach > 8 * spot.bet and rng.random() < 0.2 / len(spot.rivals):
        return spot.raise_by_pot(0.6)
    return spot.give_up()
