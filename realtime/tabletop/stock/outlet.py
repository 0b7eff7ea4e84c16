"""Keeping a stock client's copy of the table equal to its player's view.

The client applies its own patch at once, and nothing is acknowledged. So we keep a model of its
copy, and send it the difference from the view: that is a forwarded move, a face that it may now
see, and an undoing alike. A message of ours may have crossed with the patch and overwritten it, so
each thing that the client wrote is sent once more when it has let go of it.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import trio
from msgspec import Raw

from realtime.tabletop import limits
from realtime.tabletop.messages import Incoming
from realtime.tabletop.outlet import Outlet, Shared, Visit
from realtime.tabletop.rules.importing import number
from realtime.tabletop.rules.tabletop import EXTRAS, ON_THE_FELT, Key
from realtime.tabletop.rules.tree import Tree, difference, merged, without
from realtime.tabletop.rules.turn import Turn
from realtime.tabletop.rules.views import view
from realtime.tabletop.stock.names import Names
from realtime.tabletop.stock.presses import Presses
from realtime.tabletop.stock.reading import Reading
from realtime.tabletop.stock.showing import stock_shape, with_tickets
from realtime.tabletop.wire import PatchMessageType

MAPS = ("players", *ON_THE_FELT)
# Longer than the client waits between the two halves of a move, or two steps of a drag.
STILL_SECONDS = 0.5
# In the model, a value that equals no other.
_UNSURE = object()


class _Write(NamedTuple):
    """The client's latest write to a thing. `unsure` has each key that it may have got wrong."""

    at: float = 0
    unsure: Any = None
    size: int = 0


