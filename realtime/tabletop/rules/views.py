"""What a viewer sees. Whatever any socket is sent about a table has come through `view`."""

import msgspec

from realtime.tabletop.rules.tabletop import ON_THE_FELT, Item, Key, Tabletop
from realtime.tabletop.rules.tree import Tree, to_tree

SHOWN_MAPS = ("players", *ON_THE_FELT, "log")


def view(table: Tabletop, key: Key, viewer: str) -> Tree | None:
    """A thing as the player `viewer` sees it, or None if there is no such thing."""
    thing = table.get(key)
    if thing is None:
        return None
    fields, items = thing.fields, thing.items
    match key[0]:
        case "cards":
            return (front(items[0]) if fields["faceUp"] else _back(items[0])) | fields
        case "decks" if items:
            top = front(items[-1]) if fields["isFaceUp"] else _back(items[-1])
            return fields | {"count": len(items), "top": top}
        case "decks":
            return fields | {"count": 0}
        case "pieces" if thing.is_bag:
            return fields | {"count": min(len(items), 1) if fields.get("infinite") else len(items)}
        case "players" if key[1] == viewer:
            return fields | {"held": len(items), "hand": faces(items)}
        case "players":
            return fields | {"held": len(items)}
        case "seats" | "secrets":
            return None
    return fields


def faces(items: list[Item]) -> list[Tree]:
    return [front(item) | {"id": item.id} for item in items]


def front(item: Item) -> Tree:
    return to_tree(msgspec.json.decode(item.face)) | _back(item)


def _back(item: Item) -> Tree:
    return {"backImageUrl": item.back}
