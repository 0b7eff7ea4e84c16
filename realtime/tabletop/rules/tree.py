"""JSON Merge Patch (RFC 7386) over the open-ended fields of the things on a table.

A patch never looks inside an array, so arrays stay encoded: they cost a copy to send and nothing
to measure. No tree is ever changed in place, so views and copies can share their parts.
"""

from typing import Any, TypeAlias

import msgspec
from msgspec import Raw

from realtime.tabletop.limits import KEY_BYTES

# Each value is a Tree, a `Raw` array or a scalar, or, in a patch only, None.
Tree: TypeAlias = dict[str, Any]

encode = msgspec.json.Encoder().encode


def to_tree(value: dict[str, Any]) -> Tree:
    return {key: _to_branch(inner) for key, inner in value.items()}


def _to_branch(value: Any) -> Any:
    if isinstance(value, dict):
        return to_tree(value)
    return Raw(encode(value)) if isinstance(value, list | tuple) else value


def array(value: object) -> list[Any]:
    """What an array holds, encoded or not. Anything else holds nothing."""
    decoded = msgspec.json.decode(value) if isinstance(value, Raw) else value
    return decoded if isinstance(decoded, list) else []


def without(tree: Tree, *keys: str) -> Tree:
    return {key: value for key, value in tree.items() if key not in keys}


def count_keys(tree: Tree) -> int:
    return len(tree) + sum(count_keys(value) for value in tree.values() if isinstance(value, dict))


def size_of(tree: Tree) -> int:
    return sum(_entry_size(key, value) for key, value in tree.items())


def _entry_size(key: str, value: Any) -> int:
    if value is None:
        return 0
    if isinstance(value, dict):
        return KEY_BYTES + len(key) + size_of(value)
    return KEY_BYTES + len(key) + len(value if isinstance(value, Raw) else encode(value))


def growth(target: Tree, patch: Tree) -> int:
    """By how much the patch would change `size_of(target)`."""
    total = 0
    for key, value in patch.items():
        old = target.get(key)
        if isinstance(value, dict) and isinstance(old, dict):
            total += growth(old, value)
        else:
            total += _entry_size(key, value) - _entry_size(key, old)
    return total


def merged(target: Any, patch: Any) -> Any:
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def difference(old: Any, new: Any) -> Any:
    """The patch that turns `old` into `new`."""
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return dict.fromkeys(key for key in old if key not in new) | {
        key: difference(old.get(key), value) for key, value in new.items() if old.get(key) != value
    }
