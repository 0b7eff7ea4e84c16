"""Writes that may have crossed on the wire.

A client applies its own write at once, and the other's when that arrives. So the later writer
can end up showing the earlier value. Once the entity is still, both are sent what is stored.
"""

import math
from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from realtime.tabletop.limits import MIB
from realtime.tabletop.tree import WHOLE, Touched, Tree, touch

Writer = TypeVar("Writer", bound=Hashable)

STILL_SECONDS = 0.5
# Writes further apart than this are taken not to have crossed.
CROSSING_SECONDS = 5.0
# An entity that is never still is settled this often all the same.
PERIOD_SECONDS = 60.0
# Room for some 8,000 fields. Past it, a table's contests are all settled at once and forgotten.
WATCHED_BYTES = 2 * MIB


class _Watch(Generic[Writer]):
    __slots__ = ("doubtful", "due", "fields", "last_at", "period_at", "recent", "size", "touched")

    def __init__(self, now: float) -> None:
        self.period_at = self.last_at = now
        self.touched: Touched = {}
        self.size = 0
        # Those who have written in this period.
        self.recent: set[Writer] = set()
        self.fields: dict[Writer, set[str | None]] = {}
        # Writers whose copy may be wrong, and whether they have yet to be told.
        self.doubtful: dict[Writer, None] = {}
        self.due = False

    def start_period(self, now: float) -> None:
        """Let go of writers who were settled a period ago and have been silent since."""
        self.fields = {writer: self.fields[writer] for writer in self.fields.keys() & self.recent}
        self.doubtful = {writer: None for writer in self.doubtful if writer in self.recent}
        self.period_at, self.recent = now, set()


class Contests(Generic[Writer]):
    def __init__(self) -> None:
        self._watches: dict[tuple[str, str | None], _Watch[Writer]] = {}
        self._size = 0
        # When to call `settle` next. A table with no contest has no need to wake twice a second.
        self.settle_at = math.inf

    def wrote(self, writer: Writer, patch: Tree, now: float) -> None:
        for watch, fields in self._watch(writer, patch, now):
            for other, theirs in watch.fields.items():
                if other is not writer and (WHOLE in fields or WHOLE in theirs or fields & theirs):
                    watch.doubtful |= {other: None, writer: None}
            watch.fields.setdefault(writer, set()).update(fields)
            watch.due = watch.due or writer in watch.doubtful
            self._plan(watch, now)

    def overruled(self, writer: Writer, patch: Tree, now: float) -> None:
        """Note a patch that is being undone: the writer's next one may cross with the undoing."""
        for watch, _ in self._watch(writer, patch, now):
            watch.doubtful[writer] = None
            self._plan(watch, now)

    def settle(self, now: float) -> list[tuple[Writer, Touched]]:
        """Who must now be sent which stored values."""
        owed = []
        self.settle_at = math.inf
        overfull = self._size > WATCHED_BYTES
        for entity, watch in list(self._watches.items()):
            if period_over := now - watch.period_at >= PERIOD_SECONDS:
                watch.start_period(now)
            if watch.due and (overfull or period_over or now - watch.last_at >= STILL_SECONDS):
                owed += [(writer, watch.touched) for writer in watch.doubtful]
                # A correction is a write as well, so the watch goes on.
                watch.due, watch.last_at = False, now
            if overfull or now - watch.last_at >= CROSSING_SECONDS:
                self._size -= self._watches.pop(entity).size
            else:
                self._plan(watch, now)
        return owed

    def _plan(self, watch: _Watch[Writer], now: float) -> None:
        wanted = now if watch.due else watch.last_at + CROSSING_SECONDS
        self.settle_at = min(self.settle_at, max(wanted, now + STILL_SECONDS))

    def _watch(
        self, writer: Writer, patch: Tree, now: float
    ) -> Iterator[tuple[_Watch[Writer], set[str | None]]]:
        """For each entity that the patch writes, its watch and the fields written."""
        for name, entities in patch.items():
            changes = entities.items() if isinstance(entities, dict) else [(WHOLE, entities)]
            for entity, change in changes:
                watch = self._watches.get((name, entity))
                if watch is None:
                    watch = self._watches[name, entity] = _Watch(now)
                watch.last_at = now
                watch.recent.add(writer)
                added = touch(watch.touched, {name: {entity: change}})
                watch.size += added
                self._size += added
                yield watch, set(change) if isinstance(change, dict) else {WHOLE}
        if self._size > WATCHED_BYTES:
            self.settle_at = now
