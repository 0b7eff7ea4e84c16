"""What poker and arena share: buying in, topping up, sitting out, timing out and leaving."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Final

import msgspec

from realtime.games import cash_shapes as shapes
from realtime.games.actions import Action
from realtime.games.cash_settings import CashSettings
from realtime.games.chip_game import ChipGame, Payout
from realtime.games.events import Event
from realtime.games.validation import MAX_EXACT_INTEGER

TIME_OUTS_TO_SIT_OUT: Final = 2


class Occupant(msgspec.Struct, gc=False):
    # Includes what is in the open pot: this changes only once the pot has been won.
    chips: int = 0
    top_up: int = 0
    sitting_out: bool = False
    leaving: bool = False
    time_outs: int = 0
    # Whether the seat's part in the latest hand is this player's, and not a predecessor's.
    dealt_in: bool = False


class CashGame(ChipGame, kw_only=True):
    settings: CashSettings
    occupants: dict[int, Occupant] = {}
    hand_number: int = 0
    payouts: list[Payout] = []
    rake: int = 0

    def _pot_is_open(self) -> bool:
        raise NotImplementedError

    def _put_in(self, seat: int) -> int:
        """What a seat that was dealt in has in the open pot."""
        raise NotImplementedError

    def _play(self, seat: int, action: Action) -> list[Event]:
        raise NotImplementedError

    def seat_names(self) -> Sequence[int]:
        return range(self.settings.max_players)

    def turn_seconds(self) -> float | None:
        return self.settings.turn_time_sec if self.settings.turn_timer_enabled else None

    def apply(self, seat: int, action: Action) -> list[Event]:
        self.occupants[seat].time_outs = 0
        return self._play(seat, action)

    def time_out(self, seat: int, action: Action) -> list[Event]:
        occupant = self.occupants[seat]
        occupant.time_outs += 1
        events = [shapes.TIMED_OUT.of({"seat": seat})]
        if occupant.time_outs >= TIME_OUTS_TO_SIT_OUT:
            events += self.set_sitting_out(seat, True)
        return events + self._play(seat, action)

    def chips_of(self, seat: int) -> int:
        occupant = self.occupants.get(seat)
        return occupant.chips + occupant.top_up if occupant else 0

    def stack(self, seat: int) -> int:
        return self.chips_of(seat) - (self._put_in(seat) if self._is_playing(seat) else 0)

    def buy_in_range(self, seat: int) -> tuple[int, int]:
        if seat in self.occupants and self.occupants[seat].leaving:
            return 1, 0
        stack, rules = self.stack(seat), self.settings
        # The house stakes its agents again and again, so a table's chips would grow without end.
        room = MAX_EXACT_INTEGER - sum(map(self.chips_of, self.occupants))
        room = max(room, 0 if seat in self.occupants else rules.min_buy_in)
        return 1 if stack else rules.min_buy_in, min(rules.max_buy_in - stack, room)

    def buy_in(self, seat: int, amount: int) -> list[Event]:
        occupant = self.occupants.setdefault(seat, Occupant())
        if self._is_playing(seat):
            occupant.top_up += amount
        else:
            occupant.chips += amount
        return [shapes.CHIPS_ADDED.of({"amount": amount, **self._stack_view(seat)})]

    def set_sitting_out(self, seat: int, sitting_out: bool) -> list[Event]:
        occupant = self.occupants[seat]
        if occupant.sitting_out == sitting_out:
            return []
        occupant.sitting_out = sitting_out
        occupant.time_outs = 0
        return [shapes.SITTING_OUT.of({"seat": seat, "sittingOut": sitting_out})]

    def leave(self, seat: int) -> list[Event]:
        if not self._is_playing(seat):
            return [self._cash_out(seat)]
        if self.occupants[seat].leaving:
            return []
        self.occupants[seat].leaving = True
        return [shapes.LEAVING.of({"seat": seat})]

    def take_payouts(self) -> list[Payout]:
        payouts, self.payouts = self.payouts, []
        return payouts

    def take_rake(self) -> int:
        rake, self.rake = self.rake, 0
        return rake

    def _is_playing(self, seat: int | None) -> bool:
        return self._was_dealt_in(seat) and self._pot_is_open()

    def _was_dealt_in(self, seat: int | None) -> bool:
        return seat in self.occupants and self.occupants[seat].dealt_in

    def _ready_seats(self, least_chips: int) -> list[int]:
        ready = sorted(
            seat
            for seat, occupant in self.occupants.items()
            if occupant.chips >= least_chips and not occupant.sitting_out and not occupant.leaving
        )
        return ready if len(ready) > 1 else []

    def _begin_hand(self, seats: Sequence[int], rng: Random) -> Random:
        """Deal `seats` in, and return the source of this hand's shuffle."""
        self.hand_number += 1
        for seat, occupant in self.occupants.items():
            occupant.dealt_in = seat in seats
        seed = self.settings.deck_seed
        return Random(f"{self.hand_number}:{seed}") if isinstance(seed, str) else rng

    def _close_pot(self, gains: Mapping[int, int], rake: int) -> list[Event]:
        """Book each seat's gain or loss, then the departures and top-ups that waited for it."""
        self.rake += rake
        events = []
        for seat, gain in gains.items():
            occupant = self.occupants[seat]
            occupant.chips += gain
            if occupant.leaving:
                events.append(self._cash_out(seat))
            elif occupant.top_up:
                events.append(self._apply_top_up(seat))
        return events

    def _cash_out(self, seat: int) -> Event:
        chips = self.chips_of(seat)
        del self.occupants[seat]
        self.payouts.append(Payout(seat, chips, vacates=True))
        return shapes.CASHED_OUT.of({"seat": seat, "amount": chips, "vacates": True})

    def _apply_top_up(self, seat: int) -> Event:
        occupant = self.occupants[seat]
        fits = min(occupant.top_up, max(0, self.settings.max_buy_in - occupant.chips))
        returned = occupant.top_up - fits
        occupant.chips += fits
        occupant.top_up = 0
        if returned:
            self.payouts.append(Payout(seat, returned, vacates=False))
        stack = self._stack_view(seat)
        return shapes.TOP_UP_APPLIED.of({"amount": fits, "returned": returned, **stack})

    def _stack_view(self, seat: int) -> shapes.Stack:
        top_up = self.occupants[seat].top_up
        return {"seat": seat, "stack": self.stack(seat) - top_up, "topUp": top_up}

    def _cash_place(self, seat: int) -> shapes.CashPlace:
        occupant = self.occupants[seat]
        return {
            **self._stack_view(seat),
            "sittingOut": occupant.sitting_out,
            "leaving": occupant.leaving,
            "dealtIn": occupant.dealt_in,
        }

    def _cash_view(self, viewer: int | None) -> shapes.CashView:
        return {
            "mySeat": viewer,
            "settings": self.settings.public(),
            "handNumber": self.hand_number,
            "toAct": list(self.to_act()),
        }
