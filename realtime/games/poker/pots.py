"""Cuts a hand's chips into pots, rakes them and shares them out."""

from collections.abc import Mapping, Sequence

import msgspec

from realtime.games.poker.player import Player
from realtime.games.rake import rake_on


class Share(msgspec.Struct, gc=False):
    seat: int
    amount: int


class Pot(msgspec.Struct):
    amount: int  # Before the rake.
    seats: list[int]  # Who contests it, clockwise from the button.
    rake: int = 0
    winners: list[Share] = []


class RakeRule(msgspec.Struct, frozen=True, gc=False):
    percent: float = 0
    cap: int = 0
    min_pot: int = 0
    requires_flop: bool = False


def return_unmatched(players: Sequence[Player]) -> Share | None:
    *_, second, first = sorted(players, key=lambda player: player.put_in)
    unmatched = first.put_in - second.put_in
    first.put_in -= unmatched
    first.stack += unmatched
    return Share(first.seat, unmatched) if unmatched else None


def cut_pots(put_in: Mapping[int, int], live: Sequence[int], dead_chips: int) -> list[Pot]:
    """One pot for each distinct total of a live seat, the main pot first."""
    pots = []
    below = 0
    for level in sorted({put_in[seat] for seat in live}):
        total = dead_chips
        for chips in put_in.values():
            total += chips if chips < level else level
        if total > below:
            pots.append(Pot(total - below, [seat for seat in live if put_in[seat] >= level]))
        below = total
    return pots


def rake_pots(pots: Sequence[Pot], rule: RakeRule, *, saw_flop: bool) -> None:
    """Rake the running total, so that the cap and the rounding apply once to the hand."""
    if sum(pot.amount for pot in pots) < rule.min_pot or (rule.requires_flop and not saw_flop):
        return
    total = taken = 0
    for pot in pots:
        total += pot.amount
        pot.rake = rake_on(total, rule.percent, rule.cap) - taken
        taken += pot.rake


def share_out(pot: Pot, strengths: Mapping[int, int]) -> None:
    """Name the pot's winners. A seat without a strength has not shown its cards."""
    best = max(strengths.get(seat, -1) for seat in pot.seats)
    winners = [seat for seat in pot.seats if strengths.get(seat, -1) == best]
    each, odd = divmod(pot.amount - pot.rake, len(winners))
    pot.winners = [Share(seat, each + (place < odd)) for place, seat in enumerate(winners)]
