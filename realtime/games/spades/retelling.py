"""Spades in shorthand: what each deal and move does to the views, and the events that it makes.

Each function is called after the change. `check_game` holds them to `views` and `announcements`.
"""

from bisect import bisect
from collections.abc import Sequence
from typing import Any, Final

from realtime.games.actions import Action
from realtime.games.events import PLAYERS, Event
from realtime.games.shorthand import edit
from realtime.games.spades import phrases, shapes
from realtime.games.spades.bidding import team_targets
from realtime.games.spades.cards import SEATS, SPADES, SUIT_OF, TEAMS, clockwise_from, seat_name
from realtime.games.spades.deal import Deal
from realtime.games.spades.rules import Rules
from realtime.games.spades.scoring import HANDS_REMEMBERED, Scoreboard
from realtime.games.spades.views import exchange_view, history_entry

_IN_PHRASES: Final = (shapes.BID_PLACED.name, shapes.TURN_CHANGED.name)


def new_hand(deal: Deal) -> list[Event]:
    steps = [
        phrases.NEW_HAND.of(deal.number, deal.dealer),
        phrases.NEW_HAND_FOR_PLAYERS.of(clockwise_from(deal.opener), to=PLAYERS),
    ]
    for seat, hand in enumerate(deal.hands):
        if deal.withheld(seat):
            steps.append(phrases.WITHHELD.of(to=seat))
        else:
            steps.append(phrases.DEALT.of(hand, to=seat))
    return [*steps, _turn(deal)]


def card(deal: Deal, seat: int) -> list[Event]:
    """A card that does not end its trick."""
    played = deal.trick[-1]
    phrase = phrases.BREAKING_CARD_AND_TURN if _breaks(deal, played) else phrases.CARD_AND_TURN
    return [
        phrase.of(seat, played, deal.turn),
        phrases.LEAVES_HAND.of(bisect(deal.hands[seat], played), to=seat),
    ]


def trick(deal: Deal, seat: int) -> list[Event]:
    """A card that ends its trick, which is still to be cleared away."""
    played, winner = deal.tricks[-1].cards[-1], deal.tricks[-1].winner
    phrase = phrases.BREAKING_CARD if _breaks(deal, played) else phrases.CARD
    return [
        phrase.of(seat, played, deal.turn),
        phrases.LEAVES_HAND.of(bisect(deal.hands[seat], played), to=seat),
        phrases.TRICK.of(winner, deal.tricks_won[winner]),
        phrases.TRICK_FOR_PLAYERS.of(winner, to=PLAYERS),
    ]


def score(board: Scoreboard, rules: Rules, last_event: Event) -> list[Event]:
    result = board.history[-1]
    entry: Any = history_entry(result)
    numbers = [entry[key][team] for key in phrases.SCORE_KEYS for team in TEAMS]
    steps = [phrases.SCORE.of(*numbers, result.last_trick.winner)]
    if result.number > HANDS_REMEMBERED:
        steps.append(edit("drop", ["handHistory", 0]))
    if (winner := board.winner(rules)) is not None:
        steps += [
            edit("set", ["phase"], "game_over"),
            edit("set", ["gameOver"], True, to=PLAYERS),
            edit("set", ["winner"], TEAMS[winner], to=PLAYERS),
            last_event,
        ]
    return steps


def bid(deal: Deal, seat: int, rules: Rules, events: list[Event]) -> list[Event]:
    made = deal.bids[seat]
    if isinstance(made, int):
        steps = [phrases.BID.of(seat, made)]
    else:
        steps = [edit("set", ["bids", SEATS[seat]], made), events[0]]
    steps.append(phrases.TEAM_BIDS.of(*team_targets(deal.bids, deal.opener, rules), to=PLAYERS))
    return steps + ([_turn(deal)] if deal.phase == "bidding" else after_bidding(deal, events))


def reveal(deal: Deal, seat: int, events: list[Event]) -> list[Event]:
    revealed = edit("add", ["handRevealedSeats"], SEATS[seat], to=PLAYERS)
    return [revealed, phrases.HAND.of(deal.hands[seat], to=seat), *events]


def after_bidding(deal: Deal, events: list[Event]) -> list[Event]:
    """The last bid, or cards passed. Only a team that might have bid blind has new cards to see."""
    steps = [edit("set", ["leadSeat"], seat_name(deal.leader), to=PLAYERS)]
    if deal.blind_team is not None:
        for seat in (deal.blind_team, deal.blind_team + 2):
            steps.append(phrases.HAND.of(deal.hands[seat], to=seat))
    if "blind_nil" in deal.bids:
        for seat in range(4):
            steps.append(edit("set", ["blindNilExchange"], exchange_view(deal, seat), to=seat))
    return [*steps, *(event for event in events if event.type not in _IN_PHRASES), _turn(deal)]


def choices(deal: Deal, seat: int, rules: Rules, legal: Sequence[Action]) -> Event | None:
    if deal.phase == "playing":
        return phrases.MAY_PLAY.of(deal.playable(seat, rules))
    if all(action["type"] == "bid" for action in legal):
        return phrases.MAY_BID.of([action["bid"] for action in legal])
    return None


def _breaks(deal: Deal, played: int) -> bool:
    """Whether this card may be the one that broke spades."""
    return deal.spades_broken and SUIT_OF[played] == SPADES


def _turn(deal: Deal) -> Event:
    bidder = deal.turn if deal.phase == "bidding" else None
    player = deal.turn if deal.phase == "playing" else None
    return phrases.TURN.of(deal.phase, deal.turn, bidder, player)
