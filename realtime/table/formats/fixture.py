"""One match for a competition or the queue. It reports its result once, and has no rematch."""

import math
from collections.abc import Collection, Iterator, Sequence

from realtime.games.actions import Action
from realtime.games.chip_game import ChipGame
from realtime.games.events import Event
from realtime.games.game import Outcome
from realtime.runtime.instants import MINUTE
from realtime.table.change import AT_ONCE, Change, Command, Timer
from realtime.table.effects import RecordResult, ResultReason
from realtime.table.formats.controlled import Controlled, Place, fill_seat
from realtime.table.formats.match import Match
from realtime.table.leaving import EndNow, Remove, end_table
from realtime.table.reports import GameDecided, Result, SeatFreed, TableLost
from realtime.table.state import BOT_PREFIX, DepartureReason, Ending, Table
from realtime.table.timers import Tick

RESULT_SHOWN_SECONDS = 5 * MINUTE
TIME_OUTS_TO_FORFEIT = 3
# A time-out is a plain move, after which timers are not worked out. So look this often.
_LOOK_SECONDS = 30.0
_IN_PROFILE: dict[Result, tuple[bool | None, ResultReason | None]] = {
    "won": (True, None),
    "drew": (False, None),
    "lost": (False, None),
    "forfeited": (False, "left"),
    "spared": (None, "abandoned"),
}


class Fixture(Controlled, Match):
    # Being gone for this long forfeits the game. With None, a stand-in plays on.
    absence_seconds: float | None = None
    places: dict[int, Place] = {}
    forfeited: list[int] = []
    # The `seq` at each of a seat's latest time-outs.
    timed_out_at: dict[int, list[int]] = {}
    decided_at: float | None = None

    def take_places(self, table: Table, change: Change, places: list[Place]) -> None:
        for place in places:
            self.places[place.seat] = place
            fill_seat(table, change, place)
        if None not in table.seats:
            self.start(table, change)

    def take_away(self, table: Table, change: Change, entrant_id: str) -> None:
        Remove(entrant_id, None).apply(table, change)

    def give_up_seat(
        self, table: Table, change: Change, seat: int, reason: DepartureReason | None
    ) -> None:
        self.let_go(table, change, [seat])

    def let_go(self, table: Table, change: Change, seats: Sequence[int]) -> None:
        """In play they forfeit, and if that leaves one side or none, the game is over."""
        for seat in seats:
            change.effects.append(SeatFreed(table.occupant(seat).id))
            super().give_up_seat(table, change, seat, None)
            if self.game_id is None:
                del self.places[seat]
            else:
                _keep_id_distinct(table, seat)
        if self.starters:
            self.forfeited += seats
            if self._is_walkover(table):
                self._decide(table, change, Outcome(()))
                end_table(table, change, Ending("competition"))

    def time_out(self, table: Table, seat: int, action: Action) -> list[Event]:
        latest = [*self.timed_out_at.get(seat, ()), table.seq]
        self.timed_out_at[seat] = latest[-TIME_OUTS_TO_FORFEIT:]
        if isinstance(table.game, ChipGame):
            # Such a game announces a time-out itself.
            return table.game.time_out(seat, action)
        return super().time_out(table, seat, action)

    def hand_ended(self, table: Table, change: Change) -> None:
        if self.starters and (outcome := table.game.outcome()):
            if self.absence_seconds is not None:
                # A stand-in may finish a short game before the time to turn up has run out.
                self.forfeited += [seat for seat, _ in table.humans() if _never_came(table, seat)]
            self._decide(table, change, outcome)

    def table_ended(self, table: Table, change: Change, ending: Ending) -> None:
        super().table_ended(table, change, ending)
        if self.decided_at is None:
            change.effects.append(TableLost())

    def timers(self, table: Table, now: float) -> Iterator[Timer]:
        yield from super().timers(table, now)
        if not self.starters and not any(table.humans()):
            yield Timer(AT_ONCE, EndNow(Ending("competition")))
        elif self.decided_at is not None:
            yield Timer(self.decided_at + RESULT_SHOWN_SECONDS, EndNow(Ending("competition")))
        elif self.starters and self.absence_seconds is not None:
            due = {seat: self._forfeits_at(table, seat) for seat, _ in table.humans()}
            soonest = min(due.values(), default=math.inf)
            yield Timer(soonest, Forfeit([seat for seat in due if due[seat] == soonest]))
            yield Timer(now + _LOOK_SECONDS, Tick())

    def _forfeits_at(self, table: Table, seat: int) -> float:
        assert self.absence_seconds is not None
        human = table.occupant(seat)
        moved_at = human.last_action.seq if human.last_action else 0
        if sum(seq >= moved_at for seq in self.timed_out_at.get(seat, ())) >= TIME_OUTS_TO_FORFEIT:
            return AT_ONCE
        if table.is_present(human.id):
            return math.inf
        return table.presence[human.id].since + self.absence_seconds

    def _is_walkover(self, table: Table) -> bool:
        team = table.game.team
        return len(set(map(team, self.places)) - set(map(team, self.forfeited))) <= 1

    def _decide(self, table: Table, change: Change, outcome: Outcome) -> None:
        """Tell the controller, and the profiles of those who have not already left."""
        assert self.game_id is not None
        self.decided_at, self.starters = change.now, None
        by_forfeit = self._is_walkover(table)
        winners = self.places if by_forfeit else outcome.winners
        results = {seat: self._result(table, seat, winners) for seat in self.places}
        for seat, human in table.humans():
            won, reason = _IN_PROFILE[results[seat]]
            name, details = table.seat_name(seat), dict(outcome.details)
            change.effects.append(RecordResult(human.id, self.game_id, name, won, reason, details))
        sides: dict[int, dict[str, Result]] = {}
        for seat, place in self.places.items():
            if place.entrant_id is not None:
                sides.setdefault(table.game.team(seat), {})[place.entrant_id] = results[seat]
        ids = [place.entrant_id for place in self.places.values()]
        among_people = all(id and not id.startswith(BOT_PREFIX) for id in ids)
        change.effects.append(GameDecided(list(sides.values()), by_forfeit, among_people))

    def _result(self, table: Table, seat: int, winners: Collection[int]) -> Result:
        party, team = self.places[seat].party, table.game.team
        gone = [other for other in self.forfeited if team(other) == team(seat)]
        if seat in gone or (party is not None and any(self.places[g].party == party for g in gone)):
            return "forfeited"
        if gone:
            return "spared"
        if not winners:
            return "drew"
        return "won" if seat in winners else "lost"


class Forfeit(Command):
    seats: list[int]

    def apply(self, table: Table, change: Change) -> None:
        assert isinstance(table.format, Fixture)
        change.leavers += tuple(table.occupant(seat).id for seat in self.seats)
        table.format.let_go(table, change, self.seats)


def _keep_id_distinct(table: Table, seat: int) -> None:
    """A bot that takes over is named for its seat, and an entrant here may have that id."""
    bot, taken = table.occupant(seat), table.seat_ids()
    if taken.count(bot.id) > 1:
        bot.id = next(id for n in range(len(taken)) if (id := f"{BOT_PREFIX}{n}") not in taken)


def _never_came(table: Table, seat: int) -> bool:
    human = table.occupant(seat)
    return human.last_action is None and not table.is_present(human.id)
