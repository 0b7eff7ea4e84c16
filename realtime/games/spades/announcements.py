"""The events of Spades."""

from typing import Any, Final

import msgspec

from realtime.games.events import Event, event
from realtime.games.spades.cards import (
    CARDS,
    PLAYS,
    SEATS,
    TEAMS,
    Bid,
    by_seat,
    by_team,
    clockwise_from,
    partner_of,
    wire_cards,
    wire_plays,
)
from realtime.games.spades.deal import CARDS_PASSED, Deal, Trick
from realtime.games.spades.scoring import HandResult, Scoreboard
from realtime.games.spades.views import bidding_order, exchange_step

# Nearly every move is a card, so the parts of its events are encoded once, here.
_CARD_JSON: Final = tuple(msgspec.Raw(msgspec.json.encode(card)) for card in CARDS)
_PLAY_JSON: Final = tuple(
    tuple(msgspec.Raw(msgspec.json.encode(play)) for play in plays) for plays in PLAYS
)
TURN_CHANGED: Final = {
    (seat, phase): event("TURN_CHANGED", {"activeSeat": name, "phase": phase})
    for seat, name in enumerate(SEATS)
    for phase in ("bidding", "blind_nil_exchange", "playing")
}


class _CardPlayed(msgspec.Struct, rename="camel", gc=False):
    seat: str
    card: msgspec.Raw
    current_trick: list[msgspec.Raw]
    next_player_seat: str | None
    spades_broken: bool


def hand_dealt(deal: Deal, seat: int) -> Event:
    payload: dict[str, Any] = {
        "dealer": SEATS[deal.dealer],
        "biddingOrder": bidding_order(deal),
        "blindNilEligible": deal.withheld(seat),
    }
    if not deal.withheld(seat):
        payload["myHand"] = wire_cards(deal.hands[seat])
    return event("HAND_DEALT", payload, seat)


def hand_revealed(deal: Deal, seat: int) -> Event:
    payload = {"seat": SEATS[seat], "myHand": wire_cards(deal.hands[seat])}
    return event("HAND_REVEALED", payload, seat)


def bid_placed(seat: int, bid: Bid) -> Event:
    if isinstance(bid, int):
        return event("BID_PLACED", {"seat": SEATS[seat], "bidType": "number", "bid": bid})
    kind = "nil" if bid == "nil" else "blindNil"
    return event("BID_PLACED", {"seat": SEATS[seat], "bidType": kind})


def exchange_prompts(deal: Deal) -> list[Event]:
    bidder = deal.blind_bidder
    partner = partner_of(bidder)
    directions = {partner: "send"} if deal.passed else {bidder: "send", partner: "receive"}
    shared = {
        "count": CARDS_PASSED,
        "step": exchange_step(deal),
        "currentBlindNilSeat": SEATS[bidder],
    }
    return [
        event("BLIND_NIL_EXCHANGE_PROMPT", {"direction": direction, **shared}, seat)
        for seat, direction in directions.items()
    ]


def card_played(deal: Deal, seat: int, finished: Trick | None) -> Event:
    cards = finished.cards if finished else deal.trick
    order = clockwise_from((seat + 1 - len(cards)) % 4)
    payload = _CardPlayed(
        SEATS[seat],
        _CARD_JSON[cards[-1]],
        [_PLAY_JSON[order[place]][card] for place, card in enumerate(cards)],
        None if deal.turn is None else SEATS[deal.turn],
        deal.spades_broken,
    )
    return event("CARD_PLAYED", payload)


def trick_complete(deal: Deal, trick: Trick) -> Event:
    payload = {
        "winnerSeat": SEATS[trick.winner],
        "plays": wire_plays(trick.leader, trick.cards),
        "tricksWon": by_seat(deal.tricks_won),
    }
    return event("TRICK_COMPLETE", payload)


def hand_scored(result: HandResult, board: Scoreboard) -> Event:
    payload = {
        "scoreDelta": by_team([team.points for team in result.teams]),
        "newTotals": by_team(board.scores),
        "bags": by_team(board.bags),
    }
    return event("HAND_SCORED", payload)


def game_over(winner: int, board: Scoreboard) -> Event:
    return event("GAME_OVER", {"winningTeam": TEAMS[winner], "finalScores": by_team(board.scores)})
