"""A match: it starts when the seats are full, and is played to an end by those who started it."""

import uuid
from collections.abc import Iterator, Sequence
from typing import ClassVar

from realtime.games.actions import Action
from realtime.games.events import Event, event
from realtime.runtime.instants import HOUR
from realtime.runtime.refusal import Refusal
from realtime.table import presence
from realtime.table.change import AT_ONCE, Change, Command, PlayerCommand, Timer
from realtime.table.events import (
    GameStarted,
    PlayAgainAsked,
    SeatsChanged,
    SeatTaken,
    SeatVacated,
    TimedOut,
)
from realtime.table.formats.base import Format, kept_seconds
from realtime.table.formats.results import Starters
from realtime.table.leaving import end_table
from realtime.table.play import Deal
from realtime.table.seats import check_free, make_host
from realtime.table.state import DepartureReason, Ending, Occupant, Status, Table, without

WAITING_SECONDS = HOUR
# A match's hands follow one another at once, so a game that never asks for a move would not stop.
MAX_HANDS_WITHOUT_A_MOVE = 1000


class Match(Format):
    bot_stands_in: ClassVar[bool] = True
    pause_stops_turns: ClassVar[bool] = True

    # While a game is under way.
    starters: Starters | None = None
    hands_without_a_move: int = 0
    # Once it is finished: who has asked for another.
    asked_again: list[str] = []
    # Until a rematch starts: those who sit in it only because they sat in the last game.
    drawn_in: list[str] = []

    def status(self) -> Status:
        return "waiting" if self.game_id is None else "playing"

    def is_under_way(self, table: Table) -> bool:
        return self.starters is not None

    def opened(self, table: Table, change: Change) -> None:
        if table.controller == "host":
            table.seats[0] = Occupant(table.host_id, change.now)

    def check_seats_may_change(self) -> None:
        if self.game_id is not None:
            raise Refusal(409, "IN_PLAY", "The game has already started.")

    def seat_bot(self, table: Table, change: Change, seat: int, level: str) -> None:
        self.check_seats_may_change()
        occupant = table.seats[seat]
        if occupant and occupant.bot:
            occupant.bot = level
            return
        check_free(table, seat)
        if table.seats.count(None) == 1 and not any(table.humans()):
            raise Refusal(409, "NO_PERSON", "A game needs a person. Keep the last seat for one.")
        table.seats[seat] = table.new_bot(seat, level, change.now)
        self.seat_taken(table, change, seat)

    def seat_taken(self, table: Table, change: Change, seat: int) -> None:
        self.drawn_in = without(self.drawn_in, table.occupant(seat).id)
        if None in table.seats or not table.auto_start:
            change.announce(SeatTaken(table.seat_name(seat)))
        else:
            self.start(table, change)

    def rearrange(self, table: Table, change: Change, order: Sequence[int]) -> None:
        self.check_seats_may_change()
        table.reorder_seats(order)

    def awaits_start(self, table: Table) -> bool:
        return self.game_id is None

    def obstacle_to_start(self, table: Table) -> str | None:
        if self.game_id is not None:
            return "The game has already started."
        if not any(table.humans()):
            return "A game needs a person in one of its seats."
        free = table.seats.count(None)
        if free and table.game.for_players(len(table.seats) - free) is None:
            return "Too few seats are taken. Wait for more players, or add bots."
        return None

    def start(self, table: Table, change: Change) -> None:
        taken = [seat for seat, occupant in enumerate(table.seats) if occupant]
        if len(taken) < len(table.seats):
            smaller = table.game.for_players(len(taken))
            assert smaller is not None and len(smaller.seat_names()) == len(taken)
            table.game = smaller
            table.reorder_seats(taken)
        self.game_id = str(uuid.UUID(int=change.rng.getrandbits(128), version=4))
        self.starters = Starters(self.game_id, table.seq, self.drawn_in)
        self.drawn_in, table.may_be_paused, table.seconds_paused = [], True, 0
        for _, human in table.humans():
            human.time_bank_used, human.is_on_clock = 0, False
        presence.restart_windows(table, change.now)
        change.announce(GameStarted())
        Deal().apply(table, change)

    def wanting_another_game(self) -> Sequence[str]:
        return self.asked_again

    def give_up_seat(
        self, table: Table, change: Change, seat: int, reason: DepartureReason | None
    ) -> None:
        occupant = table.occupant(seat)
        if self.starters and not occupant.bot:
            if reason == "kicked":
                self.starters.note_removal(table, seat)
            else:
                change.effects.append(self.starters.forfeit(table, seat, "left"))
        if reason != "kicked":
            change.announce(SeatVacated(table.seat_name(seat)))
        # A kicked bot keeps its level, or a host could weaken the other side.
        substitute = table.new_bot(seat, occupant.bot or "basic", change.now)
        table.seats[seat] = substitute if self.game_id else None
        self._carry_on_without(table, change, occupant.id)

    def observer_left(self, table: Table, change: Change, player_id: str) -> None:
        self._carry_on_without(table, change, player_id)

    def players_to_deal(self, table: Table) -> Sequence[int]:
        return range(len(table.seats))

    def time_out(self, table: Table, seat: int, action: Action) -> list[Event]:
        timed_out = event(TimedOut.type, TimedOut(table.seat_name(seat)))
        return [timed_out, *table.game.time_out(seat, action)]

    def hand_ended(self, table: Table, change: Change) -> None:
        if self.starters and (outcome := table.game.outcome()):
            change.effects += self.starters.played_out(table, outcome)
            self.starters = None
        was_unplayed = change.dealt and self.starters is not None
        self.hands_without_a_move = self.hands_without_a_move + 1 if was_unplayed else 0
        if self.hands_without_a_move > MAX_HANDS_WITHOUT_A_MOVE:
            raise RuntimeError("The game keeps dealing hands in which nobody is to act.")

    def table_ended(self, table: Table, change: Change, ending: Ending) -> None:
        if self.starters:
            change.effects += self.starters.cut_short(table, ending)

    def idle_seconds(self, table: Table) -> float:
        return kept_seconds(table) if self.starters else WAITING_SECONDS

    def timers(self, table: Table, now: float) -> Iterator[Timer]:
        if self.starters and not table.dealt_to:
            yield Timer(AT_ONCE, Deal())
        if self.asked_again:
            here = [human.id for _, human in table.humans() if not table.is_away(human.id)]
            if here and all(player_id in self.asked_again for player_id in here):
                yield Timer(AT_ONCE, Rematch([]))

    def _carry_on_without(self, table: Table, change: Change, player_id: str) -> None:
        """Pass the table to a seated person if its host has gone, or end it if there is none."""
        if table.controller != "host":
            return
        has_host, seated = table.holds(table.host_id), [seat for seat, _ in table.humans()]
        if not seated and not (has_host and self.game_id is None):
            end_table(table, change, Ending("last_player_left", player_id))
        elif not has_host:
            make_host(table, change, seated[0])


class Rematch(Command):
    # Besides those who have asked to play again.
    agreed: list[str]
    waits_for_start: bool = False

    def apply(self, table: Table, change: Change) -> None:
        match = _finished_match(table)
        agreed = (*self.agreed, *match.asked_again)
        match.drawn_in = [human.id for _, human in table.humans() if human.id not in agreed]
        table.game, match.asked_again = type(table.game)(settings=table.game.settings), []
        if self.waits_for_start:
            match.game_id, table.auto_start = None, False
            change.announce(SeatsChanged())
        else:
            match.start(table, change)


class AskToPlayAgain(PlayerCommand):
    def apply(self, table: Table, change: Change) -> None:
        seat, match = table.require_seat(self.player_id), _finished_match(table)
        if table.controller != "host":
            raise Refusal(409, "NOT_YOURS_TO_CHOOSE", "The competition chooses this table's games.")
        if self.player_id not in match.asked_again:
            match.asked_again.append(self.player_id)
            change.announce(PlayAgainAsked(table.seat_name(seat)))


def _finished_match(table: Table) -> Match:
    if not (isinstance(table.format, Match) and table.finished):
        raise Refusal(409, "NOT_FINISHED", "A rematch needs a game that has ended.")
    return table.format
