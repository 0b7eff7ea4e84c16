"""Spades positions written in short, and moves made as a table makes them."""

from random import Random

from realtime.games.actions import match_action
from realtime.games.sample import sample_game
from realtime.games.spades import Spades
from realtime.games.spades.cards import card_number

NORTH, EAST, SOUTH, WEST = range(4)
_SUITS = {"S": "spades", "H": "hearts", "C": "clubs", "D": "diamonds"}
_JOKERS = {"BJ": "big_joker", "LJ": "little_joker"}

# East bids and leads first. South has no club, and West no diamond.
HANDS = (
    "AS KS 2S AH KH QH AC KC QC JC AD KD QD",
    "QS JS 3S JH TH 9H TC 9C 8C 7C JD TD 9D",
    "TS 9S 4S 8H 7H 6H 8D 7D 6D 5D 4D 3D 2D",
    "8S 7S 6S 5S 5H 4H 3H 2H 6C 5C 4C 3C 2C",
)

PARTNERSHIP = {
    "bidding": "team",
    "targetScore": 250,
    "losingScore": -250,
    "maxHands": None,
    "nilPoints": 50,
    "blindNil": True,
    "failedNilCounts": True,
    "bagLimit": 10,
    "minimumBid": None,
    "tenFor200": False,
    "firstTrickSpades": False,
    "jokers": "none",
}


def card(text):
    if text in _JOKERS:
        return {"suit": "spades", "rank": _JOKERS[text]}
    return {"suit": _SUITS[text[1]], "rank": text[0].replace("T", "10")}


def cards(text):
    return [card(word) for word in text.split()]


def new_game(**settings):
    return sample_game(Spades, settings)


def dealt(hands=HANDS, scores=(0, 0), bags=(0, 0), **settings):
    game = new_game(**settings)
    game.board.scores, game.board.bags = scores, bags
    game.deal(Random(0))
    game.current.hands = [
        sorted(card_number(one, game.rules.jokers) for one in cards(hand)) for hand in hands
    ]
    return game


def act(game, seat, **action):
    matched = match_action(action, game.legal(seat))
    if matched is None:
        raise game.objection(seat, action)
    return game.apply(seat, matched)


def bid(game, *bids):
    """Bid in turn, and return the last bid's events."""
    return [act(game, game.to_act()[0], type="bid", bid=value) for value in bids][-1]


def play(game, text):
    return [act(game, game.to_act()[0], type="play", card=one) for one in cards(text)][-1]


def play_out(game):
    """Finish the hand with each seat's first legal card, and return the last card's events."""
    while due := game.to_act():
        events = game.apply(due[0], game.legal(due[0])[0])
    return events


def told(events):
    return [(event.type, event.to, event.payload) for event in events]
