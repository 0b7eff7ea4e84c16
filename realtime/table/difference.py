"""The edits that turn one JSON text into another.

Comparing texts is quick, and it tells `true` from `1`, which comparing Python's values does not.
"""

from collections.abc import Iterator

import msgspec
from msgspec import Raw

Path = tuple[str | int, ...]

_encode = msgspec.json.Encoder().encode
_members = msgspec.json.Decoder(dict[str, Raw]).decode
_items = msgspec.json.Decoder(list[Raw]).decode


class Differences:
    """Works out each difference once, however many viewers' texts share it."""

    def __init__(self) -> None:
        self._known: dict[tuple[Path, bytes, bytes], list[bytes]] = {}

    def between(self, old: bytes, new: bytes, path: Path = ()) -> list[bytes]:
        if old == new:
            return []
        edits = self._known.get((path, old, new))
        if edits is None:
            edits = self._known[path, old, new] = self._shortest(old, new, path)
        return edits

    def _shortest(self, old: bytes, new: bytes, path: Path) -> list[bytes]:
        edits = None
        if old[:1] == new[:1] == b"{":
            edits = list(self._of_members(_members(old), _members(new), path))
        elif old[:1] == new[:1] == b"[":
            edits = list(self._of_items(_items(old), _items(new), path))
        # The view and its `table` are made of several texts, so no one text may replace them.
        if edits is not None and (len(edits) <= 1 or path in ((), ("table",))):
            return edits
        whole = _encode(("set", path, Raw(new)))
        return edits if edits and sum(map(len, edits)) < len(whole) else [whole]

    def _of_members(self, old: dict[str, Raw], new: dict[str, Raw], path: Path) -> Iterator[bytes]:
        for key in old:
            if key not in new:
                yield _encode(("drop", (*path, key)))
        for key, value in new.items():
            if key not in old:
                yield _encode(("set", (*path, key), value))
            elif value != old[key]:
                yield from self.between(bytes(old[key]), bytes(value), (*path, key))

    def _of_items(self, old: list[Raw], new: list[Raw], path: Path) -> Iterator[bytes]:
        surplus = len(old) - len(new)
        for index, item in enumerate(new):
            if index == len(old):
                yield from (_encode(("add", path, added)) for added in new[index:])
                return
            while surplus > 0 and old[index] != item:
                del old[index]
                surplus -= 1
                yield _encode(("drop", (*path, index)))
            if item != old[index]:
                yield from self.between(bytes(old[index]), bytes(item), (*path, index))
        for _ in range(surplus):
            yield _encode(("drop", (*path, len(new))))
