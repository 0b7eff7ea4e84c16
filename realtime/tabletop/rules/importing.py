"""Things as the stock client writes them, with every face in the open, split into fields and items.

A composed table comes in that form, as does what a client makes, and a table stored in format 1.
"""

import math
from random import Random
from typing import Any

from msgspec.structs import replace

from realtime.players.digest import digest
from realtime.tabletop.rules.tabletop import (
    EXTRAS,
    ON_THE_FELT,
    SEATS,
    Edit,
    Item,
    Key,
    Tabletop,
    Thing,
)
from realtime.tabletop.rules.tree import Tree, array, encode, merged, to_tree, without
from realtime.tabletop.rules.turn import new_card_id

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


class Importer:
    """`claims` gives the player who claimed each seat. A player's id becomes their secret."""

    def __init__(self, state: Tree, claims: dict[str, str], seq: int, rng: Random) -> None:
        self.table = Tabletop(seq)
        self._rng = rng
        maps = {name: _entities(state, name) for name in ("players", *ON_THE_FELT)}
        rows = maps.pop("players")
        people = [id for id in rows if id not in SEATS]
        self._players = {id: f"Player {index + 1}" for index, id in enumerate(people)}
        self._seats = {
            id: seat for seat, id in claims.items() if id in self._players and seat not in rows
        }
        # A card's id starts as its first pile's does, so it shows where the card belongs.
        self._homes: dict[str, Key] = {}
        keys = self._keys(maps)
        for (name, id), key in keys.items():
            self._add(key, maps[name][id])
        for id, row in rows.items():
            self._add_player(id, row)
        for seat, id in claims.items():
            if seat not in rows and (holder := self._players.get(id)):
                self.table.place(("seats", seat), Thing({"player": holder}))
        self._mark_homes()
        if extras := without(state, "players", *ON_THE_FELT):
            self.table.place(EXTRAS, Thing(to_tree(extras)))

    def _keys(self, maps: dict[str, dict[str, Tree]]) -> dict[Key, Key]:
        keys: dict[Key, Key] = {}
        for name, entities in maps.items():
            for id, entity in entities.items():
                new, owner = id, owner_of((name, id))
                if name == "cards":
                    new = new_card_id(self._rng)
                    entity["id"] = id
                elif owner in self._players:
                    new = with_owner(id, self._seats.get(owner, self._players[owner]))
                    if new in entities:
                        new = with_owner(id, self._players[owner])
                keys[name, id] = name, new
                if name == "decks":
                    for known_as in (id, new):
                        self._homes[f"card:{known_as.removeprefix('deck:')}"] = name, new
        return keys

    def _home(self, card: Tree, within: Key | None = None) -> Key | None:
        stem = text(card.get("id"))
        if within and stem.startswith(f"card:{within[1].removeprefix('deck:')}-"):
            return within
        stem = stem[:200]
        while (stem := stem.rpartition("-")[0]) and stem not in self._homes:
            pass
        return self._homes.get(stem)

    def _add(self, key: Key, entity: Tree) -> None:
        thing = thing_of(key, entity)
        thing.fields = to_tree(without(thing.fields, "isHome"))
        if key[0] == "cards":
            thing.items = [replace(thing.items[0], home=self._home(entity))]
        elif key[0] == "decks":
            cards = objects(entity.get("cards"))[:: -1 if thing.fields["isFaceUp"] else 1]
            if ":pile-" in key[1] and "packOrigin" not in entity:
                thing.fields["fleeting"] = True
            pairs = zip(thing.items, cards, strict=True)
            thing.items = [replace(item, home=self._home(card, key)) for item, card in pairs]
        self.table.place(key, thing)

    def _add_player(self, id: str, row: Tree) -> None:
        player = self._players.get(id, id)
        fields = to_tree(without(row, *RESERVED["players"]))
        if id in self._players:
            fields["connected"] = False
            self.table.place(("secrets", player), Thing({"key": digest(id)}))
        tray = _entities(row, "tray").items()
        hand = [
            card_item(card, new_card_id(self._rng), home=self._home({"id": name}))
            for name, card in sorted(tray, key=lambda held: _hand_order(held[1]))
            if card.get("faceImageUrl")
        ]
        self.table.place(("players", player), Thing(fields, hand))

    def _mark_homes(self) -> None:
        things = (thing for things in self.table.maps.values() for thing in things.values())
        homes = {item.home for thing in things for item in thing.items}
        for id in self.table.maps["decks"]:
            if ("decks", id) in homes:
                self.table.apply(Edit(("decks", id), {"isHome": True}))
        self.table.take_changes()
        self.table.seq = self.table.saved_seq


def _hand_order(card: Tree) -> float:
    return number(card.get("handOrder"), math.inf)


def _entities(parent: Tree, name: str) -> dict[str, Tree]:
    entities = parent.get(name)
    pairs = entities.items() if isinstance(entities, dict) else ()
    return {id: entity for id, entity in pairs if isinstance(entity, dict)}
