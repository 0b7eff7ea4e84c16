"""One table of a poker tournament. It deals a hand only when its competition says so.

So between hands the competition can move players, raise the blinds, or hold play.
"""

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar

import msgspec

from realtime.games.actions import Action
from realtime.games.events import Event
from realtime.games.poker.game import Poker
from realtime.runtime.refusal import Refusal
from realtime.table.change import Change, Command, Timer
from realtime.table.events import SeatVacated, SettingsChanged
from realtime.table.formats.controlled import Controlled, Place, fill_seat
from realtime.table.play import Deal
from realtime.table.reports import HandPlayed, TableLost
from realtime.table.state import DepartureReason, Ending, Status, Table


class Tournament(Controlled):
    bot_stands_in: ClassVar[bool] = False
    pause_stops_turns: ClassVar[bool] = False
    plays_on_unwatched: ClassVar[bool] = True
    may_be_left: ClassVar[bool] = False

    # When the next hand is dealt, once the competition has allowed it.
    deal_at: float | None = None

    def status(self) -> Status:
        return "active"

    def is_under_way(self, table: Table) -> bool:
        return True

    def awaits_start(self, table: Table) -> bool:
        return False

    def obstacle_to_start(self, table: Table) -> str | None:
        return "The competition starts play."

    def take_places(self, table: Table, change: Change, places: list[Place]) -> None:
        for place in places:
            fill_seat(table, change, place)
            change.events += _poker(table).buy_in(place.seat, place.chips)

    def take_away(self, table: Table, change: Change, entrant_id: str) -> None:
        assert table.dealt_to is None
        seat, poker = table.require_seat(entrant_id), _poker(table)
        poker.leave(seat)
        # The competition knows the stack, and has already given it its next seat.
        poker.take_payouts()
        table.seats[seat] = None
        change.announce(SeatVacated(seat))

    def give_up_seat(
        self, table: Table, change: Change, seat: int, reason: DepartureReason | None
    ) -> None:
        message = "Your chips stay in the tournament. If you go or sit out, you are blinded off."
        raise Refusal(409, "IN_TOURNAMENT", message)

    def chips_by_seat(self, table: Table) -> list[int]:
        return [_poker(table).chips_of(seat) for seat in range(len(table.seats))]

    def nets(self, table: Table) -> dict[str, int]:
        return {}

    def set_sitting_out(self, table: Table, change: Change, seat: int, sitting_out: bool) -> None:
        table.occupant(seat).is_blinded_off = sitting_out
        change.events += _poker(table).set_sitting_out(seat, sitting_out)

    def players_to_deal(self, table: Table) -> Sequence[int]:
        return _poker(table).next_players()

    def time_out(self, table: Table, seat: int, action: Action) -> list[Event]:
        poker = _poker(table)
        events = poker.time_out(seat, action)
        table.occupant(seat).is_blinded_off = poker.occupants[seat].sitting_out
        return events

    def hand_ended(self, table: Table, change: Change) -> None:
        self.deal_at, hand = None, _poker(table).hand
        assert hand is not None
        change.effects.append(HandPlayed(self.chips_by_player(table), hand.positions.big_blind))

    def table_ended(self, table: Table, change: Change, ending: Ending) -> None:
        change.effects.append(TableLost())

    def idle_seconds(self, table: Table) -> float:
        return math.inf

    def timers(self, table: Table, now: float) -> Iterator[Timer]:
        if self.deal_at is not None and not table.dealt_to:
            yield Timer(self.deal_at, Deal())


class AllowHand(Command):
    small_blind: int
    big_blind: int
    ante: int
    after_seconds: float

    def apply(self, table: Table, change: Change) -> None:
        assert isinstance(table.format, Tournament)
        table.format.deal_at = change.now + self.after_seconds
        poker, small, big, ante = _poker(table), self.small_blind, self.big_blind, self.ante
        old = poker.settings
        if (old.small_blind, old.big_blind, old.ante or 0) != (small, big, ante):
            poker.settings = msgspec.structs.replace(
                old, small_blind=small, big_blind=big, ante=ante
            )
            changes = {"smallBlind": small, "bigBlind": big, "ante": ante}
            change.announce(SettingsChanged(changes, pending=False))


def _poker(table: Table) -> Poker:
    assert isinstance(table.game, Poker)
    return table.game
