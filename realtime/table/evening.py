"""Running the evening: arranging the seats, starting, and pausing."""

from realtime.runtime.instants import MINUTE
from realtime.runtime.refusal import Refusal
from realtime.table import access, presence
from realtime.table.change import Change, Command, PlayerCommand
from realtime.table.events import SeatsChanged, TablePaused, TableResumed, ViewChanged
from realtime.table.state import Attendance, Pause, Prompt, Table

# Once a match has been paused this long in all, any player may resume. Otherwise a host who is
# losing could stop it for good.
HOSTS_PAUSE_SECONDS = 10 * MINUTE


class SwapSeats(Command):
    one: int
    other: int

    def apply(self, table: Table, change: Change) -> None:
        order = list(range(len(table.seats)))
        order[self.one], order[self.other] = self.other, self.one
        table.format.rearrange(table, change, order)
        change.announce(SeatsChanged())


class ShuffleSeats(Command):
    def apply(self, table: Table, change: Change) -> None:
        order = change.rng.sample(range(len(table.seats)), len(table.seats))
        table.format.rearrange(table, change, order)
        change.announce(SeatsChanged())


class Start(Command):
    def apply(self, table: Table, change: Change) -> None:
        if obstacle := table.format.obstacle_to_start(table):
            raise Refusal(409, "CANNOT_START", obstacle)
        table.format.start(table, change)


class StartPause(Command):
    def apply(self, table: Table, change: Change) -> None:
        if table.pause:
            return
        if table.format.awaits_start(table) or table.finished:
            raise Refusal(409, "NOT_IN_PLAY", "Nothing is being played, so nothing can be paused.")
        if not table.may_be_paused:
            message = "The players had to end your last pause, so this game cannot have another."
            raise Refusal(409, "NO_MORE_PAUSES", message)
        running = {seat: prompt for seat, prompt in table.prompts.items() if not prompt.paused}
        table.pause = Pause(
            change.now,
            {seat: p.due - change.now for seat, p in running.items() if p.due is not None},
            anybody_may_end=table.seconds_paused >= HOSTS_PAUSE_SECONDS,
            seats_on_time_bank=[seat for seat, prompt in running.items() if prompt.on_time_bank],
        )
        change.announce(TablePaused())


class OpenPause(Command):
    """The pause has lasted so long that any player may end it."""

    def apply(self, table: Table, change: Change) -> None:
        assert table.pause is not None
        table.pause.anybody_may_end = True
        change.announce(ViewChanged(table.id))


class Resume(PlayerCommand):
    def apply(self, table: Table, change: Change) -> None:
        pause = table.pause
        if pause is None:
            return
        if not may_resume(table, self.player_id):
            message = "Only the host can resume, until they go away or ten minutes have passed."
            raise Refusal(403, "NOT_HOST", message)
        table.pause = None
        change.announce(TableResumed())
        for _, human in table.humans():
            human.active_at = change.now
        if table.format.pause_stops_turns:
            table.may_be_paused = self.player_id == table.host_id or _is_host_gone(table)
            table.seconds_paused += change.now - pause.since
            presence.discount_pause(table, pause.since, change.now)
            _restart_clocks(table, change, pause)


def may_start(table: Table, player_id: str, *, join_link_is_out: bool) -> bool:
    """With every seat taken, a link that is out can bring nobody."""
    awaits_guest = join_link_is_out and None in table.seats
    return access.may_act_as_host(table, player_id, join_link_is_out=awaits_guest)


def may_resume(table: Table, player_id: str) -> bool:
    if table.pause is None:
        return False
    is_open = table.controller == "host" and (table.pause.anybody_may_end or _is_host_gone(table))
    return access.is_host(table, player_id) or (is_open and table.seat_of(player_id) is not None)


def _restart_clocks(table: Table, change: Change, pause: Pause) -> None:
    """These prompts have no choices, so `step` replaces them. It keeps their clocks."""
    for seat, seconds in pause.seconds_left.items():
        due, deadline = change.now + max(seconds, 1), change.wall_time + max(seconds, 1)
        on_time_bank = seat in pause.seats_on_time_bank
        table.prompts[seat] = Prompt(0, [], change.now, due, deadline, on_time_bank=on_time_bank)


def _is_host_gone(table: Table) -> bool:
    return table.attendance(table.host_id) >= Attendance.LONG_AWAY
