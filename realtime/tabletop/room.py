"""A lobby while somebody is in it: who hears what, and in which order."""

import math
from collections.abc import Callable

import trio
from msgspec import Raw

from realtime.runtime.wire import Connection
from realtime.tabletop import limits
from realtime.tabletop.claims import claims_in, drop_claim
from realtime.tabletop.contests import Contests
from realtime.tabletop.messages import Incoming, envelope
from realtime.tabletop.outlet import Outlet, Shared
from realtime.tabletop.table import FALSE, TRUE, Table
from realtime.tabletop.tree import Tree


class _Presence:
    """A player counts as present until a little after their last socket closes."""

    def __init__(self, player: str, on_lapse: Callable[[str], object]) -> None:
        self.sockets = 0
        self._player = player
        self._on_lapse = on_lapse

    def lapse(self) -> None:
        self._on_lapse(self._player)


class Room:
    """Each method merges, journals and sends in one step, so every socket sees the same order."""

    def __init__(
        self, shared: Shared, name: str, table: Table, on_empty: Callable[[str], object]
    ) -> None:
        self._shared = shared
        self._name = name
        self._table = table
        self._on_empty = on_empty
        self.outlets: list[Outlet] = []
        self._present: dict[str, _Presence] = {}
        self._contests: Contests[Outlet] = Contests()

    def join(self, connection: Connection, player: str) -> Outlet:
        table = self._table
        nulls = table.removals.nulls(table.state) if table.has_seen(player) else {}
        if player not in self._present:
            self._present[player] = _Presence(player, self._lapse)
        self._present[player].sockets += 1
        self._shared.timers.cancel(self._present[player].lapse)
        self._announce(player, TRUE)
        outlet = Outlet(self._shared, table, connection, player)
        self.outlets.append(outlet)
        outlet.send("sync", table.state)
        if nulls:
            outlet.send("update", nulls)
        return outlet

    def leave(self, outlet: Outlet) -> None:
        self.outlets.remove(outlet)
        self._shared.timers.cancel(outlet.pay)
        presence = self._present[outlet.player]
        presence.sockets -= 1
        if not presence.sockets:
            self._shared.timers.set(presence.lapse, trio.current_time() + limits.PRESENCE_SECONDS)

    def hear(self, sender: Outlet, message: Incoming) -> None:
        timestamp = message.timestamp or self._shared.timestamp()
        match message.type:
            case "update":
                self._update(sender, message.value, timestamp)
            case "camera":
                self._forward(envelope("camera", sender.player, timestamp, message.value), sender)
            case "sync":
                sender.owe_sync()
        sender.pay()

    def _update(self, sender: Outlet, patch: Tree, timestamp: int) -> None:
        self._drop_presence(sender, patch)
        self._drop_lost_claims(sender, patch)
        if not patch:
            return
        growth = self._table.growth(patch)
        if not self._shared.registry.fits(self._table, growth):
            sender.send("error", "The table is full, so that change was undone. Remove something.")
            self._undo(sender, patch)
            return
        self._merge(sender.player, patch, growth, timestamp, sender)
        self._shared.runtime.metrics.moves += 1
        self._contests.wrote(sender, patch, trio.current_time())
        self._plan_settling()
        for player, row in patch.get("players", {}).items():
            if row is None and player in self._present:
                self._announce(player, TRUE)

    def _drop_presence(self, sender: Outlet, patch: Tree) -> None:
        rows = patch.get("players", {})
        for player, row in list(rows.items()):
            if row and "connected" in row:
                stored = self._table.state["players"].get(player, {}).get("connected")
                if row.pop("connected") != stored:
                    self._undo(sender, {"players": {player: {"connected": None}}})
                if not row:
                    del rows[player]
                if not rows:
                    del patch["players"]

    def _drop_lost_claims(self, sender: Outlet, patch: Tree) -> None:
        for seat, claim in claims_in(patch, sender.player).items():
            holder = self._table.claims.get(seat, sender.player)
            abandoned = holder not in self._present and seat in self._table.state["players"]
            if holder != sender.player and not abandoned:
                self._undo(sender, claim)
                drop_claim(patch, claim)

    def _undo(self, sender: Outlet, patch: Tree) -> None:
        sender.owe_correction(patch)
        # The sender's link may fail before the correction arrives.
        self._shared.registry.note_undone(self._name, sender.player, patch)
        self._contests.overruled(sender, patch, trio.current_time())
        self._plan_settling()

    def _plan_settling(self) -> None:
        if self._contests.settle_at < math.inf:
            self._shared.timers.set(self._settle, self._contests.settle_at)

    def _settle(self) -> None:
        for outlet, touched in self._contests.settle(trio.current_time()):
            outlet.owe_correction(touched)
        for outlet in self.outlets:
            outlet.pay()
        self._plan_settling()

    def _lapse(self, player: str) -> None:
        del self._present[player]
        self._announce(player, FALSE)
        if not self._present:
            self._shared.timers.cancel(self._settle)
            left_at = self._shared.runtime.clock.now() - limits.PRESENCE_SECONDS
            self._shared.registry.vacate(self._name, left_at)
            self._on_empty(self._name)

    def _announce(self, player: str, connected: Raw) -> None:
        patch = {"players": {player: {"connected": connected}}}
        self._merge(player, patch, self._table.growth(patch), self._shared.timestamp())

    def _merge(
        self, player: str, patch: Tree, growth: int, timestamp: int, sender: Outlet | None = None
    ) -> None:
        text = self._shared.registry.apply(self._name, player, patch, growth)
        self._forward(envelope("update", player, timestamp, Raw(text)), sender)

    def _forward(self, text: bytes, sender: Outlet | None) -> None:
        if others := [outlet.connection for outlet in self.outlets if outlet is not sender]:
            self._shared.runtime.journal.send(others, text)
