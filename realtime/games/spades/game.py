"""Spades as a table plays it: deals, scored one after another."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated, Any, ClassVar

import msgspec

from realtime.games.actions import Action, IllegalAction
from realtime.games.events import VIEW_CHANGED, Event, EventType
from realtime.games.game import Bot, Game, Outcome, shuffled
from realtime.games.settings import Settings
from realtime.games.spades import announcements as announce
from realtime.games.spades import shapes
from realtime.games.spades.bots import basic, search, strong
from realtime.games.spades.cards import DECK, SEATS, card_number, team_of, wire_cards
from realtime.games.spades.deal import Deal
from realtime.games.spades.moves import legal_moves
from realtime.games.spades.objections import objection_to
from realtime.games.spades.scoring import Scoreboard
from realtime.games.spades.views import history_entry, player_view, spectator_view

_WEEK_SECONDS = 7 * 24 * 3600


class SpadesSettings(Settings, kw_only=True, frozen=True):
    turn_time_sec: Annotated[int, msgspec.Meta(ge=1, le=_WEEK_SECONDS)] | None = None


class Spades(Game, kw_only=True):
    name: ClassVar[str] = "spades"
    bots: ClassVar[Mapping[str, Bot]] = {
        "basic": Bot(basic.choose),
        "strong": Bot(strong.choose, search.search),
    }
    stand_in: ClassVar[str] = "strong"
    event_types: ClassVar[Sequence[EventType[Any]]] = shapes.EVENTS

    settings: SpadesSettings
    current: Deal = msgspec.field(default_factory=Deal)
    board: Scoreboard = msgspec.field(default_factory=Scoreboard)

    def seat_names(self) -> Sequence[str]:
        return SEATS

    def team(self, seat: int) -> int:
        return team_of(seat)

    def turn_seconds(self) -> float | None:
        return self.settings.turn_time_sec

    def deal(self, rng: Random) -> list[Event]:
        deck = shuffled(DECK, rng)
        self.current = Deal.from_deck(self.current.number + 1, deck, self.board.team_far_behind())
        return self._then_next_turn([announce.hand_dealt(self.current, seat) for seat in range(4)])

    def to_act(self) -> Sequence[int]:
        turn = self.current.turn
        return () if turn is None else (turn,)

    def legal(self, seat: int) -> list[shapes.Legal]:
        return legal_moves(self.current, seat)

    def apply(self, seat: int, action: Action) -> list[Event]:
        kind = action["type"]
        if kind == "play":
            return self._then_next_turn(self._play(seat, card_number(action["card"])))
        if kind == "bid":
            return self._then_next_turn(self._bid(seat, action["bid"]))
        if kind == "exchange":
            cards = [card_number(card) for card in action["cards"]]
            return self._then_next_turn(self._pass_cards(seat, cards))
        self.current.revealed.append(seat)
        return [announce.hand_revealed(self.current, seat)]

    def view(self, seat: int | None) -> shapes.SpectatorView | shapes.PlayerView:
        if seat is None:
            return spectator_view(self.current, self.board)
        return player_view(self.current, self.board, seat)

    def outcome(self) -> Outcome | None:
        team = self.board.winner
        if team is None:
            return None
        ns, ew = self.board.scores
        return Outcome((team, team + 2), {"scoreNs": ns, "scoreEw": ew})

    def hand_summary(self) -> shapes.ScoredHand:
        return history_entry(self.board.history[-1])

    def objection(self, seat: int, action: Action) -> IllegalAction:
        return objection_to(self.current, seat, action)

    def default_action(self, seat: int, rng: Random) -> Action:
        # Bid from a withheld hand at once: revealing it first would cost the table a second wait.
        view = {**self.view(seat), "myHand": wire_cards(self.current.hands[seat])}
        return basic.choose(view, self.legal(seat), rng)

    def _bid(self, seat: int, bid: shapes.Bid) -> list[Event]:
        deal = self.current
        deal.bid(seat, bid)
        events = [announce.bid_placed(seat, bid)]
        if deal.phase != "bidding":
            # No event carries the team bids, or the hands that were withheld until now.
            events.append(VIEW_CHANGED)
        if deal.phase == "blind_nil_exchange":
            events += announce.exchange_prompts(deal)
        return events

    def _pass_cards(self, seat: int, cards: list[int]) -> list[Event]:
        deal = self.current
        deal.pass_cards(seat, cards)
        return [VIEW_CHANGED] if deal.phase == "playing" else announce.exchange_prompts(deal)

    def _play(self, seat: int, card: int) -> list[Event]:
        deal = self.current
        trick = deal.play(seat, card)
        events = [announce.card_played(deal, seat, trick)]
        if trick is not None:
            events.append(announce.trick_complete(deal, trick))
            if deal.turn is None:
                events += self._score_hand()
        return events

    def _score_hand(self) -> list[Event]:
        events = [announce.hand_scored(self.board.record(self.current), self.board)]
        if (winner := self.board.winner) is not None:
            self.current.phase = "game_over"
            events.append(announce.game_over(winner, self.board))
        return events

    def _then_next_turn(self, events: list[Event]) -> list[Event]:
        deal = self.current
        if deal.turn is not None:
            events.append(announce.TURN_CHANGED[deal.turn, deal.phase])
        return events
