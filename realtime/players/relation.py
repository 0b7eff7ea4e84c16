"""Stored, dated arrows from one player to another."""

from collections.abc import Mapping

import msgspec

from realtime.runtime.journal import Journal
from realtime.runtime.records import Records


class _Arrow(msgspec.Struct):
    source: str
    target: str
    since: float


class Relation:
    """Each mapping that it gives runs from a player's id to an instant, oldest first."""

    def __init__(self, journal: Journal, kind: str) -> None:
        self._records = Records(journal, kind, _Arrow)
        self._targets: dict[str, dict[str, float]] = {}
        self._sources: dict[str, dict[str, float]] = {}
        for _, arrow in sorted(self._records.items(), key=lambda item: item[1].since):
            self._index(arrow)

    def __len__(self) -> int:
        return sum(map(len, self._targets.values()))

    def has(self, source: str, target: str) -> bool:
        return target in self._targets.get(source, ())

    def targets(self, source: str) -> Mapping[str, float]:
        return self._targets.get(source, {})

    def sources(self, target: str) -> Mapping[str, float]:
        return self._sources.get(target, {})

    def add(self, source: str, target: str, since: float) -> None:
        arrow = _Arrow(source, target, since)
        self._index(arrow)
        self._records.put(f"{source}/{target}", arrow)

    def discard(self, source: str, target: str) -> None:
        if self.has(source, target):
            _unindex(self._targets, source, target)
            _unindex(self._sources, target, source)
            self._records.delete(f"{source}/{target}")

    def discard_both(self, a: str, b: str) -> None:
        self.discard(a, b)
        self.discard(b, a)

    def forget(self, player_id: str) -> None:
        for other in [*self.targets(player_id), *self.sources(player_id)]:
            self.discard_both(player_id, other)

    def _index(self, arrow: _Arrow) -> None:
        self._targets.setdefault(arrow.source, {})[arrow.target] = arrow.since
        self._sources.setdefault(arrow.target, {})[arrow.source] = arrow.since


def _unindex(index: dict[str, dict[str, float]], key: str, other: str) -> None:
    del index[key][other]
    if not index[key]:
        del index[key]
