"""One hand of no-limit hold'em, from the antes to the last pot."""

from collections.abc import Sequence
from functools import cached_property
from typing import Final

import msgspec

from realtime.games.actions import Action, IllegalAction
from realtime.games.cash_shapes import SeatAmount
from realtime.games.events import Event
from realtime.games.poker import shapes
from realtime.games.poker.player import Player
from realtime.games.poker.positions import Positions
from realtime.games.poker.pots import (
    Pot,
    RakeRule,
    Share,
    cut_pots,
    rake_pots,
    return_unmatched,
    share_out,
)
from realtime.games.poker.ranking import bits_of, category, strength

STREET_BY_BOARD_SIZE: Final[dict[int, shapes.Street]] = {
    0: "preflop",
    3: "flop",
    4: "turn",
    5: "river",
}


class Hand(msgspec.Struct, kw_only=True, dict=True):
    players: list[Player]  # Clockwise, ending with the button.
    positions: Positions
    big_blind: int
    rake_rule: RakeRule
    runout: tuple[str, ...]  # The whole board, dealt or not.
    # Chips in the main pot that count towards nobody's share, such as a record's big-blind ante.
    dead_chips: int = 0
    board_size: int = 0
    bet: int = 0
    step: int = 0  # The least that a full raise adds to `bet`.
    turn: int | None = None  # An index into `players`, as is `aggressor`. None once it is over.
    aggressor: int = 0
    returned: Share | None = None
    pots: list[Pot] = []

    @property
    def board(self) -> tuple[str, ...]:
        return self.runout[: self.board_size]

    @property
    def actor(self) -> Player:
        assert self.turn is not None
        return self.players[self.turn]

    def player_at(self, seat: int) -> Player:
        for player in self.players:
            if player.seat == seat:
                return player
        raise KeyError(seat)

    def live(self) -> list[Player]:
        return [player for player in self.players if not player.folded]

    def pot_size(self) -> int:
        chips = self.dead_chips
        for player in self.players:
            chips += player.put_in
        return chips

    def gathered_pots(self) -> list[Pot]:
        """The pots as they stood before this street's bets."""
        put_in = {player.seat: player.put_in - player.bet for player in self.players}
        if not self.dead_chips and not any(put_in.values()):
            return []
        return cut_pots(put_in, [p.seat for p in self.players if not p.folded], self.dead_chips)

    def post(self, ante: int, small_blind: int, posting: Sequence[int]) -> None:
        """Take the forced bets. Each seat in `posting` bets a big blind, wherever it sits."""
        for player in self.players:
            player.pay(ante)
            if player.seat == self.positions.big_blind or player.seat in posting:
                player.bet_to(self.big_blind)
            elif player.seat == self.positions.small_blind:
                player.bet_to(small_blind)
        self.bet = self.step = self.big_blind

    def open_betting(self) -> list[Event]:
        """Give the first turn. If posting left nobody a decision, this plays the hand out."""
        return self._move_on(self.players.index(self.player_at(self.positions.big_blind)))

    def to_call(self) -> int:
        """What a call would cost the player who is due."""
        actor = self.actor
        return min(actor.stack, self._bet_to_match() - actor.bet)

    def legal(self) -> list[shapes.Legal]:
        stay: shapes.PlainAction = {"type": "call" if self.to_call() else "check"}
        actions: list[shapes.Legal] = [{"type": "fold"}, stay]
        if self._bar_to_raising() is None:
            actor = self.actor
            most = actor.bet + actor.stack
            actions.append({"type": "raise", "min": min(most, self.bet + self.step), "max": most})
        return actions

    def objection(self, action: Action) -> IllegalAction:
        match action.get("type"):
            case "check" if self.to_call():
                reason = f"You cannot check: it costs {self.to_call()} to call."
            case "call" if not self.to_call():
                reason = "There is no bet to call: check instead."
            case "raise" if bar := self._bar_to_raising():
                reason = f"You cannot raise: {bar}."
            case "raise":
                reason = (
                    "A raise takes only an amount, your total for the street:"
                    " a whole number from {min} to {max}."
                ).format_map(self.legal()[-1])
            case "fold" | "check" | "call":
                reason = "A fold, check or call takes no field other than its type."
            case _:
                reason = "An action's type is fold, check, call or raise."
        return IllegalAction(reason)

    def act(self, action: Action) -> list[Event]:
        """Carry out a legal action for the player who is due."""
        assert self.turn is not None
        player, kind, chips = self.actor, action["type"], 0
        if kind == "fold":
            player.folded = True
        elif kind == "call":
            chips = player.bet_to(self._bet_to_match())
        elif kind == "raise":
            chips = player.bet_to(action["amount"])
            self.step = max(self.step, player.bet - self.bet)
            self.bet = player.bet
            self.aggressor = self.turn
        player.acted_at = self.bet
        player.last_action = kind
        acted: shapes.PlayerActed = {
            "seat": player.seat,
            "action": kind,
            "paid": chips,
            "bet": player.bet,
            "stack": player.stack,
            "pot": self.pot_size(),
        }
        return [shapes.PLAYER_ACTED.of(acted), *self._move_on(self.turn)]

    def winnings(self) -> dict[int, int]:
        won: dict[int, int] = {}
        for pot in self.pots:
            for share in pot.winners:
                won[share.seat] = won.get(share.seat, 0) + share.amount
        return won

    def result(self, hand_number: int) -> shapes.Result:
        """Public facts about the finished hand. Its lists are shared, so do not change them."""
        return self._result | {"handNumber": hand_number}

    @cached_property
    def _result(self) -> shapes.Result:
        """Every view between two hands has this, so it is made only once."""
        won = self.winnings()
        return {
            "handNumber": 0,
            "board": list(self.board),
            "pot": self.pot_size(),
            "rake": sum([pot.rake for pot in self.pots]),
            "returned": _show_share(self.returned) if self.returned else None,
            "pots": [_show_pot(pot) for pot in self.pots],
            "winners": list(won),
            "shown": [
                {"seat": p.seat, "cards": list(p.cards), "hand": category(self._strength_of(p))}
                for p in self.players
                if p.shown
            ],
            "stacks": [
                {"seat": p.seat, "stack": p.stack, "net": won.get(p.seat, 0) - p.put_in}
                for p in self.players
            ],
        }

    def _two_can_bet(self) -> bool:
        one_can = False
        for player in self.players:
            if player.stack and not player.folded:
                if one_can:
                    return True
                one_can = True
        return False

    def _bet_to_match(self) -> int:
        # These differ when the big blind was short: it counts in full only while two can bet.
        if self.bet == self.big_blind and not self._two_can_bet():
            return max(player.bet for player in self.players)
        return self.bet

    def _bar_to_raising(self) -> str | None:
        actor = self.actor
        if actor.bet + actor.stack <= self.bet:
            return "your stack does not exceed the bet"
        if actor.acted_at is not None and self.bet - actor.acted_at < self.step:
            return "there has been no full raise since you acted"
        for other in self.players:
            if other is not actor and not other.folded and other.bet + other.stack > self.bet:
                return None
        return "no opponent could put in more"

    def _next_to_act(self, after: int) -> int | None:
        bet, players = self._bet_to_match(), self.players
        for offset in range(1, len(players) + 1):
            index = (after + offset) % len(players)
            player = players[index]
            can_bet = player.stack and not player.folded
            if can_bet and (player.bet < bet or (player.acted_at is None and self._two_can_bet())):
                return index
        return None

    def _move_on(self, after: int) -> list[Event]:
        if len(self.live()) == 1:
            self._settle({})
            return []
        events = []
        self.turn = self._next_to_act(after)
        if self.turn is None:
            if self.board_size == 5 or not self._two_can_bet():
                return self._showdown()
            events.append(self._deal_street())
            self.turn = self._next_to_act(-1)
        events.append(shapes.TURN_STARTED.of({"seat": self.actor.seat, "toCall": self.to_call()}))
        return events

    def _clear_bets(self) -> None:
        self.bet, self.step, self.aggressor = 0, self.big_blind, 0
        for player in self.players:
            player.bet, player.acted_at, player.last_action = 0, None, None

    def _deal_street(self) -> Event:
        self._clear_bets()
        before, self.board_size = self.board_size, max(3, self.board_size + 1)
        dealt: shapes.BoardDealt = {
            "street": STREET_BY_BOARD_SIZE[self.board_size],
            "cards": self.board[before:],
            "board": self.board,
            "pot": self.pot_size(),
        }
        return shapes.BOARD_DEALT.of(dealt)

    def _strength_of(self, player: Player) -> int:
        return strength(bits_of(player.cards + self.runout)) if player.cards else -1

    def _showdown(self) -> list[Event]:
        all_in = any(not player.stack for player in self.live())
        strengths: dict[int, int] = {}
        events = []
        for player in self.players[self.aggressor :] + self.players[: self.aggressor]:
            if player.folded:
                continue
            hand_strength = self._strength_of(player)
            if player.cards and (all_in or hand_strength >= max(strengths.values(), default=0)):
                player.shown = True
                strengths[player.seat] = hand_strength
                events.append(shapes.CARDS_SHOWN.of({"seat": player.seat, "cards": player.cards}))
            else:
                events.append(shapes.CARDS_MUCKED.of({"seat": player.seat}))
        while self.board_size < 5:
            events.append(self._deal_street())
        self._settle(strengths)
        return events

    def _settle(self, strengths: dict[int, int]) -> None:
        self.turn = None
        self._clear_bets()
        self.returned = return_unmatched(self.players)
        self.pots = self.gathered_pots()
        rake_pots(self.pots, self.rake_rule, saw_flop=self.board_size > 0)
        for pot in self.pots:
            share_out(pot, strengths)
        for seat, chips in self.winnings().items():
            self.player_at(seat).stack += chips


def _show_share(share: Share) -> SeatAmount:
    return {"seat": share.seat, "amount": share.amount}


def _show_pot(pot: Pot) -> shapes.WonPot:
    winners = [_show_share(share) for share in pot.winners]
    return {"amount": pot.amount, "seats": list(pot.seats), "rake": pot.rake, "winners": winners}
