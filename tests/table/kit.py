"""One table, with no server, clock or Trio: commands go in, and changes come out."""

from random import Random

import msgspec

from realtime.games.actions import random_action
from realtime.games.poker import Poker
from realtime.games.spades import Spades
from realtime.games.stored import store_game
from realtime.games.validation import check_settings
from realtime.table.access import Visitor
from realtime.table.chips import BuyIn
from realtime.table.opening import Open, usual_format
from realtime.table.play import Act, ServerMove, TimeOut
from realtime.table.seats import Sit
from realtime.table.state import Table, TableRecord
from realtime.table.step import step
from realtime.table.stream import Stream, visible
from realtime.table.timers import Tick, next_timer

POKER = {
    "smallBlind": 1,
    "bigBlind": 2,
    "minBuyIn": 50,
    "maxBuyIn": 200,
    "maxPlayers": 4,
    "rakePercent": 5,
    "rakeCap": 4,
    "rakeMinPot": 0,
    "rakeRequiresFlop": True,
    "turnTimeSec": 30,
    "turnTimerEnabled": True,
}


class Bench:
    """Does the engine's part by hand, and keeps every effect."""

    def __init__(self, game="spades", seed=0, **fields):
        kind, settings = {"spades": (Spades, {}), "poker": (Poker, POKER)}[game]
        rules = kind(settings=check_settings(kind.settings_type(), settings))
        usual = {"visibility": "public", "join_policy": "open", "spectating": True}
        self.table = Table(
            **usual | fields,
            id="T",
            game_type=game,
            host_id="host",
            chosen_id=False,
            name=None,
            created_at=0,
            active_at=0,
            seats=[None for _ in rules.seat_names()],
            format=usual_format(rules, 0),
            game=rules,
            stream=Stream(0),
        )
        self.now, self.rng, self.effects, self.ending = 0.0, Random(seed), [], None
        self.do(Open())

    def do(self, command):
        """Returns the command's change, after running the timers that are then due."""
        change = self._step(command)
        while not self.ending and next_timer(self.table, self.now).at <= self.now:
            self._step(Tick())
        return change

    def wait(self, seconds):
        self.now += seconds
        self.do(Tick())
        for command in (TimeOut(), ServerMove(searched_turn=self.table.turn)):
            if not self.ending:
                self.do(command)

    def sit(self, player, seat, **visitor):
        return self.do(Sit(player, Visitor(player, **visitor), seat))

    def buy_in(self, player, chips=100):
        return self.do(BuyIn(player, Visitor(player), chips, None, balance=1000))

    def legal_move(self):
        seat, prompt = next(iter(self.table.prompts.items()))
        return Act(self.table.occupant(seat).id, prompt.turn, random_action(prompt.legal, self.rng))

    def total(self, kind):
        return sum(effect.chips for effect in self.effects if isinstance(effect, kind))

    def everything(self):
        """All of the table that a command could change."""
        table = self.table
        record = [getattr(table, name) for name in TableRecord.__struct_fields__]
        rest = [table.format, table.prompts, table.connected, table.stream.hand_pages()]
        return msgspec.msgpack.encode([record, rest, store_game(table.game)])

    def _step(self, command):
        change = step(self.table, command, self.now, self.now, self.rng)
        self.effects += change.effects
        self.ending = change.ending
        return change


def seen(change, viewer):
    return [msgspec.json.decode(event) for event in visible(change.update.events, viewer)]
