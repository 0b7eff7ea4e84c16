"""Slips that leave a pack valid: a misspelt key, or a picture that no browser will load.

It reads the JSON as it was written, which may not be a valid pack at all.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from msgspec import Struct

from realtime.tabletop.errors import quoted
from realtime.tabletop.packs import BagCard, BagToken, Card, Deck, Face, Overlay, Pack, Piece
from realtime.tabletop.values import field_names, is_number

MOST_SLIPS = 10

# The lists in each shape, with what their items are called and the shape that they have.
_LISTS: dict[type[Struct], dict[str, tuple[str, type[Struct]]]] = {
    Pack: {"decks": ("deck", Deck), "pieces": ("piece", Piece), "overlays": ("overlay", Overlay)},
    Deck: {"cards": ("card", Card)},
    Piece: {"states": ("state", Face), "contents": ("item", BagToken)},
}
_PICTURE_KEYS = ("face", "back", "imageUrl")
_ADDRESS = re.compile(r"\s*https?://[^\s/]", re.I)


def things_in(pack: Any) -> Iterator[tuple[str, str, dict[str, Any], type[Struct]]]:
    """Each object, after its path and its description for people, and before its shape."""
    return _things("", "", pack, Pack)


def _things(
    path: str, called: str, thing: Any, shape: type[Struct]
) -> Iterator[tuple[str, str, dict[str, Any], type[Struct]]]:
    if not isinstance(thing, dict):
        return
    if shape is BagToken and thing.get("kind") == "card":
        shape = BagCard
    yield path, called, thing, shape
    for key, (noun, inner) in _LISTS.get(shape, {}).items():
        for index, item in enumerate(thing[key] if isinstance(thing.get(key), list) else []):
            name = isinstance(item, dict) and (item.get("name") or item.get("code"))
            own = f"{noun} {quoted(name) if name else index + 1}"
            whole = f"{called}, {own}" if called else own
            yield from _things(f"{path}.{key}[{index}]", whole, item, inner)


def slips_in(pack: Any) -> list[str]:
    """One sentence for each sort of slip, which says where it is first made."""
    first: dict[str, str] = {}
    times: Counter[str] = Counter()
    for _, called, thing, shape in things_in(pack):
        place = f"{called}: " if called else ""
        known = field_names(shape)
        for key, value in thing.items():
            if key not in known:
                sort = f"key {key}"
                if sort not in first and len(first) < MOST_SLIPS:
                    first[sort] = place + unknown_key(key, known)
            elif key in _PICTURE_KEYS and (sort := _picture_problem(value)):
                if len(first) < MOST_SLIPS:
                    first.setdefault(sort, f"{place}{key} {quoted(value)} {sort}")
            else:
                continue
            times[sort] += 1
    return [
        words + (f" The same goes for {times[sort] - 1} more." if times[sort] > 1 else "")
        for sort, words in first.items()
    ]


def unknown_key(key: str, known: list[str]) -> str:
    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(key.strip().lower()[:40], by_lower_case, n=1)
    guess = f" Did you mean {by_lower_case[close[0]]!r}?" if close else ""
    return f"the key {quoted(key)} is unknown, and is ignored.{guess}"


def _picture_problem(ref: Any) -> str:
    # The pack's reader refuses what is wrong with the others.
    if not isinstance(ref, str) or ref.startswith("gen:") or _ADDRESS.match(ref):
        return ""
    if not ref.startswith("sheet:"):
        return "will not load. Host the picture, and give its whole https:// address."
    problem = _sheet_problem(ref.removeprefix("sheet:"))
    return problem and f"is a malformed sheet: {problem}."


def _sheet_problem(text: str) -> str:
    try:
        sheet = json.loads(text)
    except (ValueError, RecursionError):
        sheet = None
    if not isinstance(sheet, dict):
        return "a JSON object with url, cols, rows and index must follow the colon"
    if not (isinstance(sheet.get("url"), str) and _ADDRESS.match(sheet["url"])):
        return "its url must be a whole https:// address"
    for key, least in (("cols", 1), ("rows", 1), ("index", 0)):
        if not is_number(sheet.get(key)) or sheet[key] % 1 or sheet[key] < least:
            return f"its {key} must be a whole number, {least} or more"
    if sheet["index"] >= int(sheet["cols"]) * int(sheet["rows"]):
        return "its index counts from 0, so it must be less than cols times rows"
    return ""
