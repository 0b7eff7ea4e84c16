"""What has been deleted from a table, for players who come back.

A client merges a `sync` into what it holds, so it keeps whatever was deleted while it was away.
Nothing is acknowledged, so we cannot know how much it heard before its link failed. It is
therefore told of every deletion that we remember: a null for a key that it lacks does no harm.
"""

from collections import OrderedDict
from collections.abc import Iterable

import msgspec
from msgspec import Raw

from realtime.runtime.wire import encode_json
from realtime.tabletop.limits import KIB
from realtime.tabletop.tree import Path, Tree, merge

# Room for some three thousand cards. Past it, the oldest deletions are forgotten.
REMEMBERED_BYTES = 512 * KIB
ENTRY_BYTES = 48
LARGEST_ENTRY_BYTES = 16 * KIB


class Removals:
    """Keeps the keys under each deleted value too, since it may come back without some of them."""

    def __init__(self, entries: Iterable[tuple[Path, bytes]] = ()) -> None:
        self.entries = OrderedDict(entries)
        self.size = sum(_size(path, keys) for path, keys in self.entries.items())

    def add(self, path: Path, value: Tree | Raw) -> None:
        outline = outline_of(value)
        if earlier := self.entries.pop(path, None):
            self.size -= _size(path, earlier)
            merge(outline, msgspec.json.decode(earlier))
        keys = encode_json(outline)
        self.entries[path] = keys = keys if len(keys) <= LARGEST_ENTRY_BYTES else b"{}"
        self.size += _size(path, keys)
        while self.size > REMEMBERED_BYTES:
            self.size -= _size(*self.entries.popitem(last=False))

    def nulls(self, state: Tree) -> Tree:
        """A patch that deletes whatever is remembered here and absent from `state`."""
        outline: Tree = {}
        for path, keys in self.entries.items():
            node = outline
            for key in path:
                node = node.setdefault(key, {})
            merge(node, msgspec.json.decode(keys))
        return _absent(outline, state)


def _size(path: Path, keys: bytes) -> int:
    return ENTRY_BYTES + sum(map(len, path)) + len(keys)


def outline_of(value: Tree | Raw | None) -> Tree:
    """An object's keys, at every depth, without its values."""
    return {key: outline_of(value[key]) for key in value} if isinstance(value, dict) else {}


def _absent(outline: Tree, state: Tree) -> Tree:
    patch: Tree = {}
    for key, below in outline.items():
        value = state.get(key)
        if value is None:
            patch[key] = None
        elif isinstance(value, dict) and (inner := _absent(below, value)):
            patch[key] = inner
    return patch
