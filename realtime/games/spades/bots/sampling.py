"""Guesses at the hidden hands that fit what the table has shown."""

from random import Random

from realtime.games.game import View
from realtime.games.spades.bots.card_sets import ALL_CARDS, card_set, members
from realtime.games.spades.bots.position import Position, cards_played
from realtime.games.spades.bots.valuation import nil_chance

_TRIES = 8


def sample_hands(position: Position, view: View, rng: Random) -> list[int]:
    """All four hands. A seat that bid nil gets the likeliest of several draws."""
    bidders = [seat for seat in range(4) if seat != position.turn and position.bids[seat] == "nil"]
    if not bidders:
        return deal_unseen(position, rng)
    shown, jokers = [0] * 4, position.rules.jokers
    for seat, card in cards_played(view):
        shown[seat] |= 1 << card
    return max(
        (deal_unseen(position, rng) for _ in range(_TRIES)),
        key=lambda hands: sum(nil_chance(hands[seat] | shown[seat], jokers) for seat in bidders),
    )


def deal_unseen(position: Position, rng: Random) -> list[int]:
    """Share the unseen cards out, giving nobody a suit that they have failed to follow."""
    me, lacks = position.turn, position.lacks
    hands = position.hands[:]
    # The seats just before ours have a card in this trick already.
    room = {(me - back) % 4: position.tricks_left - (back <= position.down) for back in (1, 2, 3)}
    unseen = ALL_CARDS & ~position.gone & ~hands[me]
    first, second, third = sorted(room, key=lambda seat: (unseen & ~lacks[seat]).bit_count())
    # Of the cards that one later seat lacks, the other can hold only so many: the rest go first.
    taken = unseen & lacks[second] & lacks[third]
    for holder, other in ((second, third), (third, second)):
        theirs = unseen & lacks[other] & ~taken
        taken |= _draw(theirs & ~lacks[first], theirs.bit_count() - room[holder], rng)
    taken |= _draw(unseen & ~taken & ~lacks[first], room[first] - taken.bit_count(), rng)
    hands[first] = taken
    unseen &= ~taken
    taken = unseen & lacks[third]
    taken |= _draw(unseen & ~taken & ~lacks[second], room[second] - taken.bit_count(), rng)
    hands[second], hands[third] = taken, unseen & ~taken
    return hands


def _draw(cards: int, count: int, rng: Random) -> int:
    return card_set(rng.sample(members(cards), count)) if count > 0 else 0
