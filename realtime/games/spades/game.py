"""Spades as a table plays it: deals, scored one after another."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar

import msgspec

from realtime.games.actions import Action, IllegalAction
from realtime.games.encoding import Encoding
from realtime.games.events import VIEW_CHANGED, Event, EventType
from realtime.games.game import Bot, Game, Outcome, shuffled
from realtime.games.shorthand import Shorthand
from realtime.games.spades import announcements as announce
from realtime.games.spades import phrases, retelling, shapes
from realtime.games.spades.bidding import as_recorded
from realtime.games.spades.bots import basic, search, strong
from realtime.games.spades.cards import DECKS, SEATS, card_number, team_of, wire_cards
from realtime.games.spades.deal import Deal
from realtime.games.spades.encoding import ENCODING
from realtime.games.spades.migration import from_version_1
from realtime.games.spades.moves import legal_moves
from realtime.games.spades.objections import objection_to
from realtime.games.spades.rules import Rules
from realtime.games.spades.scoring import Scoreboard
from realtime.games.spades.settings import SpadesSettings
from realtime.games.spades.views import history_entry, player_view, spectator_view


class Spades(Game, kw_only=True):
    name: ClassVar[str] = "spades"
    version: ClassVar[int] = 2
    bots: ClassVar[Mapping[str, Bot]] = {
        "basic": Bot(basic.choose),
        "strong": Bot(strong.choose, search.search),
    }
    stand_in: ClassVar[str] = "strong"
    event_types: ClassVar[Sequence[EventType[Any]]] = shapes.EVENTS
    shorthand: ClassVar[Shorthand | None] = phrases.SHORTHAND
    encoding: ClassVar[Encoding | None] = ENCODING

    settings: SpadesSettings
    current: Deal = msgspec.field(default_factory=Deal)
    board: Scoreboard = msgspec.field(default_factory=Scoreboard)

    @classmethod
    def migrate(cls, state: dict[str, Any], version: int) -> dict[str, Any]:
        return from_version_1(state)

    @property
    def rules(self) -> Rules:
        return self.settings.in_force

    def seat_names(self) -> Sequence[str]:
        return SEATS

    def team(self, seat: int) -> int:
        return team_of(seat)

    def turn_seconds(self) -> float | None:
        return self.settings.turn_time_sec

    def deal(self, rng: Random) -> list[Event]:
        deck = shuffled(DECKS[self.rules.jokers], rng)
        self.current = Deal.from_deck(
            self.current.number + 1, deck, self.board.blind_team(self.rules)
        )
        return self._then_next_turn([announce.hand_dealt(self.current, seat) for seat in range(4)])

    def to_act(self) -> Sequence[int]:
        turn = self.current.turn
        return () if turn is None else (turn,)

    def legal(self, seat: int) -> list[shapes.Legal]:
        return legal_moves(self.current, seat, self.rules)

    def apply(self, seat: int, action: Action) -> list[Event]:
        kind, rules = action["type"], self.rules
        if kind == "play":
            return self._then_next_turn(self._play(seat, card_number(action["card"], rules.jokers)))
        if kind == "bid":
            return self._then_next_turn(self._bid(seat, as_recorded(action["bid"], rules)))
        if kind == "exchange":
            cards = [card_number(card, rules.jokers) for card in action["cards"]]
            return self._then_next_turn(self._pass_cards(seat, cards))
        self.current.revealed.append(seat)
        return [announce.hand_revealed(self.current, seat)]

    def view(self, seat: int | None) -> shapes.SpectatorView | shapes.PlayerView:
        if seat is None:
            return spectator_view(self.current, self.board, self.rules)
        return player_view(self.current, self.board, self.rules, seat)

    def outcome(self) -> Outcome | None:
        team = self.board.winner(self.rules)
        if team is None:
            return None
        ns, ew = self.board.scores
        return Outcome((team, team + 2), {"scoreNs": ns, "scoreEw": ew})

    def hand_summary(self) -> shapes.ScoredHand:
        return history_entry(self.board.history[-1])

    def objection(self, seat: int, action: Action) -> IllegalAction:
        return objection_to(self.current, seat, action, self.rules)

    def default_action(self, seat: int, rng: Random) -> Action:
        # Bid from a withheld hand at once: revealing it first would cost the table a second wait.
        view = {**self.view(seat), "myHand": wire_cards(self.current.hands[seat])}
        return basic.choose(view, self.legal(seat), rng)

    def retell_deal(self, events: list[Event]) -> list[Event]:
        return retelling.new_hand(self.current)

    def retell_move(self, seat: int, action: Action, events: list[Event]) -> list[Event]:
        deal, kind = self.current, action["type"]
        if kind == "play" and deal.trick:
            return retelling.card(deal, seat)
        if kind == "play" and deal.turn is not None:
            return [*retelling.trick(deal, seat), phrases.NEXT_TRICK.of()]
        if kind == "play":
            return retelling.trick(deal, seat) + retelling.score(self.board, self.rules, events[-1])
        if kind == "bid":
            return retelling.bid(deal, seat, self.rules, events)
        if kind == "exchange":
            return retelling.after_bidding(deal, events)
        return retelling.reveal(deal, seat, events)

    def retell_legal(self, seat: int, legal: Sequence[Action]) -> Event | None:
        return retelling.choices(self.current, seat, self.rules, legal)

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
        trick = deal.play(seat, card, self.rules)
        events = [announce.card_played(deal, seat, trick)]
        if trick is not None:
            events.append(announce.trick_complete(deal, trick))
            if deal.turn is None:
                events += self._score_hand()
        return events

    def _score_hand(self) -> list[Event]:
        events = [announce.hand_scored(self.board.record(self.current, self.rules), self.board)]
        if (winner := self.board.winner(self.rules)) is not None:
            self.current.phase = "game_over"
            events.append(announce.game_over(winner, self.board))
        return events

    def _then_next_turn(self, events: list[Event]) -> list[Event]:
        deal = self.current
        if deal.turn is not None:
            events.append(announce.TURN_CHANGED[deal.turn, deal.phase])
        return events
