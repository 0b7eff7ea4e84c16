"""How long a turn may take, and whom the server moves for."""

import math
from collections.abc import Iterator

from realtime.table.change import Change, Command, Timer
from realtime.table.events import ClockCalled, ViewChanged
from realtime.table.state import Attendance, Prompt, Table

# A called clock, the longest turn while a kick or the end is waiting, and the time to reconnect.
SHORT_WAIT_SECONDS = 60
# After this long, the clock can be called even on somebody who is here.
SLOW_TURN_SECONDS = 180

# Looking a member up in its enum is slow, and these are needed at every move.
_HEARD_FROM, _LONG_AWAY = Attendance.HEARD_FROM, Attendance.LONG_AWAY


def is_anybody_waiting(table: Table, besides: int) -> bool:
    """Whether a person is held up by the seat `besides`. If not, nobody moves for it."""
    if table.hurried or table.format.plays_on_unwatched:
        return True
    return any(
        table.format.awaits_payout(table, seat) if human.leaving else table.is_present(human.id)
        for seat, human in table.humans()
        if seat != besides
    )


def set_clock(table: Table, change: Change, seat: int, prompt: Prompt) -> bool:
    """Start, shorten, pause or stop a turn's clock as things now stand. True if its end moved."""
    seconds, was_paused, was_due = table.game.turn_seconds(), prompt.paused, prompt.due
    occupant = table.occupant(seat)
    presence = table.presence.get(occupant.id)
    is_gone = presence is not None and presence.attendance > _HEARD_FROM
    prompt.paused = is_gone and not is_anybody_waiting(table, seat)
    if seconds is None and (table.controller != "host" or occupant.is_on_clock):
        seconds = SHORT_WAIT_SECONDS
    if seconds is None and not table.format.bot_stands_in:
        was_awaited, prompt.is_awaited = prompt.is_awaited, is_anybody_waiting(table, seat)
        if prompt.is_awaited and not was_awaited:
            prompt.opened_at = change.now
    if prompt.on_time_bank:
        seconds = table.time_bank_of(seat)
    if table.hurried:
        seconds = min(seconds or math.inf, SHORT_WAIT_SECONDS)
    elif seconds is None and is_gone and _is_clock_called(table, seat):
        seconds = SHORT_WAIT_SECONDS
        if was_due is None:
            change.announce(ClockCalled(table.seat_name(seat)))
    if seconds is None:
        prompt.due = prompt.deadline = None
        return was_due is not None
    due = min(math.inf if was_due is None else was_due, change.now + seconds)
    if was_paused and not prompt.paused:
        due = max(due, change.now + min(seconds, SHORT_WAIT_SECONDS))
    if due == was_due:
        return False
    prompt.due, prompt.deadline = due, change.wall_time + (due - change.now)
    return True


def seats_to_call_clock_on(table: Table) -> list[int]:
    """With no timer: whoever is slow, and whoever is away if no bot stands in for them."""
    if table.game.turn_seconds() is not None:
        return []
    return [
        seat
        for seat, prompt in table.prompts.items()
        if prompt.due is None and (prompt.is_slow or _is_away_uncovered(table, seat))
    ]


class NoteSlowTurn(Command):
    seat: int

    def apply(self, table: Table, change: Change) -> None:
        before = seats_to_call_clock_on(table)
        table.prompts[self.seat].is_slow = True
        if seats_to_call_clock_on(table) != before:
            change.announce(ViewChanged(table.id))


def timers(table: Table) -> Iterator[Timer]:
    """A plain move only opens later turns, so a timer that is set here is never too late."""
    is_untimed = table.controller == "host" and table.game.turn_seconds() is None
    if is_untimed and sum(1 for _ in table.humans()) > 1:
        for seat, prompt in table.prompts.items():
            if not prompt.is_slow:
                yield Timer(prompt.opened_at + SLOW_TURN_SECONDS, NoteSlowTurn(seat))


def next_time_out(table: Table) -> float | None:
    soonest = None
    for prompt in table.prompts.values():
        if prompt.due is not None and not prompt.paused:
            soonest = prompt.due if soonest is None else min(soonest, prompt.due)
    return soonest


def server_seat(table: Table) -> int | None:
    """A seat that is due, and that the server moves for."""
    for seat, prompt in table.prompts.items():
        occupant = table.occupant(seat)
        if occupant.bot or occupant.leaving or occupant.is_blinded_off:
            return seat
        presence = table.presence.get(occupant.id)
        if presence is None or presence.attendance < _LONG_AWAY or prompt.paused:
            continue
        if presence.attendance is Attendance.STOOD_IN_FOR or _stands_in_unasked(table):
            return seat
    return None


def _is_away_uncovered(table: Table, seat: int) -> bool:
    return not table.format.bot_stands_in and table.is_away(table.occupant(seat).id)


def _stands_in_unasked(table: Table) -> bool:
    """Otherwise a clock must run out first: chips are at stake, or the table chose long turns."""
    return table.format.bot_stands_in and (table.game.turn_seconds() or 0) <= SHORT_WAIT_SECONDS


def _is_clock_called(table: Table, seat: int) -> bool:
    """By a player who waits, or by one who has left and waits for their chips."""
    occupant = table.occupant(seat)
    if occupant.leaving or not table.is_away(occupant.id):
        return False
    return table.presence[occupant.id].clock_called or any(
        human.leaving and table.format.awaits_payout(table, other)
        for other, human in table.humans()
    )
