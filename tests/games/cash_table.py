"""Sets up poker and arena games, and drives them the way that a table does."""

from random import Random
from unittest.mock import patch

from realtime.games.actions import match_action
from realtime.games.poker import Poker
from realtime.games.poker.ranking import DECK
from realtime.games.validation import check_settings


def seated(kind, stacks, **settings):
    """A game with no rake and any buy-in. `stacks` is a list, or a dict by seat."""
    plain = {"rakePercent": 0, "minBuyIn": 1, "maxPlayers": 9} if kind is Poker else {}
    raw = kind.sample_settings() | {"maxBuyIn": 10**9} | plain | settings
    game = kind(settings=check_settings(kind.settings_type(), raw, test_mode=True))
    for seat, chips in stacks.items() if isinstance(stacks, dict) else enumerate(stacks):
        game.buy_in(seat, chips)
    return game


def act(game, seat, action):
    matched = match_action(action, game.legal(seat))
    assert matched is not None, f"{action} is not in {game.legal(seat)}"
    return game.apply(seat, matched)


def payloads(events, kind):
    return [event.payload for event in events if event.type == kind]


def seen_by(events, audience):
    return [
        {"type": event.type, "payload": event.payload}
        for event in events
        if event.to in (None, audience)
    ]


def split_cards(text):
    return [text[index : index + 2] for index in range(0, len(text), 2)]


class PokerHand:
    """A first hand with chosen cards. Players are p1 to pn, and the last has the button."""

    def __init__(self, stacks, holes="AsAh KsKh QsQh JsJh", board="2c7d9c3d4h", **settings):
        self.seats = [*range(1, len(stacks)), 0]
        self.game = seated(Poker, dict(zip(self.seats, stacks, strict=True)), **settings)
        hands = split_cards(holes.replace(" ", ""))
        spare = [card for card in DECK if card not in hands + split_cards(board)]
        deck = (split_cards(board) + spare)[:5] + hands + spare[5:]
        with patch("realtime.games.poker.game.shuffled", return_value=deck):
            self.events = self.game.deal(Random(0))

    def play(self, script):
        """Play actions spelled as in PHH, such as "p3 cbr 70, p1 cc, p2 f"."""
        for line in script.split(","):
            player, verb, *amount = line.split()
            seat = self.seats[int(player[1:]) - 1]
            assert list(self.game.to_act()) == [seat], line
            if verb == "cbr":
                action = {"type": "raise", "amount": int(amount[0])}
            else:
                action = {"type": "fold"} if verb == "f" else self.game.legal(seat)[1]
            self.events += act(self.game, seat, action)
        return self

    def check_down(self):
        while due := self.game.to_act():
            self.events += act(self.game, due[0], {"type": "check"})
        return self

    def raise_range(self):
        entry = self.game.legal(self.game.to_act()[0])[-1]
        return (entry["min"], entry["max"]) if "min" in entry else None

    def stacks(self):
        assert not self.game.to_act()
        return [self.game.stack(seat) for seat in self.seats]

    def pots(self, key="amount"):
        return [pot[key] for pot in self.game.hand_summary()["pots"]]

    def names(self, kind):
        return [f"p{self.seats.index(p['seat']) + 1}" for p in payloads(self.events, kind)]
