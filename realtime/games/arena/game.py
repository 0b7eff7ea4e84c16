"""An arena table: one match after another. A "hand" is one cycle of up to thirteen prizes."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Final

from realtime.games.actions import Action, IllegalAction
from realtime.games.arena import shapes
from realtime.games.arena.bot import bid_by_rank
from realtime.games.arena.encoding import ENCODING
from realtime.games.arena.match import CARDS, Bidder, Match
from realtime.games.arena.settings import ArenaSettings
from realtime.games.cash_game import CashGame
from realtime.games.cash_shapes import CASHED_OUT, FinalStack
from realtime.games.chip_game import Payout
from realtime.games.encoding import Encoding
from realtime.games.events import Event, EventType
from realtime.games.game import Bot, Outcome, shuffled
from realtime.games.rake import rake_on

LOST_PRIZES_TO_STALEMATE: Final = 13


class Arena(CashGame, kw_only=True):
    name: ClassVar[str] = "arena"
    bots: ClassVar[Mapping[str, Bot]] = {"basic": Bot(bid_by_rank)}
    event_types: ClassVar[Sequence[EventType[Any]]] = shapes.EVENTS
    encoding: ClassVar[Encoding | None] = ENCODING

    settings: ArenaSettings
    match: Match | None = None  # Kept after it ends, for the pause.
    ends_with_match: bool = False

    @classmethod
    def sample_settings(cls) -> dict[str, Any]:
        return {
            "minBuyIn": 50,
            "maxBuyIn": 200,
            "maxPlayers": 4,
            "rakePercent": 5,
            "rakeCap": 4,
            "turnTimeSec": 30,
            "turnTimerEnabled": True,
            "scoreTarget": 30,
        }

    def as_one_match(self) -> "Arena":
        game = Arena(settings=self.settings, ends_with_match=True)
        for seat in range(self.settings.max_players):
            game.buy_in(seat, game.stake_unit())
        return game

    def outcome(self) -> Outcome | None:
        if not (self.ends_with_match and self.match and self.match.result):
            return None
        winner = self.match.result["winner"]
        return Outcome([] if winner is None else [winner])

    def stake_unit(self) -> int:
        return self.settings.min_buy_in

    def mid_match(self) -> bool:
        return self._pot_is_open()

    def next_players(self) -> Sequence[int]:
        if self._pot_is_open():
            return [] if self._started.prizes else list(self._started.bidders)
        return self._ready_seats(self.stake_unit())

    def deal(self, rng: Random) -> list[Event]:
        seats = self.next_players()
        if not self._pot_is_open():
            number = self.match.number + 1 if self.match else 1
            self.match = Match(number=number, bidders={seat: Bidder() for seat in seats})
        match = self._started
        match.renew(shuffled(CARDS, self._begin_hand(seats, rng)))
        started: shapes.CycleStarted = {
            **self._progress(),
            "stake": self.stake_unit(),
            "pot": self._pot(),
            "scoreTarget": self.settings.score_target,
            "dealtIn": [self._stack_view(seat) for seat in seats],
        }
        return [shapes.HAND_STARTED.of(started), self._announce_prize()]

    def to_act(self) -> Sequence[int]:
        return self.match.yet_to_bid() if self.match else []

    def legal(self, seat: int) -> list[shapes.BidAction]:
        if seat not in self.to_act():
            return []
        return [{"type": "bid", "card": card} for card in self._started.bidders[seat].cards]

    def objection(self, seat: int, action: Action) -> IllegalAction:
        if seat not in self.to_act():
            return super().objection(seat, action)
        cards = ", ".join(map(str, self._started.bidders[seat].cards))
        return IllegalAction(f'Send the type "bid" and a card that you still hold: {cards}.')

    def default_action(self, seat: int, rng: Random) -> Action:
        return self.legal(seat)[0]

    def leave(self, seat: int) -> list[Event]:
        was_playing = self._is_playing(seat)
        events = super().leave(seat)
        if not was_playing:
            return events
        staying = [other for other in self._started.bidders if not self.occupants[other].leaving]
        if len(staying) == 1:
            return events + self._end_match("lastPlayer", staying[0])
        return events if self._started.prizes else events + self._pay_leavers()

    def hand_summary(self) -> shapes.CycleEnded:
        return {**self._progress(), "result": self._started.result}

    def view(self, seat: int | None) -> shapes.ArenaView:
        places: list[shapes.Place | None] = [None] * self.settings.max_players
        for taken in self.occupants:
            places[taken] = self._place(taken)
        match = self.match or Match(number=0, bidders={})
        return {
            **self._cash_view(seat),
            "places": places,
            "phase": self._phase(),
            "matchNumber": match.number,
            "cycle": match.cycle,
            "pot": self._pot() if self._pot_is_open() else 0,
            "prize": match.prizes[0] if match.prizes else None,
            "rounds": list(match.rounds),
            "lostInARow": match.lost_in_a_row,
            "myBid": None if seat is None else self._bidder(seat).bid,
            "result": match.result,
        }

    @property
    def _started(self) -> Match:
        assert self.match is not None
        return self.match

    def _phase(self) -> shapes.Phase:
        if self.match is None:
            return "waiting"
        if self.match.result:
            return "ended"
        return "bidding" if self.match.prizes else "renewing"

    def _place(self, seat: int) -> shapes.Place:
        bidder = self._bidder(seat)
        return {
            **self._cash_place(seat),
            "score": bidder.score,
            "cards": list(bidder.cards),
            "hasBid": bidder.bid is not None,
        }

    def _bidder(self, seat: int) -> Bidder:
        return self._started.bidders[seat] if self._was_dealt_in(seat) else Bidder()

    def _pot_is_open(self) -> bool:
        return self.match is not None and self.match.result is None

    def _put_in(self, seat: int) -> int:
        return self.stake_unit()

    def _pot(self) -> int:
        return self.stake_unit() * len(self._started.bidders)

    def _progress(self) -> shapes.Progress:
        match = self._started
        return {
            "handNumber": self.hand_number,
            "matchNumber": match.number,
            "cycle": match.cycle,
            "scores": match.scores(),
        }

    def _announce_prize(self) -> Event:
        match = self._started
        return shapes.PRIZE_TURNED.of({"round": len(match.rounds) + 1, "prize": match.prizes[0]})

    def _play(self, seat: int, action: Action) -> list[Event]:
        self._started.bidders[seat].bid = action["card"]
        events = [
            shapes.BID_PLACED.of({"seat": seat}),
            shapes.BID_SEALED.of({"seat": seat, "card": action["card"]}, seat),
        ]
        return events if self.to_act() else events + self._finish_round()

    def _finish_round(self) -> list[Event]:
        match = self._started
        played = match.reveal()
        events = [shapes.BIDS_REVEALED.of({**played, "scores": match.scores()})]
        scorer = played["winner"]
        if (
            scorer is not None
            and match.bidders[scorer].score >= self.settings.score_target
            and not self.occupants[scorer].leaving
        ):
            return events + self._end_match("target", scorer)
        if match.lost_in_a_row == LOST_PRIZES_TO_STALEMATE:
            return events + self._end_match("stalemate", None)
        if match.prizes:
            return [*events, self._announce_prize()]
        return [*events, shapes.HAND_ENDED.of(self.hand_summary()), *self._pay_leavers()]

    def _pay_leavers(self) -> list[Event]:
        """Only the stake of one who has left waits for the match, which may be long, to end."""
        events = []
        for seat in self._started.bidders:
            occupant = self.occupants[seat]
            if occupant.leaving and (chips := self.stack(seat)):
                occupant.chips, occupant.top_up = self.stake_unit(), 0
                self.payouts.append(Payout(seat, chips, vacates=False))
                events.append(CASHED_OUT.of({"seat": seat, "amount": chips, "vacates": False}))
        return events

    def _end_match(self, reason: shapes.Ending, winner: int | None) -> list[Event]:
        match, pot, rules = self._started, self._pot(), self.settings
        if winner is None:
            rake, gains = 0, dict.fromkeys(match.bidders, 0)
        else:
            rake = rake_on(pot, rules.rake_percent, rules.rake_cap)
            gains = dict.fromkeys(match.bidders, -self.stake_unit())
            gains[winner] += pot - rake
        result: shapes.Result = {"reason": reason, "winner": winner, "pot": pot, "rake": rake}
        match.finish(result)
        stacks: list[FinalStack] = [
            {"seat": seat, "stack": self.occupants[seat].chips + gain, "net": gain}
            for seat, gain in gains.items()
        ]
        ended = shapes.MATCH_ENDED.of({**self._progress(), "result": result, "stacks": stacks})
        return [ended, *self._close_pot(gains, rake)]
