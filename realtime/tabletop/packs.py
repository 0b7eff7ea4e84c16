"""The pack format (tbpp): decks, pieces and overlays, with no word on where they go."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from realtime.tabletop import limits
from realtime.tabletop.errors import Fault, check_cap, quoted
from realtime.tabletop.values import (
    CamelCase,
    Index,
    Malformed,
    Number,
    Text,
    convert,
    given,
    is_truthy,
)

# What the stock client writes at the head of a pack.
SCHEMA_URL = "https://table.place/pack.schema.json"
SPEC_VERSION = "1.6.0"

_READABLE_VERSION = r"^0*[01]\.[0-9]+\.[0-9]+$"
_DRAWN = re.compile(r"gen:std52/(back|([2-9AJQK]|10)[SHDC])")

Flag = Annotated[Any, Meta(description="Read as true or false, as JavaScript would.")]
Orientation = Literal["portrait", "landscape"]


class Card(CamelCase, kw_only=True):
    """`code` names the card within its deck, and `face` is a ref to its picture."""

    code: Text
    name: Text | UnsetType = UNSET
    face: Text
    orientation: Orientation | UnsetType = UNSET


class Deck(CamelCase):
    """Cards, top first. `slot` is what layouts and placements call the deck."""

    slot: Text
    name: Text
    back: Text
    cards: list[Card]
    is_face_up: Flag = UNSET

    def __post_init__(self) -> None:
        self.is_face_up = _flag(self.is_face_up)


class Overlay(CamelCase):
    """A picture that lies on the felt. `ratio` is its width over its height."""

    image_url: Text
    ratio: Number
    scale: Number


class BagCard(Card, tag_field="kind", tag="card", kw_only=True):
    back: Text | UnsetType = UNSET


class _Looks(CamelCase, kw_only=True):
    name: Text
    color: Text | UnsetType = UNSET
    image_url: Text | UnsetType = UNSET
    radius: Number | UnsetType = UNSET
    max_value: Number | UnsetType = UNSET


class BagToken(_Looks, tag_field="kind", tag="token"): ...


class BagPawn(_Looks, tag_field="kind", tag="pawn"): ...


class BagCounter(_Looks, tag_field="kind", tag="counter"): ...


class Face(CamelCase):
    face: Text
    name: Text | UnsetType = UNSET


class Piece(_Looks, kw_only=True):
    """`position` is [x, z] and `rotation` is in degrees, both as seat 0 would have them."""

    kind: Literal["token", "pawn", "counter", "die", "bag", "model"]
    position: tuple[Number, Number]
    rotation: Number | UnsetType = UNSET
    model: Text | UnsetType = UNSET
    states: list[Face] | UnsetType = UNSET
    state: Index | UnsetType = UNSET
    sides: Literal[4, 6, 8, 10, 12, 20] | UnsetType = UNSET
    snap: Flag = UNSET
    infinite: Flag = UNSET
    contents: list[BagToken | BagPawn | BagCounter | BagCard] | UnsetType = UNSET
    draw_mode: Literal["random", "lifo", "fifo"] | UnsetType = UNSET

    def __post_init__(self) -> None:
        self.snap, self.infinite = _flag(self.snap), _flag(self.infinite)


class Pack(CamelCase, kw_only=True):
    """What one player brings (scope `player`), or what all share (scope `table`)."""

    schema: Any = msgspec.field(name="$schema", default=UNSET)
    tbpp: Literal[1]
    spec_version: Annotated[str, Meta(pattern=_READABLE_VERSION)] | None = None
    id: Text
    name: Text
    scope: Literal["player", "table"]
    decks: list[Deck]
    pieces: list[Piece] | UnsetType = UNSET
    overlays: list[Overlay] | UnsetType = UNSET
    source: Any = UNSET

    def __post_init__(self) -> None:
        self.schema, self.spec_version = SCHEMA_URL, SPEC_VERSION
        if self.source != "tts":
            self.source = UNSET


def _flag(value: Any) -> Any:
    return value if value is UNSET else is_truthy(value)


def pack_schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **msgspec.json.schema(Pack)}


def read_packs(entries: Any) -> list[Pack]:
    if not isinstance(entries, list) or not entries:
        message = "`packs` must be an array of whole pack objects, with one for each seat."
        raise Fault("invalid_packs", message)
    check_cap("Packs in the request", len(entries), limits.PACKS)
    packs = [_read_pack(index, entry) for index, entry in enumerate(entries)]
    ids = [pack.id for pack in packs]
    for index, pack_id in enumerate(ids):
        if (first := ids.index(pack_id)) != index:
            raise Fault(
                "duplicate_pack_id",
                f"packs[{first}] and packs[{index}] both have the id {quoted(pack_id)}. "
                "Give each its own, even if they hold the same cards.",
                {"pack": pack_id, "pack_index": index},
            )
    return packs


def _read_pack(index: int, entry: Any) -> Pack:
    try:
        _check_version(index, entry)
        pack = convert(entry, Pack, f"packs[{index}]")
        _check_slots(index, pack)
    except Malformed as error:
        message = f"{error}. The pack format is at /pack.schema.json."
        raise Fault("invalid_pack", message, {"pack_index": index, "path": error.path}) from None
    cards = sum(len(deck.cards) for deck in pack.decks)
    what = f"Cards in packs[{index}] ({quoted(pack.id)})"
    check_cap(what, cards, limits.CARDS_PER_PACK, pack_index=index)
    for path, owners, ref in _refs(pack):
        if problem := _ref_problem(ref):
            names = ", ".join(f"{kind} {quoted(name)}" for kind, name in owners.items())
            raise Fault(
                "invalid_pack",
                f"packs[{index}].{path} ({names}) is {quoted(ref)}, {problem}.",
                {"pack_index": index, "path": f"packs[{index}].{path}", "ref": ref},
            )
    return pack


def _check_version(index: int, entry: Any) -> None:
    """Before all else, since a later version of the format may differ anywhere."""
    version = entry.get("specVersion") if isinstance(entry, dict) else None
    if version is not None and not re.fullmatch(_READABLE_VERSION, str(version)):
        complaint = f'must be three numbers, the first 0 or 1, such as "{SPEC_VERSION}"'
        raise Malformed(f"packs[{index}].specVersion", complaint)


def _check_slots(index: int, pack: Pack) -> None:
    seen = set()
    for number, deck in enumerate(pack.decks):
        if deck.slot in seen:
            complaint = f"repeats {quoted(deck.slot)}. Give each deck its own slot"
            raise Malformed(f"packs[{index}].decks[{number}].slot", complaint)
        seen.add(deck.slot)


def _ref_problem(ref: str) -> str | None:
    if ref.lstrip()[:5].lower() == "data:":
        return "an inline image, which every player would be sent. Host it and give its URL"
    if ref.startswith("gen:") and not _DRAWN.fullmatch(ref):
        return "which no client can draw. Use gen:std52/back, a card such as gen:std52/10H or a URL"
    return None


def _refs(pack: Pack) -> Iterator[tuple[str, dict[str, str], str]]:
    """Each ref, after its path and the names of the things that hold it."""
    for path, owners, holder in _ref_holders(pack):
        for name in ("face", "back", "image_url", "model"):
            if isinstance(ref := getattr(holder, name, None), str):
                yield f"{path}.{name.replace('_url', 'Url')}", {"pack": pack.id, **owners}, ref


def _ref_holders(pack: Pack) -> Iterator[tuple[str, dict[str, str], CamelCase]]:
    for number, deck in enumerate(pack.decks):
        yield f"decks[{number}]", {"deck": deck.slot}, deck
        for inner, card in enumerate(deck.cards):
            yield f"decks[{number}].cards[{inner}]", {"deck": deck.slot, "card": card.code}, card
    for number, piece in enumerate(given(pack.pieces, [])):
        owners = {"piece": piece.name}
        yield f"pieces[{number}]", owners, piece
        for inner, face in enumerate(given(piece.states, [])):
            yield f"pieces[{number}].states[{inner}]", owners, face
        for inner, item in enumerate(given(piece.contents, [])):
            code = {"card": item.code} if isinstance(item, BagCard) else {}
            yield f"pieces[{number}].contents[{inner}]", owners | code, item
    for number, overlay in enumerate(given(pack.overlays, [])):
        yield f"overlays[{number}]", {}, overlay
