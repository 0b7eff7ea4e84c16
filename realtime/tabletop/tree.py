"""JSON Merge Patch (RFC 7386), at a cost that follows the patch and not the table.

A patch never looks inside an array or a scalar, so those stay encoded: a deck of 500 cards is
one leaf, which costs a copy to send and nothing to measure.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import Raw

from realtime.runtime.wire import encode_json
from realtime.tabletop.limits import KEY_BYTES

# Each value is a Tree or a `Raw`, or, in a patch only, None.
Tree: TypeAlias = dict[str, Any]
Path: TypeAlias = tuple[str, ...]
# The keys that some patches wrote. The key WHOLE marks a value that one replaced or deleted.
Touched: TypeAlias = dict[Any, "Touched"]

WHOLE = None


def to_tree(value: dict[str, Any]) -> Tree:
    """Convert decoded JSON, in place."""
    for key, inner in value.items():
        if isinstance(inner, dict):
            to_tree(inner)
        elif inner is not None:
            value[key] = Raw(encode_json(inner))
    return value


def size_of(tree: Tree) -> int:
    return sum(_entry_size(key, value) for key, value in tree.items())


def _entry_size(key: str, value: Tree | Raw | None) -> int:
    if value is None:
        return 0
    inner = size_of(value) if isinstance(value, dict) else len(value)
    return KEY_BYTES + len(encode_json(key)) + inner


def growth(target: Tree, patch: Tree) -> int:
    """By how much `merge` would change `size_of(target)`."""
    total = 0
    for key, value in patch.items():
        old = target.get(key)
        if isinstance(value, dict) and isinstance(old, dict):
            total += growth(old, value)
        else:
            total += _entry_size(key, value) - _entry_size(key, old)
    return total


def merge(
    target: Tree,
    patch: Tree,
    on_removed: Callable[[Path, Tree | Raw], object] | None = None,
    path: Path = (),
) -> None:
    """`on_removed` hears of each value that is deleted, and of each object that is replaced."""
    for key, value in patch.items():
        old = target.get(key)
        if isinstance(value, dict):
            if not isinstance(old, dict):
                old = target[key] = {}
            merge(old, value, on_removed, (*path, key))
            continue
        if value is None:
            target.pop(key, None)
        else:
            target[key] = value
        if on_removed and old is not None and (value is None or isinstance(old, dict)):
            on_removed((*path, key), old)


def touch(touched: Touched, patch: dict[Any, Any]) -> int:
    """Add the keys that a patch writes, and return about how many bytes the new ones take.

    Another `Touched` may stand in for the patch.
    """
    added = 0
    for key, value in patch.items():
        if key not in touched:
            touched[key] = {}
            added += KEY_BYTES + len(key or "")
        below = touched[key]
        if isinstance(value, dict):
            added += touch(below, value)
        elif WHOLE not in below:
            below[WHOLE] = {}
            added += KEY_BYTES
    return added


def correction(touched: Touched, stored: Tree, whole: bool = False) -> Tree:
    """The patch that makes a copy agree with `stored` on what was touched. Encode it at once."""
    whole = whole or WHOLE in touched
    patch = dict(stored) if whole else {}
    for key, below in touched.items():
        if key is not WHOLE:
            value = stored.get(key)
            patch[key] = correction(below, value, whole) if isinstance(value, dict) else value
    return patch
