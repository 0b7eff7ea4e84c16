"""Sockets entering and leaving a room, and the seats of players whose socket has gone."""

import trio

from realtime.games.events import Event, event
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.hub import Client
from realtime.tables.autoplay import Autoplay
from realtime.tables.faults import command
from realtime.tables.progress import start_clock
from realtime.tables.referee import Referee
from realtime.tables.room import Room
from realtime.tables.seating import Seating, seat_event
from realtime.tables.table import Table, Watcher

RECONNECT_SECONDS = 60


def _in_game(table: Table) -> bool:
    """With chips there is a clock instead, and nobody plays another's stack."""
    return table.status == "playing" and not table.finished


def _disconnected(table: Table, seat: int, window: int) -> Event:
    return event(
        "PLAYER_DISCONNECTED",
        {"seat": table.seat_name(seat), "reconnectWindowSeconds": window},
    )


class Presence:
    def __init__(
        self,
        runtime: Runtime,
        room: Room,
        referee: Referee,
        seating: Seating,
        autoplay: Autoplay,
    ) -> None:
        self._runtime = runtime
        self._room = room
        self._referee = referee
        self._seating = seating
        self._autoplay = autoplay
        self.recover = referee.recover
        # By table and seat.
        self.windows: Deadlines[tuple[str, int]] = Deadlines(trio.current_time, self._window_closed)
        referee.after_snapshot.append(self._open_windows)
        referee.after_close.append(self._forget)

    @command
    def enter(self, table: Table, watcher: Watcher, since: int | None) -> None:
        seat = table.seat_of(watcher.client.player_id)
        occupant = None if seat is None else table.occupant(seat)
        if occupant and occupant.away and all(human.away for _, human in table.humans()):
            # The table has been paused, and that time is nobody's fault.
            for prompt in table.prompts.values():
                start_clock(table, prompt, self._runtime.clock.now())
        self._room.enter(table, watcher, since)
        if seat is not None and occupant is not None:
            self.windows.cancel((table.id, seat))
            if occupant.away:
                occupant.away = occupant.absent = False
                self._referee.publish(table, [seat_event(table, "PLAYER_RECONNECTED", seat)])
            elif not occupant.has_connected:
                occupant.has_connected = True
                self._referee.save(table)
        self._autoplay.schedule(table)

    @command
    def exit(self, table: Table, client: Client) -> None:
        watcher = self._room.watcher(table, client)
        if watcher is None:
            return
        table.watchers.remove(watcher)
        player_id = client.player_id
        if self._runtime.stopping or table.is_watched_by(player_id):
            return
        seat = table.seat_of(player_id)
        if seat is not None and _in_game(table):
            table.occupant(seat).away = True
            self._referee.publish(table, [_disconnected(table, seat, RECONNECT_SECONDS)])
        elif player_id in table.passing:
            self._seating.leave(table, player_id)
        elif player_id in table.observers:
            table.observers[player_id] = self._runtime.clock.now()

    def note_look(self, table: Table, player_id: str) -> None:
        """Somebody who polls the state is watching too."""
        if table.chips:
            table.looked_at = trio.current_time()
            if player_id in table.observers:
                table.observers[player_id] = self._runtime.clock.now()
            self._autoplay.schedule(table)

    @command
    def note_move(self, table: Table, player_id: str) -> None:
        """A move over HTTP shows that the player is still there, so their window starts again."""
        seat = table.seat_of(player_id)
        if seat is None:
            return
        if table.occupant(seat).absent:
            table.occupant(seat).absent = False
            self._referee.save(table)
            self._autoplay.schedule(table)
        elif (table.id, seat) in self.windows:
            self.windows.set((table.id, seat), trio.current_time() + RECONNECT_SECONDS)

    def _open_windows(self, table: Table) -> None:
        """One rule serves a closed socket, a game that starts without one, and a restart."""
        if _in_game(table):
            for seat, human in table.humans():
                gone = human.has_connected and not table.is_watched_by(human.id)
                if gone and not human.absent and (table.id, seat) not in self.windows:
                    self.windows.set((table.id, seat), trio.current_time() + RECONNECT_SECONDS)

    def _window_closed(self, key: tuple[str, int]) -> None:
        self._referee.attempt(key[0], lambda table: self._hand_to_bot(table, key[1]))

    def _hand_to_bot(self, table: Table, seat: int) -> None:
        occupant = table.occupant(seat)
        if occupant.bot or not _in_game(table):
            return
        occupant.absent = True
        if occupant.away:
            self._referee.save(table)
            self._autoplay.schedule(table)
        else:
            occupant.away = True
            self._referee.publish(table, [_disconnected(table, seat, 0)])

    def _forget(self, table: Table) -> None:
        for seat in range(len(table.seats)):
            self.windows.cancel((table.id, seat))
