"""Rules of thumb for playing a card. They read no hand but that of the seat whose turn it is."""

from realtime.games.spades.bots.card_sets import (
    ALL_CARDS,
    BEATING,
    BELOW,
    SIDE_SUITS,
    SUIT_SETS,
    SUIT_WITH,
    TRUMPS,
    height,
    highest,
    lowest,
)
from realtime.games.spades.bots.position import Position
from realtime.games.spades.cards import partner_of, team_of

# With no more spare tricks than this, setting the other team is worth the risk of bags.
_SPARE_TRICKS_TO_FIGHT = 2
# A nil bidder can usually get under a card of this height (a ten).
_SAFE_COVER = 8


def pick_card(position: Position) -> int:
    options = position.playable()
    if not options & (options - 1):
        return lowest(options)
    seat = position.turn
    unseen = ALL_CARDS & ~position.gone & ~position.hands[seat]
    on_nil = position.on_nil
    if True in on_nil:
        if on_nil[seat]:
            return _lose(position, options, unseen)
        if on_nil[partner_of(seat)]:
            card = _cover_nil(position, options, unseen)
        else:
            card = _attack_nil(position, options, unseen)
        if card is not None:
            return card
    if not _wants_tricks(position):
        return _lose(position, options, unseen)
    if position.down:
        return _follow_to_win(position, options, unseen)
    return _lead_to_win(position, options, unseen)


def _tricks_needed(position: Position, team: int) -> int:
    needed = position.targets[team]
    for seat in (team, team + 2):
        if position.rules.failed_nil_counts or isinstance(position.bids[seat], int):
            needed -= position.won[seat]
    return needed


def _wants_tricks(position: Position) -> bool:
    team = team_of(position.turn)
    if 0 < _tricks_needed(position, team) <= position.tricks_left:
        return True
    theirs = _tricks_needed(position, 1 - team)
    return theirs > 0 and 0 <= position.tricks_left - theirs <= _SPARE_TRICKS_TO_FIGHT


def _masters(cards: int, unseen_in_suit: int) -> int:
    """Those of `cards`, all of one suit, that are above every unseen card of it."""
    return cards & ((unseen_in_suit & -unseen_in_suit) - 1)


def _may_trump(position: Position, seat: int, suit: int, unseen: int) -> bool:
    if suit == TRUMPS or not unseen & TRUMPS & ~position.lacks[seat]:
        return False
    return bool(position.lacks[seat] & suit) or (unseen & suit).bit_count() < 3


def _lead_to_win(position: Position, options: int, unseen: int) -> int:
    seat = position.turn
    trumps = position.hands[seat] & TRUMPS
    choice, merit = lowest(options), -99.0
    for suit in SUIT_SETS:
        cards = options & suit
        if not cards:
            continue
        card, length = lowest(cards), cards.bit_count()
        master = _masters(cards, unseen & suit)
        if suit == TRUMPS:
            longest = 2 * length > (unseen & TRUMPS).bit_count()
            card, value = (highest(cards), 15.0 if longest else 1.0) if master else (card, -6.0)
        elif _may_trump(position, (seat + 1) % 4, suit, unseen) or _may_trump(
            position, (seat + 3) % 4, suit, unseen
        ):
            value = -5.0
        elif master:
            card, value = highest(cards), 20.0 + length
        elif _may_trump(position, partner_of(seat), suit, unseen):
            value = 12.0
        else:
            # A short suit opens the way to trumping; a second-best card is better led up to.
            value = 6.0 - length if trumps else length
            if length > 1 and (unseen & suit & BEATING[highest(cards)]).bit_count() == 1:
                value -= 3
        if value > merit:
            choice, merit = card, value
    return choice