class StockOutlet(Outlet):
    """A key called `named` has the client's name for a thing, in place of the table's id."""

    copies = 1

    def __init__(self, shared: Shared, visit: Visit) -> None:
        super().__init__(shared, visit)
        self.names = Names(visit.table, visit.player, visit.secret)
        self._copy: dict[Key, Any] = {}
        self._to_check: dict[Key, None] = {}
        # What it has written lately, the oldest first.
        self._written: dict[Key, _Write] = {}
        self._written_bytes = 0
        self._presses: dict[Key, Presses] = defaultdict(Presses)
        self._mover = visit.player
        self._refused = ""

    def greet(self, returning: bool) -> None:
        """The client merges a `sync`, so one that returns is then made to drop all that it held."""
        self._send_sync()
        if returning:
            self.tell("update", dict.fromkeys(MAPS))
            self.tell("update", self._whole())

    def hear(self, turn: Turn, message: Incoming) -> bool:
        if message.type != "update":
            return False
        patch, written_before = message.value, len(self._written)
        for map in MAPS:
            for name, entity in patch.get(map, {}).items():
                self._note_written((map, name), entity)
        if extras := without(patch, *MAPS):
            self._note_written(EXTRAS, extras)
        self._plan_repeating()
        refusals = Reading(turn, self.names, self._read_press, patch).refusals
        # A drag that is refused at each step is told so once.
        if refusals and (refusals[0] != self._refused or len(self._written) > written_before):
            self.complain(refusals[0])
        self._refused = refusals[0] if refusals else ""
        if refusals or self.names.renamed:
            self._check(("players", self.visit.secret))
        while self.names.renamed:
            self._check(("cards", self.names.renamed.pop()))
        return True

    def complain(self, sentence: str) -> None:
        self.tell("error", sentence)

    def announce(self, notice: str | None) -> None:
        """An `error` is the only message with a sentence in it."""
        if notice:
            self.tell("error", f"From the server's operator: {notice}")

    def tell(
        self, type: PatchMessageType, value: Any, player: str = "", timestamp: int | None = None
    ) -> None:
        name = self.names.player_name(player or self.player)
        timestamp = timestamp or self._shared.timestamp()
        self._send({"type": type, "playerId": name, "timestamp": timestamp, "value": value})

    def owe(self, keys: Iterable[Key], mover: str) -> None:
        super().owe(keys, mover)
        self._mover = mover

    def stop(self) -> None:
        super().stop()
        self._shared.timers.cancel(self._repeat_in_turn)

    def _check(self, named: Key) -> None:
        self._to_check[named] = None

    def _note_written(self, named: Key, entity: Tree | None) -> None:
        last, before = self._written.pop(named, _Write()), self._copy.get(named)
        unsure = _unsure(last.unsure, before, entity)
        self._copy[named] = merged(before, entity)
        size = _bytes_in({named[1]: unsure}) + _bytes_in(self._copy[named])
        self._written[named] = _Write(trio.current_time(), unsure, size)
        self._written_bytes += size - last.size
        # A card that has only left its hand is about to arrive on the felt.
        if named != ("players", self.visit.secret):
            self._check(named)

    def _remembers_too_much(self) -> bool:
        return self._written_bytes > self._table.size + limits.STOCK_NOTES_BYTES

    def _plan_repeating(self) -> None:
        if self._written:
            oldest = next(iter(self._written.values()))
            wait = 0 if self._remembers_too_much() else STILL_SECONDS
            self._shared.timers.set(self._repeat_in_turn, oldest.at + wait)

    def _repeat_in_turn(self) -> None:
        self._shared.runtime.time.do(self.visit.address, self._repeat)

    def _repeat(self) -> None:
        if self._is_stopped:
            return
        everything = self._remembers_too_much()
        for named, write in list(self._written.items()):
            if everything or write.at + STILL_SECONDS <= trio.current_time():
                del self._written[named]
                self._written_bytes -= write.size
                self._copy[named] = _unsure(self._copy.get(named), write.unsure)
                self._check(named)
        self._plan_repeating()
        self._mover = self.player
        self.send_owed()

    def _read_press(self, key: Key, value: float) -> int | None:
        return self._presses[key].step(value, self._shared.timestamp())

    def _send_update(self, owed: dict[Key, None]) -> None:
        if any(map == "seats" for map, _ in owed):
            # A seat's things are named after whoever holds it.
            self._to_check |= dict.fromkeys(self._copy)
            owed = dict.fromkeys(self._every_key())
        for key in owed:
            if key[0] in MAPS or key == EXTRAS:
                self._check((key[0], self.names.name(key)))
        patch: Tree = {}
        to_check, self._to_check = self._to_check, {}
        for named in to_check:
            before, after = self._copy.pop(named, None), self._shown(named)
            if after is not None:
                self._copy[named] = after
            if before != after:
                self._enter(patch, named, difference(before, after))
        if patch:
            self.tell("update", patch, self._mover)

    def _send_sync(self) -> None:
        self.tell("sync", self._whole())

    def _whole(self) -> Tree:
        state: Tree = {map: {} for map in MAPS}
        for key in self._every_key():
            named = key[0], self.names.name(key)
            if (entity := self._shown(named)) is not None:
                self._copy[named] = merged(self._copy.get(named), entity)
                self._enter(state, named, entity)
        return state

    def _every_key(self) -> list[Key]:
        return [(map, id) for map in (*MAPS, "extras") for id in self._table.maps[map]]

    def _shown(self, named: Key) -> Tree | None:
        key = self.names.key(*named)
        seen = view(self._table, key, self.player)
        if seen is None:
            self._presses.pop(key, None)
            return {} if named == EXTRAS else None
        return stock_shape(key, seen, self.names) if self.names.name(key) == named[1] else None

    def _enter(self, patch: Tree, named: Key, change: Tree | None) -> None:
        if named == EXTRAS:
            patch |= change or {}
            return
        patch.setdefault(named[0], {})[named[1]] = with_tickets(change, self.names)
        if named[0] == "pieces" and change and "value" in change:
            presses = self._presses[self.names.key(*named)]
            presses.sent(number(change["value"], 0), self._shared.timestamp())


def _unsure(*values: Any) -> Any:
    """A copy that may have any of these values' keys, and is not known to be right in one."""
    trees = [value for value in values if isinstance(value, dict)]
    unsure = {key: _UNSURE for tree in trees for key in tree}
    for key in {key for tree in trees for key, inner in tree.items() if isinstance(inner, dict)}:
        unsure[key] = _unsure(*(tree.get(key) for tree in trees))
    return unsure or _UNSURE


def _bytes_in(value: Any) -> int:
    if isinstance(value, dict):
        return sum(limits.KEY_BYTES + len(key) + _bytes_in(inner) for key, inner in value.items())
    return len(value) if isinstance(value, str | Raw) else 0
