"""Things as the stock client writes them, with every face in the open, as fields and items."""

import math
from typing import Any

from msgspec.structs import replace

from realtime.tabletop.rules.tabletop import (
    Item,
    Key,
    Thing,
)
from realtime.tabletop.rules.tree import Tree, array, encode, merged, without

# The fields that only a move can set, or that a view adds.
RESERVED = {
    "decks": ("id", "cards", "count", "top", "isFaceUp", "isHome", "shuffledAt"),
    "cards": ("id", "faceUp", "faceImageUrl", "backImageUrl", "name", "orientation"),
    "pieces": ("id", "contents", "count"),
    "overlays": ("id",),
    "snapPoints": ("id",),
    "players": ("id", "tray", "hand", "held", "connected", "awaySince", "votes"),
}
_NOT_OF_THE_FACE = ("id", "position", "rotation", "backImageUrl", "handOrder", "faceUp")


def number(value: object, default: float) -> float:
    """Whole numbers stay whole."""
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 2**53:
        return value
    return default


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def lies_face_up(rotation: object) -> bool:
    return math.cos(math.radians(number(next(iter(array(rotation)), 0), 0))) > 0


def objects(value: object) -> list[dict[str, Any]]:
    return [entry for entry in array(value) if isinstance(entry, dict)]


def card_item(card: Tree, id: str = "", back: str = "", home: Key | None = None) -> Item:
    face = encode(merged({}, without(card, *_NOT_OF_THE_FACE))).decode()
    return Item(face, text(card.get("backImageUrl")) or back, id, home)


def piece_item(piece: Tree, home: Key | None = None) -> Item:
    face = without(piece, "position", "rotation", "packOrigin", *RESERVED["pieces"])
    return Item(encode(face).decode(), home=home, is_piece=True)


def _bag_item(entry: Tree, bag: Key) -> Item:
    if entry.get("kind") != "card":
        return piece_item(entry, bag)
    card = without(entry, "kind", "code", "face", "back") | {"faceImageUrl": entry.get("face")}
    return card_item(card, back=text(entry.get("back")), home=bag)


def thing_of(key: Key, entity: Tree) -> Thing:
    fields = merged({}, without(entity, *RESERVED[key[0]]))
    match key[0]:
        case "cards":
            place = {name: fields[name] for name in ("position", "rotation") if name in fields}
            face_up = lies_face_up(entity.get("rotation"))
            return Thing(place | {"faceUp": face_up}, [card_item(entity, key[1])])
        case "decks":
            back = text(entity.get("deckBackImageUrl"))
            items = [card_item(card, "", back, key) for card in objects(entity.get("cards"))]
            fields["isFaceUp"] = face_up = bool(entity.get("isFaceUp"))
            if items:
                fields["isHome"] = True
            return Thing(fields, items[::-1] if face_up else items)
        case "pieces" if entity.get("kind") == "bag":
            items = [_bag_item(entry, key) for entry in objects(entity.get("contents"))]
            return Thing(fields, [replace(i, endless=bool(entity.get("infinite"))) for i in items])
    return Thing(fields)


def with_owner(id: str, owner: str) -> str:
    kind, _, rest = id.split(":", 2)
    return f"{kind}:{owner}:{rest}"


def owner_of(key: Key) -> str | None:
    """Ids of piles and pieces are `<kind>:<owner>:<name>`."""
    parts = key[1].split(":", 2)
    return parts[1] if len(parts) == 3 and key[0] in ("decks", "pieces") else None
