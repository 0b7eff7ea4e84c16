"""Who is at the table and who has gone: sockets, sessions, and signs of life."""

from collections.abc import Iterator

from realtime.games.events import event
from realtime.table.access import is_stuck_without_host
from realtime.table.change import Change, Command, Timer
from realtime.table.clocks import SHORT_WAIT_SECONDS
from realtime.table.events import (
    PlayerDisconnected,
    PlayerReconnected,
    PlayerRenamed,
    StandInStarted,
    ViewChanged,
)
from realtime.table.leaving import Remove
from realtime.table.state import Attendance, Presence, Table


class Connect(Command):
    """A socket of this player's has joined the room."""

    is_stored = False
    player_id: str
    deals_wait_for_screen: bool = False

    def apply(self, table: Table, change: Change) -> None:
        waits = self.deals_wait_for_screen or table.connected.get(self.player_id, False)
        table.connected[self.player_id] = waits
        is_new = self.player_id not in table.presence and _is_followed(table, self.player_id)
        change.needs_snapshot = is_new or not table.was_watched
        if self.player_id in table.presence:
            _bring_back(table, change, self.player_id, Attendance.CONNECTED)


class Disconnect(Command):
    """The player's last socket in the room has closed, or their last session has ended."""

    is_stored = False
    player_id: str

    def apply(self, table: Table, change: Change) -> None:
        player_id = self.player_id
        if table.connected.pop(player_id, None) is not None:
            table.active_at, change.needs_snapshot = change.now, not table.connected
            _note_seen(table, player_id, change.now)
        table.format.note_ready(player_id)
        if player_id in table.socket_observers:
            Remove(player_id, None).apply(table, change)
        elif _is_followed(table, player_id) and not table.is_away(player_id):
            table.presence[player_id] = Presence(Attendance.AWAY, change.now)
            _announce_away(table, change, player_id, SHORT_WAIT_SECONDS)


class StayAway(Command):
    """The player has given no sign of life for the time that they had to reconnect."""

    player_id: str

    def apply(self, table: Table, change: Change) -> None:
        player_id, seat = self.player_id, table.seat_of(self.player_id)
        if not table.is_away(player_id):
            _announce_away(table, change, player_id, 0)
        table.presence[player_id].attendance = Attendance.LONG_AWAY
        if seat is not None:
            table.occupant(seat).missed_play = True
            table.format.set_sitting_out(table, change, seat, True)
        others_may_step_in = table.pause or is_stuck_without_host(table)
        if player_id == table.host_id and others_may_step_in and not change.events:
            change.announce(ViewChanged(table.id))


class Rename(Command):
    """A table keeps no names, so it has only to tell the room."""

    player_id: str

    def apply(self, table: Table, change: Change) -> None:
        change.announce(PlayerRenamed(self.player_id))


def note_command(table: Table, change: Change, player_id: str) -> None:
    """A command from outside the room counts as being back, for as long as a reconnect takes."""
    if player_id in table.presence:
        _bring_back(table, change, player_id, Attendance.HEARD_FROM)


def note_moved_for(table: Table, change: Change, seat: int) -> None:
    """Once the server has moved for somebody who is long away, it does so until they are back."""
    presence = table.presence.get(table.occupant(seat).id)
    if presence and presence.attendance is Attendance.LONG_AWAY:
        presence.attendance, change.needs_snapshot = Attendance.STOOD_IN_FOR, True
        change.announce(StandInStarted(table.seat_name(seat)))


def deal_back_in(table: Table, change: Change, seat: int) -> None:
    """Undo any sitting out that the player did not choose."""
    occupant = table.occupant(seat)
    if occupant.missed_play:
        occupant.missed_play, change.needs_snapshot = False, True
        table.format.set_sitting_out(table, change, seat, occupant.chose_to_sit_out)


def restart_windows(table: Table, now: float) -> None:
    """Give everybody who is gone the whole time to reconnect, as at the start of a game."""
    for presence in table.presence.values():
        presence.attendance, presence.since = min(presence.attendance, Attendance.AWAY), now


def discount_pause(table: Table, paused_at: float, now: float) -> None:
    """The time to reconnect does not run during a pause, when phones go to sleep."""
    for player_id, presence in table.presence.items():
        gone_before = max(paused_at - presence.since, 0)
        if table.is_away(player_id) and gone_before < SHORT_WAIT_SECONDS:
            presence.attendance, presence.since = Attendance.AWAY, now - gone_before


def expect_everybody(table: Table, now: float) -> None:
    """After a restart: those who were here have lost their sockets through no fault of theirs."""
    restart_windows(table, now)
    for player_id, presence in table.presence.items():
        if presence.attendance is Attendance.CONNECTED:
            _note_seen(table, player_id, now)
        if player_id in table.connected:
            presence.attendance = Attendance.CONNECTED
        else:
            presence.attendance = max(presence.attendance, Attendance.EXPECTED)
    if table.was_watched:
        table.active_at = now
        table.observers = dict.fromkeys(table.observers, now)


def follow_people(table: Table, now: float) -> None:
    """Bring `people` and `presence` into line with who now hosts, sits and observes."""
    here = dict.fromkeys((table.host_id, *(h.id for _, h in table.humans()), *table.observers))
    table.people = list(dict.fromkeys(filter(here.__contains__, table.people)) | here)
    table.presence = {
        player_id: table.presence.get(player_id) or Presence(Attendance.CONNECTED, now)
        for player_id in table.people
        if player_id in table.presence or player_id in table.connected
        if _is_followed(table, player_id)
    }


def timers(table: Table) -> Iterator[Timer]:
    for player_id, presence in table.presence.items():
        if Attendance.CONNECTED < presence.attendance < Attendance.LONG_AWAY:
            yield Timer(presence.since + SHORT_WAIT_SECONDS, StayAway(player_id))


def _is_followed(table: Table, player_id: str) -> bool:
    """Nobody waits for an observer, so their comings and goings are not followed."""
    return player_id == table.host_id or table.seat_of(player_id) is not None


def _note_seen(table: Table, player_id: str, now: float) -> None:
    if (seat := table.seat_of(player_id)) is not None:
        table.occupant(seat).active_at = now
    elif player_id in table.observers:
        table.observers[player_id] = now


def _announce_away(table: Table, change: Change, player_id: str, window: int) -> None:
    if (seat := table.seat_of(player_id)) is None:
        change.announce(ViewChanged(table.id))
    else:
        change.announce(PlayerDisconnected(table.seat_name(seat), window))


def _bring_back(table: Table, change: Change, player_id: str, attendance: Attendance) -> None:
    was_away = table.is_away(player_id)
    table.presence[player_id] = Presence(attendance, change.now)
    if not was_away:
        return
    change.needs_snapshot = True
    if (seat := table.seat_of(player_id)) is None:
        change.announce(ViewChanged(table.id))
    else:
        back = PlayerReconnected(table.seat_name(seat))
        change.events.insert(0, event(back.type, back))
        deal_back_in(table, change, seat)