def _follow_to_win(position: Position, options: int, unseen: int) -> int:
    seat, led, best = position.turn, position.led, position.best_card
    winners = options & BEATING[best]
    if not winners:
        return _throw_low(options, unseen)
    last = position.down == 3
    threats = 0 if last else unseen & led & ~position.lacks[(seat + 1) % 4]
    if position.best_seat == partner_of(seat) and not threats & BEATING[best]:
        return _throw_low(options, unseen)
    if last or not options & led:
        return lowest(winners)
    if masters := _masters(winners, threats):
        return lowest(masters)
    if position.down == 1:
        return lowest(options)
    # Third hand plays high, unless that is no better than what its partner has played.
    top = highest(winners)
    if position.best_seat == partner_of(seat) and not threats & BEATING[best] & BELOW[top]:
        return lowest(options)
    return top


def _throw_low(options: int, unseen: int) -> int:
    """The card least likely to take a trick later, from a short suit if there is a choice."""
    choice, cost = lowest(options), 99
    if options & ~SUIT_WITH[choice]:
        for suit in SIDE_SUITS:
            if cards := options & suit:
                card, length = lowest(cards), cards.bit_count()
                above = (unseen & suit & BEATING[highest(cards)]).bit_count()
                value = length + (8 if above == length - 1 else 0)
                if value < cost:
                    choice, cost = card, value
    return choice


def _lose(position: Position, options: int, unseen: int) -> int:
    if not position.down:
        return _lead_low(options, unseen)
    losers = options & ~BEATING[position.best_card]
    if not losers:
        return highest(options) if position.down == 3 else lowest(options)
    if losers & (position.led | TRUMPS):
        return highest(losers)
    # Shed from the suit that is hardest to get under.
    choice, danger = 0, -99
    for suit in SIDE_SUITS:
        if cards := losers & suit:
            top = highest(cards)
            value = (unseen & BELOW[top]).bit_count() + (unseen & BELOW[lowest(cards)]).bit_count()
            value -= 2 * cards.bit_count()
            if value > danger:
                choice, danger = top, value
    return choice


def _lead_low(options: int, unseen: int) -> int:
    choice, risk = 0, 99
    for suit in SUIT_SETS:
        if cards := options & suit:
            card = lowest(cards)
            value = (unseen & BELOW[card]).bit_count() if unseen & suit & BEATING[card] else 20
            if value < risk:
                choice, risk = card, value
    return choice


def _cover_nil(position: Position, options: int, unseen: int) -> int | None:
    """A card that keeps the partner from winning this trick, or None if there is no need or way."""
    partner = partner_of(position.turn)
    if not position.down:
        choice, risk = 0, 99
        for suit in SUIT_SETS:
            if cards := options & suit:
                card, value = highest(cards), 0
                if not position.lacks[partner] & suit:
                    value = 2 * (unseen & suit & BEATING[card]).bit_count() + (suit == TRUMPS)
                if value < risk:
                    choice, risk = card, value
        return choice
    best = position.best_card
    winners = options & BEATING[best]
    if not winners:
        return _throw_low(options, unseen)
    if position.down > 1:
        return lowest(winners) if position.best_seat == partner else None
    if position.lacks[partner] & position.led or height(best) >= _SAFE_COVER + 2:
        return None
    if not winners & position.led:
        return lowest(winners)
    return highest(winners)


def _attack_nil(position: Position, options: int, unseen: int) -> int | None:
    """A card that may leave the nil bidder with this trick, or None to play as usual."""
    seat = position.turn
    if position.down and position.on_nil[position.best_seat]:
        return _lose(position, options, unseen)
    if 2 * _tricks_needed(position, team_of(seat)) > position.tricks_left:
        return None
    step = 1 if position.on_nil[(seat + 1) % 4] else 3
    bidder = (seat + step) % 4
    if not position.down:
        return _lead_low(options & ~position.lacks[bidder] or options, unseen)
    still_to_play = position.down + step < 4
    beatable = position.led & ~position.lacks[bidder] & BEATING[position.best_card]
    if still_to_play and beatable and height(position.best_card) < _SAFE_COVER:
        return _lose(position, options, unseen)
    return None
