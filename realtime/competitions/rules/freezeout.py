"""A poker tournament: everybody starts level, and plays until one has all the chips.

A table holds after each hand until it gets `NextHand`, and players are only ever taken from a
table that is holding. Breaks, pauses and hand-for-hand all just keep that order back.
"""

import math
from itertools import groupby
from typing import ClassVar

from realtime.competitions.rules import structure
from realtime.competitions.rules.competition import Competition, FormatName, Rank, places_by
from realtime.competitions.rules.orders import Close, NextHand, Placed, SeatingReason, Step, Unseat
from realtime.competitions.rules.structure import Level
from realtime.games.poker.positions import clockwise_after
from realtime.runtime.instants import MINUTE
from realtime.runtime.refusal import Refusal
from realtime.table.formats.controlled import Place
from realtime.table.reports import HandPlayed, Report, TableLost


class Freezeout(Competition, kw_only=True):
    format: ClassVar[FormatName] = "freezeout"
    most_entrants: ClassVar[int] = 1000

    starting_chips: int
    duration_minutes: float
    late_entry_seconds: float
    # Until the start, None unless the organiser has set them.
    fixed_levels: list[Level] | None = None
    level: int = 0
    seconds_into_level: float = 0
    # Those who are out but have no place yet, with the stack that they began their last hand with.
    busted: dict[str, int] = {}
    # For those who have a place: how many had gone before. Places move if others enter late.
    outlasted: dict[str, int] = {}

    @property
    def remaining(self) -> int:
        return len(self.entrants) - len(self.outlasted)

    def levels(self) -> list[Level]:
        return self.fixed_levels or structure.plan_levels(
            self.duration_minutes, len(self.entrants), self.starting_chips
        )

    def current_level(self) -> Level:
        return structure.level_at(self.levels(), self.level)

    def seconds_left_of_level(self) -> float:
        return self.current_level().minutes * MINUTE - self.seconds_into_level

    def prizes(self) -> list[int]:
        return structure.prizes(len(self.entrants), self.buy_in)

    def is_hand_for_hand(self) -> bool:
        """At the bubble, no table may gain by playing slowly."""
        at_bubble = self.remaining == structure.paid_places(len(self.entrants)) + 1
        return bool(self.buy_in) and at_bubble and len(self.tables) > 1

    def takes_entries(self) -> bool:
        return self.status == "open" or (not self.is_over and self.late_entry_seconds > 0)

    def standings(self, month: str | None = None) -> list[Rank]:
        if self.status == "open":
            return [Rank(entrant_id, 1) for entrant_id in self.entrants]
        out = self.outlasted
        places = places_by(
            {id: (out.get(id, math.inf), entrant.chips) for id, entrant in self.entrants.items()}
        )
        if self.status != "finished":
            return [Rank(entrant_id, place) for entrant_id, place in places.items()]
        prizes, ranks = self.prizes(), []
        for place, group in groupby(places, key=places.__getitem__):
            tied = list(group)
            each, odd_chips = divmod(sum(prizes[place - 1 : place - 1 + len(tied)]), len(tied))
            ranks += [Rank(id, place, each + (n < odd_chips)) for n, id in enumerate(tied)]
        return ranks

    def set_levels(self, levels: list[Level]) -> None:
        self._check_not_over()
        structure.check_levels(levels)
        if self.status != "open":
            if self.buy_in:
                message = "Buy-ins are at stake, so the levels cannot change now."
                raise Refusal(403, "BUY_IN_AT_STAKE", message)
            begun = range(min(self.level, structure.MAX_LEVELS) + 1)
            old = self.levels()
            if any(structure.level_at(levels, n) != structure.level_at(old, n) for n in begun):
                raise Refusal(409, "LEVEL_BEGUN", "Levels that have begun must stay as they are.")
        self.fixed_levels = levels

    def hear(self, step: Step, table_id: str, report: Report) -> None:
        match report:
            case HandPlayed(stacks, big_blind_seat):
                seating = self.tables[table_id]
                seating.is_playing, seating.big_blind_seat = False, big_blind_seat
                for entrant_id, chips in stacks.items():
                    entrant = self.entrants[entrant_id]
                    if not chips:
                        self.busted[entrant_id], entrant.is_out = entrant.chips, True
                        self._unseat(table_id, entrant_id)
                    entrant.chips = chips
            case TableLost():
                for entrant_id in self._forget_table(table_id):
                    self._find_seat(step, entrant_id, "table_broken")

    def _entered(self, step: Step, entrant_id: str) -> None:
        self.entrants[entrant_id].chips = self.starting_chips
        if self.status != "open":
            self._find_seat(step, entrant_id, "late_entry")

    def _withdraw_from_play(self, player_id: str) -> None:
        message = "Nobody withdraws once it has started. If you go, you are blinded off."
        raise Refusal(409, "IN_PLAY", message)

    def _begin(self, step: Step) -> None:
        self.fixed_levels, count = self.levels(), self.tables_at_start()
        drawn = step.rng.sample(list(self.entrants), len(self.entrants))
        for first in range(count):
            players = drawn[first::count]
            seats = step.rng.sample(range(self.seats_per_table), len(players))
            pairs = zip(seats, players, strict=True)
            self._seat(step, None, [Place(*pair, self.starting_chips) for pair in pairs], "start")

    def _run_clock(self, seconds: float) -> None:
        self.late_entry_seconds = max(self.late_entry_seconds - seconds, 0)
        self.seconds_into_level += seconds
        while (left := self.seconds_left_of_level()) <= 0:
            self.level, self.seconds_into_level = self.level + 1, -left

    def _seconds_on_clock(self, wall_time: float) -> float:
        # The clock is stored at least this often, so a crash in a break turns it back little.
        return min(self.seconds_left_of_level(), self.late_entry_seconds or MINUTE, MINUTE)

    def _direct_play(self, step: Step) -> None:
        if self.is_hand_for_hand() and any(table.is_playing for table in self.tables.values()):
            return
        self._place_busted(step)
        if self.remaining == 1:
            self._finish(step)
            return
        self._break_tables(step)
        self._balance_tables(step)
        level = self.current_level()
        if self.status == "running" and not level.is_break:
            for table_id, seating in self.tables.items():
                if not seating.is_playing and seating.players > 1:
                    seating.is_playing = True
                    blinds = level.small_blind, level.big_blind, level.ante
                    self.orders.append(NextHand(table_id, *blinds))

    def _place_busted(self, step: Step) -> None:
        busted, self.busted = self.busted, {}
        for _, group in groupby(sorted(busted, key=busted.__getitem__), key=busted.__getitem__):
            tied = dict.fromkeys(group, len(self.outlasted))
            self.outlasted |= tied
            step.news += [(id, Placed(self.id, self.remaining + 1, 0, final=False)) for id in tied]
        on_bubble = structure.paid_places(len(self.entrants)) + 1
        if busted and self.buy_in and self.remaining <= on_bubble:
            # Or a newcomer could buy a prize that others have played for.
            self.late_entry_seconds = 0

    def _has_table_to_spare(self) -> bool:
        return self.remaining <= (len(self.tables) - 1) * self.seats_per_table

    def _break_tables(self, step: Step) -> None:
        while self._has_table_to_spare():
            table_id = self._smallest_table()
            if self.tables[table_id].is_playing:
                return
            self.orders.append(Close(table_id))
            for entrant_id in self._forget_table(table_id):
                self._find_seat(step, entrant_id, "table_broken")

    def _balance_tables(self, step: Step) -> None:
        """A table that is about to be broken is not filled up first."""
        while not self._has_table_to_spare():
            holding = [id for id, seating in self.tables.items() if not seating.is_playing]
            table_id = max(holding, key=lambda id: self.tables[id].players, default=None)
            fewest = self.tables[self._smallest_table()].players
            if table_id is None or self.tables[table_id].players <= fewest + 1:
                return
            seating = self.tables[table_id]
            in_turn = clockwise_after(seating.big_blind_seat, range(len(seating.seats)))
            next_big_blind = next(filter(None, (seating.seats[seat] for seat in in_turn)))
            self._unseat(table_id, next_big_blind)
            self._find_seat(step, next_big_blind, "balance")

    def _smallest_table(self) -> str:
        tables = self.tables
        return min(tables, key=lambda id: (tables[id].players, tables[id].is_playing))

    def _unseat(self, table_id: str, entrant_id: str) -> None:
        self._free_seat(table_id, entrant_id)
        self.orders.append(Unseat(table_id, entrant_id))

    def _find_seat(self, step: Step, entrant_id: str, reason: SeatingReason) -> None:
        """At the smallest table, in the free seat that the big blind reaches first."""
        table_id, seat = self._smallest_table() if self.tables else None, 0
        if table_id and None in (seats := self.tables[table_id].seats):
            free = [seat for seat, taken in enumerate(seats) if taken is None]
            seat = clockwise_after(self.tables[table_id].big_blind_seat, free)[0]
        else:
            table_id = None
        place = Place(seat, entrant_id, self.entrants[entrant_id].chips)
        self._seat(step, table_id, [place], reason)
