"""The types that a game gives its views and legal actions, read from its annotations."""

from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict

from realtime.games.game import Game


def view_types(kind: type[Game]) -> tuple[Any, ...]:
    """The TypedDicts that `view` may return. Empty if it returns plain dicts."""
    return _typed_dicts(_returned_by(kind.view))


def legal_types(kind: type[Game]) -> tuple[Any, ...]:
    """The TypedDicts that `legal` may list. Empty if it lists plain dicts."""
    entry = get_args(_returned_by(kind.legal))
    return _typed_dicts(entry[0]) if entry else ()


def _returned_by(method: Any) -> Any:
    try:
        return get_type_hints(method).get("return")
    except NameError:  # It names something that is imported only for a type checker.
        return None


def _typed_dicts(hint: Any) -> tuple[Any, ...]:
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return options if all(map(is_typeddict, options)) else ()
