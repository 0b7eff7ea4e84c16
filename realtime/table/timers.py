"""What a table will do unasked. Timers are worked out from its state, so none is stored."""

from collections.abc import Iterator

from realtime.runtime.instants import HOUR
from realtime.table import clocks, presence
from realtime.table.change import AT_ONCE, Change, Command, Timer
from realtime.table.evening import HOSTS_PAUSE_SECONDS, OpenPause
from realtime.table.hosting import ExpireLinks
from realtime.table.leaving import EndNow, Remove, has_rival_with_stake
from realtime.table.state import Ending, Table

LINK_SECONDS = HOUR


class Tick(Command):
    """Run the table's next timer, if it is due. It may have been put off since it was set."""

    is_stored = False

    def apply(self, table: Table, change: Change) -> None:
        timer = next_timer(table, change.now)
        if timer.at <= change.now:
            change.needs_snapshot = True
            timer.command.apply(table, change)


def next_timer(table: Table, now: float) -> Timer:
    """Of timers for one instant, the first listed goes first."""
    return min(_timers(table, now), key=lambda timer: timer.at)


def _timers(table: Table, now: float) -> Iterator[Timer]:
    if table.pending_ending and not has_rival_with_stake(table):
        yield Timer(AT_ONCE, EndNow(table.pending_ending))
    for seat, occupant in enumerate(table.seats):
        if occupant and occupant.departure and not table.format.has_stake(table, seat):
            yield Timer(AT_ONCE, Remove(occupant.id, occupant.departure))
    if not table.connected:
        yield from _idle_timers(table)
    if table.pause and not table.pause.anybody_may_end:
        yield Timer(table.pause.since + HOSTS_PAUSE_SECONDS - table.seconds_paused, OpenPause())
    yield from presence.timers(table)
    yield from clocks.timers(table)
    yield from table.format.timers(table, now)
    # Timers are not worked out after a plain move. This one finds any that a move has led to.
    yield Timer(now + HOUR, Tick())


def _idle_timers(table: Table) -> Iterator[Timer]:
    """A table is not idle while a turn's clock runs."""
    dues = (prompt.due for prompt in table.prompts.values() if prompt.due and not prompt.paused)
    idle_since = max((table.active_at, *dues))
    yield Timer(idle_since + table.format.idle_seconds(table), EndNow(Ending("idle")))
    if table.has_links:
        yield Timer(idle_since + LINK_SECONDS, ExpireLinks())
