"""A poker table: one hand after another, among whoever is seated."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from realtime.games.actions import Action, IllegalAction
from realtime.games.cash_game import CashGame
from realtime.games.encoding import Encoding
from realtime.games.events import SPECTATORS, Event, EventType
from realtime.games.game import Bot, Exporter, shuffled
from realtime.games.poker import shapes
from realtime.games.poker.blinds import Debt, Lineup, next_lineup, passed_over
from realtime.games.poker.bots import basic, strong
from realtime.games.poker.encoding import ENCODING
from realtime.games.poker.hand import STREET_BY_BOARD_SIZE, Hand
from realtime.games.poker.phh import export_phh
from realtime.games.poker.player import Player
from realtime.games.poker.positions import Positions, clockwise_after, next_positions
from realtime.games.poker.pots import RakeRule
from realtime.games.poker.ranking import DECK, bits_of, category, strength
from realtime.games.poker.settings import PokerSettings


class Poker(CashGame, kw_only=True):
    name: ClassVar[str] = "poker"
    bots: ClassVar[Mapping[str, Bot]] = {
        "basic": Bot(basic.weigh_pot_odds),
        "strong": Bot(strong.choose),
    }
    exporters: ClassVar[Mapping[str, Exporter]] = {"phh": export_phh}
    event_types: ClassVar[Sequence[EventType[Any]]] = shapes.EVENTS
    changeable_settings: ClassVar[Sequence[str]] = ("smallBlind", "bigBlind", "ante")
    encoding: ClassVar[Encoding | None] = ENCODING

    settings: PokerSettings
    hand: Hand | None = None  # Kept after it ends, for the pause and for the next blinds.
    debts: dict[int, Debt] = {}
    # What each seat has chosen to show since the hand ended.
    showing: dict[int, list[str]] = {}
    # As in a tournament: nobody waits for a blind, or escapes one by sitting out.
    deals_everybody: bool = False

    @classmethod
    def sample_settings(cls) -> dict[str, Any]:
        return {
            "smallBlind": 1,
            "bigBlind": 2,
            "minBuyIn": 50,
            "maxBuyIn": 200,
            "maxPlayers": 6,
            "rakePercent": 5,
            "rakeCap": 4,
            "rakeMinPot": 0,
            "rakeRequiresFlop": True,
            "turnTimeSec": 30,
            "turnTimerEnabled": True,
        }

    def stake_unit(self) -> int:
        return self.settings.big_blind

    def hosted_only(self) -> bool:
        return self.settings.hosted_only is True

    def next_players(self) -> Sequence[int]:
        return [] if self._pot_is_open() else self._next_lineup().seats

    def buy_in(self, seat: int, amount: int) -> list[Event]:
        if seat not in self.occupants and self.hand is not None:
            self.debts[seat] = Debt(newcomer=True)
        return super().buy_in(seat, amount)

    def note_return(self, seat: int) -> None:
        if seat in self.debts:
            self.debts[seat].newcomer = False

    def post_blind(self, seat: int) -> list[Event]:
        debt = self.debts.get(seat)
        if debt is None or debt.posting:
            return []
        debt.posting = True
        return [shapes.POSTING_BLIND.of({"seat": seat})]

    def show_cards(self, seat: int, cards: Sequence[str]) -> list[Event]:
        if self._pot_is_open() or not self._was_dealt_in(seat):
            message = "You can show cards only after a hand that you played, before the next deal."
            raise IllegalAction(message, untimely=True)
        player = self._dealt.player_at(seat)
        if not cards or not set(cards) <= set(player.cards):
            raise IllegalAction("Name one or both of the cards that you held.")
        before = self.showing.get(seat, [])
        showing = [card for card in player.cards if card in cards or card in before]
        if player.shown or showing == before:
            return []
        self.showing[seat] = showing
        return [shapes.CARDS_REVEALED.of({"seat": seat, "cards": showing})]

    def deal(self, rng: Random) -> list[Event]:
        rules, lineup = self.settings, self._next_lineup()
        seats, self.showing = lineup.seats, {}
        # The board is the top five cards. Then come two each, from the left of the button.
        deck = shuffled(DECK, self._begin_hand(seats, rng))
        positions = next_positions(seats, self.hand.positions if self.hand else None)
        self._update_debts(lineup, positions)
        self.hand = hand = Hand(
            players=[
                Player(seat, self.occupants[seat].chips, tuple(deck[5 + 2 * n : 7 + 2 * n]))
                for n, seat in enumerate(clockwise_after(positions.button, seats))
            ],
            positions=positions,
            big_blind=rules.big_blind,
            rake_rule=RakeRule(
                rules.rake_percent, rules.rake_cap, rules.rake_min_pot, rules.rake_requires_flop
            ),
            runout=tuple(deck[:5]),
        )
        hand.post(rules.ante or 0, rules.small_blind, lineup.posting)
        events = [self._announce_hand(hand, lineup.posting)]
        for player in hand.players:
            hole: shapes.SeatCards = {"seat": player.seat, "cards": player.cards}
            events.append(shapes.HOLE_CARDS.of(hole, player.seat))
            if rules.show_hands:
                events.append(shapes.HOLE_CARDS.of(hole, SPECTATORS))
        return events + hand.open_betting() + self._end_if_over()

    def to_act(self) -> Sequence[int]:
        hand = self.hand
        return () if hand is None or hand.turn is None else (hand.players[hand.turn].seat,)

    def legal(self, seat: int) -> list[shapes.Legal]:
        return self._dealt.legal() if seat in self.to_act() else []

    def objection(self, seat: int, action: Action) -> IllegalAction:
        if seat in self.to_act():
            return self._dealt.objection(action)
        return super().objection(seat, action)

    def default_action(self, seat: int, rng: Random) -> Action:
        return {"type": "fold" if self._dealt.to_call() else "check"}

    def hand_summary(self) -> shapes.Result:
        return self._dealt.result(self.hand_number)

    def view(self, seat: int | None) -> shapes.PokerView:
        """Training makes one for every step, so this avoids calls and copies."""
        hand, pots = self.hand, []
        phase: shapes.Phase = "ended" if hand else "waiting"
        board = hand.board if hand else ()
        pot = bet = to_call = 0
        if hand and hand.turn is not None:
            phase = STREET_BY_BOARD_SIZE[hand.board_size]
            pot, bet, to_call = hand.pot_size(), hand.bet, hand.to_call()
            pots = hand.gathered_pots()
        places = self._places(seat)
        mine = None if seat is None else places[seat]
        cards = mine and mine["cards"]
        return {
            **self._cash_view(seat),
            "places": places,
            **self._buttons(),
            "phase": phase,
            "board": list(board),
            "pot": pot,
            "pots": [{"amount": p.amount, "seats": p.seats} for p in pots] if pots else [],
            "bet": bet,
            "toCall": to_call,
            "result": self.hand_summary() if phase == "ended" else None,
            "myHandName": category(strength(bits_of((*cards, *board)))) if cards else None,
        }

    @property
    def _dealt(self) -> Hand:
        assert self.hand is not None
        return self.hand

    def _pot_is_open(self) -> bool:
        return self.hand is not None and self.hand.turn is not None

    def _put_in(self, seat: int) -> int:
        return self._dealt.player_at(seat).put_in

    def _play(self, seat: int, action: Action) -> list[Event]:
        return self._dealt.act(action) + self._end_if_over()

    def _cash_out(self, seat: int) -> Event:
        self.debts.pop(seat, None)
        return super()._cash_out(seat)

    def _next_lineup(self) -> Lineup:
        if self.deals_everybody:
            return Lineup(sorted(s for s, held in self.occupants.items() if held.chips), [])
        ready = self._ready_seats(1)
        if not self.debts:
            return Lineup(ready, [])
        return next_lineup(ready, self.debts, self._dealt.positions.big_blind)

    def _waiting_for_blind(self) -> set[int]:
        """The seats that are ready to play and that, as things stand, the next deal leaves out."""
        return set(self._ready_seats(1)) - set(self._next_lineup().seats)

    def _update_debts(self, lineup: Lineup, positions: Positions) -> None:
        """Book who pays a big blind in the hand that is about to be dealt, and who misses one."""
        if self.hand is None:
            self.debts = {seat: Debt(newcomer=True) for seat in self.occupants}
        else:
            last = self.hand.positions.big_blind
            for seat in passed_over(list(self.occupants), last, positions.big_blind):
                self.debts.setdefault(seat, Debt(newcomer=False)).newcomer = False
            # Or one could sit out a hand in every round, and never pay a small blind.
            if last in self.occupants and last not in lineup.seats:
                self.debts.setdefault(last, Debt(newcomer=False))
        for seat, debt in list(self.debts.items()):
            paid = seat == positions.big_blind or seat in lineup.posting
            # Heads-up nobody posts, so a missed blind stays owed until the big blind comes.
            if paid or (debt.newcomer and seat in lineup.seats):
                del self.debts[seat]

    def _end_if_over(self) -> list[Event]:
        if self._pot_is_open():
            return []
        summary = self.hand_summary()
        gains = {entry["seat"]: entry["net"] for entry in summary["stacks"]}
        return [shapes.HAND_ENDED.of(summary), *self._close_pot(gains, summary["rake"])]

    def _buttons(self) -> shapes.Buttons:
        positions = self.hand.positions if self.hand else None
        return {
            "button": positions.button if positions else None,
            "smallBlindSeat": positions.small_blind if positions else None,
            "bigBlindSeat": positions.big_blind if positions else None,
        }

    def _announce_hand(self, hand: Hand, posting: Sequence[int]) -> Event:
        rules = self.settings
        started: shapes.HandStarted = {
            "handNumber": self.hand_number,
            **self._buttons(),
            "smallBlind": rules.small_blind,
            "bigBlind": rules.big_blind,
            "ante": rules.ante or 0,
            "rakePercent": rules.rake_percent,
            "rakeCap": rules.rake_cap,
            "pot": hand.pot_size(),
            "dealtIn": [
                {
                    "seat": player.seat,
                    "startingStack": player.stack + player.put_in,
                    "ante": player.put_in - player.bet,
                    "bet": player.bet,
                    "stack": player.stack,
                    "posted": player.seat in posting,
                }
                for player in hand.players
            ],
        }
        return shapes.HAND_STARTED.of(started)

    def _places(self, viewer: int | None) -> list[shapes.Place | None]:
        """In one pass with no calls, since this is most of the cost of a view."""
        places: list[shapes.Place | None] = [None] * self.settings.max_players
        players = {player.seat: player for player in self.hand.players} if self.hand else {}
        is_open, debts, showing = self._pot_is_open(), self.debts, self.showing
        waiting = self._waiting_for_blind() if debts else ()
        sees_all = viewer is None and self.settings.show_hands
        for seat, occupant in self.occupants.items():
            dealt_in = occupant.dealt_in
            player = players[seat] if dealt_in else Player(seat, 0, ())
            visible = dealt_in and (player.shown or viewer == seat or sees_all)
            places[seat] = {
                "seat": seat,
                "stack": occupant.chips - player.put_in if is_open else occupant.chips,
                "topUp": occupant.top_up,
                "sittingOut": occupant.sitting_out,
                "leaving": occupant.leaving,
                "dealtIn": dealt_in,
                "cards": list(player.cards) if visible else None,
                "showing": list(showing[seat]) if dealt_in and seat in showing else [],
                "bet": player.bet,
                "folded": player.folded,
                "allIn": dealt_in and is_open and not player.stack,
                "lastAction": player.last_action,
                "waitingForBlind": seat in waiting,
                "postingBlind": seat in debts and debts[seat].posting,
            }
        return places
