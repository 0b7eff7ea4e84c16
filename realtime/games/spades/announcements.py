"""The events of Spades."""

from typing import Final, Literal

from realtime.games.events import Event
from realtime.games.spades import shapes
from realtime.games.spades.cards import (
    CARDS,
    SEATS,
    TEAMS,
    by_seat,
    by_team,
    partner_of,
    wire_cards,
    wire_plays,
)
from realtime.games.spades.deal import Deal, Trick
from realtime.games.spades.rules import CARDS_PASSED
from realtime.games.spades.scoring import HandResult, Scoreboard
from realtime.games.spades.views import bidding_order, exchange_step

_PHASES_WITH_TURNS: Final[tuple[shapes.Phase, ...]] = ("bidding", "blind_nil_exchange", "playing")
TURN_CHANGED: Final = {
    (seat, phase): shapes.TURN_CHANGED.of({"activeSeat": name, "phase": phase})
    for seat, name in enumerate(SEATS)
    for phase in _PHASES_WITH_TURNS
}


def hand_dealt(deal: Deal, seat: int) -> Event:
    payload: shapes.HandDealt = {
        "dealer": SEATS[deal.dealer],
        "biddingOrder": bidding_order(deal),
        "blindNilEligible": deal.withheld(seat),
    }
    if not deal.withheld(seat):
        payload["myHand"] = wire_cards(deal.hands[seat])
    return shapes.HAND_DEALT.of(payload, seat)


def hand_revealed(deal: Deal, seat: int) -> Event:
    payload: shapes.HandRevealed = {"seat": SEATS[seat], "myHand": wire_cards(deal.hands[seat])}
    return shapes.HAND_REVEALED.of(payload, seat)


def bid_placed(seat: int, bid: shapes.Bid) -> Event:
    if isinstance(bid, int):
        return shapes.BID_PLACED.of({"seat": SEATS[seat], "bidType": "number", "bid": bid})
    kind: Literal["nil", "blindNil"] = "nil" if bid == "nil" else "blindNil"
    return shapes.BID_PLACED.of({"seat": SEATS[seat], "bidType": kind})


def exchange_prompts(deal: Deal) -> list[Event]:
    bidder = deal.blind_bidder
    partner = partner_of(bidder)
    if deal.passed:
        return [_exchange_prompt(deal, partner, "send")]
    return [_exchange_prompt(deal, bidder, "send"), _exchange_prompt(deal, partner, "receive")]


def _exchange_prompt(deal: Deal, seat: int, direction: Literal["send", "receive"]) -> Event:
    payload: shapes.ExchangePrompt = {
        "direction": direction,
        "count": CARDS_PASSED,
        "step": exchange_step(deal),
        "currentBlindNilSeat": SEATS[deal.blind_bidder],
    }
    return shapes.BLIND_NIL_EXCHANGE_PROMPT.of(payload, seat)


def card_played(deal: Deal, seat: int, finished: Trick | None) -> Event:
    cards = finished.cards if finished else deal.trick
    payload = shapes.CardPlayed(
        SEATS[seat],
        CARDS[cards[-1]],
        wire_plays((seat + 1 - len(cards)) % 4, cards),
        None if deal.turn is None else SEATS[deal.turn],
        deal.spades_broken,
    )
    return shapes.CARD_PLAYED.of(payload)


def trick_complete(deal: Deal, trick: Trick) -> Event:
    payload: shapes.TrickComplete = {
        "winnerSeat": SEATS[trick.winner],
        "plays": wire_plays(trick.leader, trick.cards),
        "tricksWon": by_seat(deal.tricks_won),
    }
    return shapes.TRICK_COMPLETE.of(payload)


def hand_scored(result: HandResult, board: Scoreboard) -> Event:
    payload: shapes.HandScored = {
        "scoreDelta": by_team([team.points for team in result.teams]),
        "newTotals": by_team(board.scores),
        "bags": by_team(board.bags),
    }
    return shapes.HAND_SCORED.of(payload)


def game_over(winner: int, board: Scoreboard) -> Event:
    return shapes.GAME_OVER.of({"winningTeam": TEAMS[winner], "finalScores": by_team(board.scores)})
