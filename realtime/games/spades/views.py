"""What a spectator may know, and what each player knows besides."""

from realtime.games.spades import shapes
from realtime.games.spades.bidding import team_targets
from realtime.games.spades.cards import (
    SEATS,
    TEAMS,
    by_seat,
    by_team,
    clockwise_from,
    seat_name,
    wire_cards,
    wire_plays,
)
from realtime.games.spades.deal import Deal, Trick
from realtime.games.spades.rules import Rules, show_rules
from realtime.games.spades.scoring import HandResult, Scoreboard


def spectator_view(deal: Deal, board: Scoreboard, rules: Rules) -> shapes.SpectatorView:
    return {
        "rules": show_rules(rules),
        "phase": deal.phase,
        "handNumber": deal.number,
        "dealerSeat": SEATS[deal.dealer],
        "scores": by_team(board.scores),
        "bags": by_team(board.bags),
        "bids": by_seat(deal.bids),
        "tricksWon": by_seat(deal.tricks_won),
        "currentTrick": [] if deal.leader is None else wire_plays(deal.leader, deal.trick),
        "currentBidderSeat": seat_name(deal.turn) if deal.phase == "bidding" else None,
        "currentPlayerSeat": seat_name(deal.turn) if deal.phase == "playing" else None,
        "spadesbroken": deal.spades_broken,
        "handHistory": [history_entry(result) for result in board.history],
    }


def player_view(deal: Deal, board: Scoreboard, rules: Rules, seat: int) -> shapes.PlayerView:
    winner = board.winner(rules)
    ns, ew = team_targets(deal.bids, deal.opener, rules)
    return {
        **spectator_view(deal, board, rules),
        "mySeat": SEATS[seat],
        "gameOver": winner is not None,
        "winner": None if winner is None else TEAMS[winner],
        "biddingOrder": bidding_order(deal),
        "teamBids": {"ns": ns, "ew": ew},
        "blindNilEligible": deal.withheld(seat),
        "handRevealedSeats": [SEATS[looked] for looked in deal.revealed],
        "blindNilExchange": exchange_view(deal, seat),
        "leadSeat": seat_name(deal.leader),
        "completedTricks": [_trick(trick) for trick in deal.tricks],
        "isFirstTrick": not deal.tricks,
        **_own_cards(deal, seat, rules),
    }


def _own_cards(deal: Deal, seat: int, rules: Rules) -> shapes.OwnCards:
    cards: shapes.OwnCards = {} if deal.withheld(seat) else {"myHand": wire_cards(deal.hands[seat])}
    if deal.phase == "playing" and seat == deal.turn:
        cards["validCards"] = wire_cards(deal.playable(seat, rules))
    return cards


def history_entry(result: HandResult) -> shapes.ScoredHand:
    ns, ew = result.teams
    return {
        "handNumber": result.number,
        "bids": by_seat(result.bids),
        "teamBids": {"ns": ns.target, "ew": ew.target},
        "tricksWon": by_seat(result.tricks_won),
        "lastTrick": _trick(result.last_trick),
        "scoreDelta": {"ns": ns.points, "ew": ew.points},
        "newBags": {"ns": ns.new_bags, "ew": ew.new_bags},
        "bagPenalty": {"ns": ns.penalties, "ew": ew.penalties},
        "scoresBefore": {"ns": ns.score_before, "ew": ew.score_before},
        "bagsBefore": {"ns": ns.bags_before, "ew": ew.bags_before},
        "scoresAfter": {"ns": ns.score_after, "ew": ew.score_after},
        "bagsAfter": {"ns": ns.bags_after, "ew": ew.bags_after},
    }


def bidding_order(deal: Deal) -> list[shapes.Seat]:
    return [SEATS[seat] for seat in clockwise_from(deal.opener)]


def exchange_step(deal: Deal) -> shapes.ExchangeStep:
    return "partner_to_blind" if deal.passed else "blind_to_partner"


def exchange_view(deal: Deal, seat: int) -> shapes.BlindNilExchange | None:
    if deal.phase != "blind_nil_exchange":
        return None
    bidder = deal.blind_bidder
    return {
        "pending": [SEATS[bidder]],
        "currentBlindNilSeat": SEATS[bidder],
        "step": exchange_step(deal),
        "cardsFromBlind": wire_cards(deal.passed) if deal.passed and seat == bidder else None,
    }


def _trick(trick: Trick) -> shapes.TakenTrick:
    return {"winner": SEATS[trick.winner], "plays": wire_plays(trick.leader, trick.cards)}
