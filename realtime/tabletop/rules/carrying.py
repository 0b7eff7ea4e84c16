"""Finding one card or bagged piece, and taking it somewhere else."""

from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from realtime.tabletop import limits
from realtime.tabletop.composing import RADII
from realtime.tabletop.rules.importing import lies_face_up, number, piece_item, text
from realtime.tabletop.rules.moves import Point, Ref, Refused, Results
from realtime.tabletop.rules.tabletop import Add, Carry, Edit, Item, Key
from realtime.tabletop.rules.tree import array, to_tree
from realtime.tabletop.rules.turn import Turn, new_card_id, ref_of

_FITS_IN_A_BAG = ("token", "pawn", "counter")
# About what a card's place on the felt adds to the table's size.
PLACE_BYTES = 5 * limits.KEY_BYTES


class Spot(NamedTuple):
    key: Key
    at: int


def item_at(turn: Turn, spot: Spot) -> Item:
    return turn.table[spot.key].items[spot.at]


def locate(turn: Turn, ref: Ref, chosen: str | None = None) -> Spot:
    """The card that a ref names, a pile's top or chosen card, or what a bag gives next."""
    if ref.startswith("hand/"):
        key, chosen = turn.hand, ref.removeprefix("hand/")
    else:
        key = turn.find(ref, "cards", "decks", "pieces")
    thing = turn.table[key]
    if chosen is not None:
        for index, item in enumerate(thing.items):
            if chosen and item.id == chosen:
                return Spot(key, index)
        raise Refused("That card is no longer there.")
    if not thing.items:
        raise Refused("There is nothing left in it.")
    last = len(thing.items) - 1
    mode = thing.fields.get("drawMode")
    # What was dropped into an infinite bag comes out first, or it might never do so.
    dropped_in = thing.fields.get("infinite") and not thing.items[last].endless
    if key[0] != "pieces" or mode == "lifo" or dropped_in:
        return Spot(key, last)
    return Spot(key, 0 if mode == "fifo" else turn.rng.randint(0, last))


def carry(turn: Turn, source: Spot, target: Key, at: int | None = None) -> str:
    """Returns the item's id in its new place. It keeps an id that only its player has seen."""
    table, item = turn.table, item_at(turn, source)
    if target[0] in ("decks", "pieces"):
        id = ""
    elif target[0] == "cards":
        id = target[1]
    else:
        id = item.id if source.key == target else new_card_id(turn.rng)
    if item.endless:
        turn.check_room(item.size)
        table.apply(Add(source.key, [replace(item, endless=False)]))
        source = Spot(source.key, len(table[source.key].items) - 1)
    end = len(table[target].items) - (source.key == target)
    if _is_copy_of_supply(turn, item, target):
        table.apply(Carry(*source))
    else:
        at = end if at is None or target[0] != "players" else min(at, end)
        table.apply(Carry(*source, target, at, id))
    return id


def _is_copy_of_supply(turn: Turn, item: Item, target: Key) -> bool:
    """Whether it came out of this infinite bag. A pile's card that looks the same did not."""
    bag = turn.table[target]
    if item.home != target or not bag.fields.get("infinite"):
        return False
    return any(one.endless and (one.face, one.back) == (item.face, item.back) for one in bag.items)


def lay_card(turn: Turn, source: Spot, position: Point | None, rotation: Point) -> Ref:
    key = source.key
    if key[0] != "cards":
        item = item_at(turn, source)
        # A hand can always be played, however full the table is.
        if key != turn.hand:
            turn.check_room(item.size + PLACE_BYTES if item.endless else 0, things=1)
        key = "cards", item.id if key == turn.hand else new_card_id(turn.rng)
    position = position or _beside(turn, source.key, 0.26)
    turn.edit(key, position=position, rotation=rotation, faceUp=lies_face_up(list(rotation)))
    if key != source.key:
        carry(turn, source, key)
    return ref_of(key)


def lay_piece(turn: Turn, source: Spot, position: Point | None) -> Ref:
    item = item_at(turn, source)
    turn.check_room(item.size + 2 * PLACE_BYTES if item.endless else 0, things=1)
    fields = msgspec.json.decode(item.face)
    kind = fields["kind"] = fields["kind"] if fields.get("kind") in _FITS_IN_A_BAG else "token"
    fields = {"name": text(kind).title(), "radius": RADII[kind]} | fields
    if kind == "counter":
        fields.setdefault("value", fields.setdefault("maxValue", 20))
    fields |= {"position": position or _beside(turn, source.key, 0.335), "rotation": (0, 0, 0)}
    key = "pieces", f"piece:{turn.player}:{kind}-{turn.rng.getrandbits(48):012x}"
    turn.table.apply(Edit(key, to_tree(fields)))
    if not item.endless:
        turn.table.apply(Carry(*source))
    return ref_of(key)


def bag_a_piece(turn: Turn, piece: Key, bag: Key | None) -> Results:
    fields = turn.table[piece].fields
    if not bag or bag[0] != "pieces" or fields.get("kind") not in _FITS_IN_A_BAG:
        raise Refused("Only a token, a pawn or a counter can be put away, and only in a bag.")
    supply = [msgspec.json.decode(one.face) for one in turn.table[bag].items if one.endless]
    looks = ("kind", "name", "color", "imageUrl")
    if not any(all(one.get(name) == fields.get(name) for name in looks) for one in supply):
        turn.table.apply(Add(bag, [piece_item(fields, bag)]))
    turn.delete(piece)
    return {"things": []}


def _beside(turn: Turn, key: Key, height: float) -> Point:
    x, _, z = [number(n, 0) for n in [*array(turn.table.field(key, "position")), 0, 0, 0][:3]]
    return (x, height, z) if key[0] == "cards" else (x + (2 if x < 0 else -2), height, z)


def tidy(turn: Turn, key: Key) -> None:
    thing = turn.table[key]
    if not thing.items and (
        key[0] == "cards" or (key[0] == "decks" and "fleeting" in thing.fields)
    ):
        turn.delete(key)


def check_holds(turn: Turn, key: Key, more: int) -> None:
    """Refuse unless a hand or a pile can take so many more cards."""
    held = len(turn.table[key].items) + more
    if more and key[0] == "players" and held > limits.HAND_CARDS:
        raise Refused(f"A hand holds {limits.HAND_CARDS} cards at most.")
    if more and key[0] == "decks" and held > limits.PILE_CARDS:
        raise Refused(f"A pile holds {limits.PILE_CARDS} cards at most.")
