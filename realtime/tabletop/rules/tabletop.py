"""The true table, and the five changes that can be made to it.

Everything is a `Thing`, with fields that anybody may see and items that only `views` may show.
A pile, a bag and a player hold their items, and a card on the felt holds one. A card is an item,
so it is in exactly one place, and only `Add` and a deletion alter how many there are.
"""

from typing import Any, TypeAlias

import msgspec
from msgspec import Struct

from realtime.tabletop.limits import KEY_BYTES
from realtime.tabletop.rules.tree import Tree, encode, growth, merged, size_of, to_tree

# A map's name, and an id in it.
Key: TypeAlias = tuple[str, str]

ON_THE_FELT = ("decks", "cards", "pieces", "overlays", "snapPoints")
# `seats` says who holds each, and `secrets` how each player proves who they are. `extras` has one
# thing, for the top-level keys that clients make up.
MAPS = ("players", *ON_THE_FELT, "log", "seats", "secrets", "extras")
EXTRAS: Key = ("extras", "")
SEATS = ("seat0", "seat1", "seat2", "seat3")


class Item(Struct, frozen=True, omit_defaults=True):
    """A card, or a piece in a bag. `face` is a JSON object with all that tells it from others."""

    face: str
    back: str = ""
    # Random, and renewed whenever it could be used to follow the card. Empty if it needs none.
    id: str = ""
    # The pile or bag where it started.
    home: Key | None = None
    is_piece: bool = False
    # Part of an infinite bag's supply, which is copied and never taken.
    endless: bool = False

    @property
    def size(self) -> int:
        return KEY_BYTES + len(self.face) + len(self.back)


class Thing(Struct, array_like=True):
    """A pile's items run from its bottom to its top."""

    fields: Tree
    items: list[Item] = []

    @property
    def is_bag(self) -> bool:
        return self.fields.get("kind") == "bag"


class Edit(Struct, array_like=True, tag=True):
    """Merge a patch into a thing's fields, making the thing if need be. None deletes it."""

    key: Key
    patch: Tree | None


class Add(Struct, array_like=True, tag=True):
    key: Key
    items: list[Item]


class Carry(Struct, array_like=True, tag=True):
    """Move one item, and give it `id`. With no target, it is used up."""

    key: Key
    index: int
    target: Key | None = None
    at: int = 0
    id: str = ""


class Reorder(Struct, array_like=True, tag=True):
    """`order` lists the items' old places."""

    key: Key
    order: list[int]


class Label(Struct, array_like=True, tag=True):
    """Give each item an id or, with none listed, take their ids away."""

    key: Key
    ids: list[str]


Change: TypeAlias = Edit | Add | Carry | Reorder | Label

_decode_changes = msgspec.json.Decoder(list[Change]).decode


class Tabletop:
    """`seq` counts the batches of changes that have been journaled."""

    def __init__(self, seq: int = 0) -> None:
        self.maps: dict[str, dict[str, Thing]] = {name: {} for name in MAPS}
        self.size = 0
        self.seq = self.saved_seq = seq
        self._changes: list[Change] = []

    @classmethod
    def decoded(cls, text: bytes, seq: int) -> "Tabletop":
        table = cls(seq)
        for name, things in msgspec.json.decode(text, type=dict[str, dict[str, Thing]]).items():
            for id, thing in things.items():
                table.place((name, id), Thing(to_tree(thing.fields), thing.items))
        return table

    def encoded(self) -> bytes:
        return encode(self.maps)

    def __getitem__(self, key: Key) -> Thing:
        return self.maps[key[0]][key[1]]

    def get(self, key: Key) -> Thing | None:
        return self.maps[key[0]].get(key[1])

    def field(self, key: Key, name: str) -> Any:
        thing = self.get(key)
        return thing.fields.get(name) if thing else None

    def place(self, key: Key, thing: Thing) -> None:
        """Add a thing while the table is being built. Afterwards, use `apply`."""
        self.maps[key[0]][key[1]] = thing
        self.size += _size(key, thing)

    def apply(self, change: Change) -> None:
        self._changes.append(change)
        if isinstance(change, Edit):
            self._edit(change.key, change.patch)
            return
        items = self[change.key].items
        match change:
            case Add():
                items += change.items
                self.size += sum(item.size for item in change.items)
            case Carry(target=None):
                self.size -= items.pop(change.index).size
            case Carry(target=tuple() as target):
                item = msgspec.structs.replace(items.pop(change.index), id=change.id)
                self[target].items.insert(change.at, item)
            case Reorder():
                items[:] = [items[index] for index in change.order]
            case Label():
                for index, id in enumerate(change.ids or [""] * len(items)):
                    items[index] = msgspec.structs.replace(items[index], id=id)

    def take_changes(self) -> list[Change]:
        """Those applied since the last call, which make one batch."""
        changes, self._changes = self._changes, []
        self.seq += bool(changes)
        return changes

    def redo(self, batch: bytes) -> None:
        for change in _decode_changes(batch):
            if isinstance(change, Edit) and change.patch:
                change.patch = to_tree(change.patch)
            self.apply(change)
        self.take_changes()

    def _edit(self, key: Key, patch: Tree | None) -> None:
        if patch is None:
            self.size -= _size(key, self.maps[key[0]].pop(key[1]))
        elif thing := self.get(key):
            self.size += growth(thing.fields, patch)
            thing.fields = merged(thing.fields, patch)
        else:
            self.place(key, Thing(merged({}, patch)))


def keys_changed(changes: list[Change]) -> dict[Key, None]:
    keys: dict[Key, None] = {}
    for change in changes:
        keys[change.key] = None
        if isinstance(change, Carry) and change.target:
            keys[change.target] = None
    return keys


def _size(key: Key, thing: Thing) -> int:
    return KEY_BYTES + len(key[1]) + size_of(thing.fields) + sum(item.size for item in thing.items)
