"""A lobby while somebody is in it: who is there, and who hears of each move."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import trio

from realtime.players.player import Player
from realtime.runtime.wire import Connection
from realtime.tabletop import limits
from realtime.tabletop.messages import Incoming
from realtime.tabletop.move_outlet import MoveOutlet
from realtime.tabletop.outlet import Outlet, Shared, Visit
from realtime.tabletop.rules import seats
from realtime.tabletop.rules.moves import Refused
from realtime.tabletop.rules.tabletop import Tabletop, keys_changed
from realtime.tabletop.rules.turn import Turn, seat_of
from realtime.tabletop.stock.outlet import StockOutlet

MOVED_TO_ANOTHER_DEVICE = 4001
ENDED = 4002


class Caller(NamedTuple):
    """What a socket's address says. `link` is a token from the player's other device, or empty."""

    secret: str
    protocol: str
    link: str
    member: Player | None = None

    @property
    def outlet_type(self) -> type[Outlet]:
        return MoveOutlet if self.protocol == "moves" else StockOutlet


class _Presence:
    """A player counts as present until a little after their last socket closes."""

    def __init__(self, player: str, on_lapse: Callable[[str], object]) -> None:
        self.sockets = 0
        self._player = player
        self._on_lapse = on_lapse

    def lapse(self) -> None:
        self._on_lapse(self._player)


class LiveLobby:
    """Each method changes, journals and sends in one step, so every socket sees the same order."""

    def __init__(
        self, shared: Shared, name: str, table: Tabletop, on_empty: Callable[[str], object]
    ) -> None:
        self._shared = shared
        self._name = name
        self._table = table
        self._on_empty = on_empty
        self.outlets: list[Outlet] = []
        self._present: dict[str, _Presence] = {}
        for player in seats.not_known_to_be_away(table):
            with self._turn(player) as turn:
                seats.depart(turn)

    def has_room_for(self, caller: Caller) -> bool:
        """A seated player can always have one socket, however many onlookers there are."""
        if len(self.outlets) < limits.SOCKETS_PER_LOBBY:
            return True
        player = seats.player_with(self._table, caller.secret)
        is_seated = player is not None and seat_of(self._table, player) is not None
        return is_seated and all(outlet.player != player for outlet in self.outlets)

    def join(self, connection: Connection, caller: Caller, address: str) -> Outlet:
        table, complaint = self._table, None
        returning = seats.player_with(table, caller.secret) is not None
        if caller.link:
            try:
                self._follow(caller)
            except Refused as refusal:
                complaint = str(refusal)
        known = seats.player_with(table, caller.secret)
        player = known or seats.next_player(table)
        with self._turn(player) as turn:
            if not known:
                seats.enrol(turn, caller.secret)
            seats.arrive(turn)
            if caller.protocol == "moves" and not table.field(turn.hand, "joinTimestamp"):
                # The stock client lists only players who have one.
                turn.edit(turn.hand, joinTimestamp=turn.now)
        presence = self._present.setdefault(player, _Presence(player, self._lapse))
        presence.sockets += 1
        self._shared.timers.cancel(presence.lapse)
        visit = Visit(self._name, table, connection, player, caller.secret, address, caller.member)
        outlet = caller.outlet_type(self._shared, visit)
        self.outlets.append(outlet)
        self._shared.registry.count_copies(self._name, outlet.copies)
        outlet.greet(returning)
        if complaint:
            outlet.complain(complaint)
        return outlet

    def leave(self, outlet: Outlet) -> None:
        if outlet not in self.outlets:
            return
        self.outlets.remove(outlet)
        self._shared.registry.count_copies(self._name, -outlet.copies)
        outlet.stop()
        presence = self._present[outlet.player]
        presence.sockets -= 1
        if not presence.sockets:
            self._shared.timers.set(presence.lapse, trio.current_time() + limits.PRESENCE_SECONDS)

    def send_away(self, outlet: Outlet, code: int, reason: str) -> None:
        self.leave(outlet)
        self._shared.runtime.journal.close(outlet.connection, code, reason)

    def end(self) -> None:
        for outlet in list(self.outlets):
            self.send_away(outlet, ENDED, "the operator has ended this table")
        for presence in self._present.values():
            self._shared.timers.cancel(presence.lapse)
        self._shared.registry.vacate(self._name, self._shared.runtime.clock.now())
        self._on_empty(self._name)

    def hear(self, sender: Outlet, message: Incoming) -> None:
        if sender not in self.outlets:
            return
        if message.type == "camera":
            for outlet in self.outlets:
                if outlet is not sender and isinstance(outlet, StockOutlet):
                    outlet.tell("camera", message.value, sender.player, message.timestamp)
        elif message.type == "sync":
            sender.owe_sync()
        else:
            with self._turn(sender.player) as turn:
                self._shared.runtime.metrics.moves += sender.hear(turn, message)
        sender.answer()

    @contextmanager
    def _turn(self, player: str) -> Iterator[Turn]:
        """Whatever the block changes is then journaled and sent, even if it fails half way."""
        table, registry = self._table, self._shared.registry
        try:
            yield Turn(
                table,
                player,
                self._shared.runtime.rng,
                self._shared.timestamp(),
                fits=lambda growth: registry.fits(self._name, growth),
                voters={one.player for one in self.outlets if isinstance(one, MoveOutlet)},
            )
        finally:
            if changes := table.take_changes():
                registry.record(self._name, changes)
                keys = keys_changed(changes)
                for outlet in self.outlets:
                    outlet.owe(keys, player)
                    outlet.send_owed()

    def _follow(self, caller: Caller) -> None:
        table = self._table
        player = seats.linked_player(table, caller.link, caller.secret, self._shared.timestamp())
        before = seats.player_with(table, caller.secret)
        if before == player:
            return
        for outlet in [one for one in self.outlets if one.player in (player, before)]:
            reason = "this player has moved to another device"
            self.send_away(outlet, MOVED_TO_ANOTHER_DEVICE, reason)
        with self._turn(player) as turn:
            seats.change_device(turn, caller.secret)

    def _lapse(self, player: str) -> None:
        del self._present[player]
        with self._turn(player) as turn:
            seats.depart(turn)
        if not self._present:
            left_at = self._shared.runtime.clock.now() - limits.PRESENCE_SECONDS
            self._shared.registry.vacate(self._name, left_at)
            self._on_empty(self._name)
