"""The moves that change one thing where it lies, or make or delete it."""

import math

from realtime.tabletop import limits
from realtime.tabletop.rules import moves
from realtime.tabletop.rules.importing import RESERVED, lies_face_up, number, thing_of
from realtime.tabletop.rules.moves import Refused, Results
from realtime.tabletop.rules.tabletop import ON_THE_FELT, Add, Edit, Key, Reorder
from realtime.tabletop.rules.tree import Tree, array, count_keys, growth, merged, size_of, without
from realtime.tabletop.rules.turn import Turn, new_card_id

# Changing these would load a die, or let somebody choose what a bag gives.
_FIXED = ("kind", "sides", "rollSeq", "drawMode", "infinite")


def move(turn: Turn, move: moves.Move) -> Results:
    key = turn.find(move.thing, "cards", "decks", "pieces")
    if move.position:
        turn.edit(key, position=move.position)
    if rotation := move.rotation:
        side = 0 if turn.table.field(key, "faceUp") else 180
        turn.edit(key, rotation=(side, *rotation[1:]) if key[0] == "cards" else rotation)
    return {}


def flip(turn: Turn, move: moves.Flip) -> Results:
    key = turn.find(move.thing, "cards", "decks")
    thing = turn.table[key]
    if key[0] == "cards":
        _, y, z = [*array(thing.fields.get("rotation")), 0, 0, 0][:3]
        turn.edit(key, faceUp=move.face_up, rotation=(0 if move.face_up else 180, y, z))
    elif thing.fields["isFaceUp"] != move.face_up:
        turn.table.apply(Reorder(key, list(reversed(range(len(thing.items))))))
        turn.edit(key, isFaceUp=move.face_up)
        turn.note("flipped", what=turn.label(key))
    return {}


def roll(turn: Turn, move: moves.Roll) -> Results:
    key = _piece(turn, move.thing, "die")
    fields = turn.table[key].fields
    value = turn.rng.randint(1, max(1, int(number(fields.get("sides"), 6))))
    turn.edit(key, value=value, rollSeq=number(fields.get("rollSeq"), 0) + 1)
    turn.note("rolled", what=turn.label(key), value=value)
    return {}


def count(turn: Turn, move: moves.Count, least: float = -math.inf) -> Results:
    """A counter may have been laid out beyond its range, and is not pulled back into it."""
    key = _piece(turn, move.thing, "counter")
    most = number(turn.table.field(key, "maxValue"), 20)
    value = number(turn.table.field(key, "value"), most)
    if move.by > 0 and value >= most:
        raise Refused(f"{turn.label(key)} goes no higher than {most}.")
    turn.edit(key, value=max(min(least, value), min(value + move.by, max(most, value))))
    return {}


def show(turn: Turn, move: moves.Show) -> Results:
    key = turn.find(move.thing, "pieces")
    if move.state >= len(array(turn.table.field(key, "states"))):
        raise Refused("That piece has no such face.")
    turn.edit(key, state=move.state)
    return {}


def remove(turn: Turn, move: moves.Remove) -> Results:
    delete(turn, turn.find(move.thing, *ON_THE_FELT))
    return {}


def delete(turn: Turn, key: Key) -> None:
    _note(turn, "deleted", key)
    turn.delete(key)


def make(turn: Turn, key: Key, entity: Tree) -> Key:
    """A thing as the stock client writes it, in place of any with its key. A card gets a new id."""
    turn.check_playing()
    if key[0] == "cards":
        key = "cards", new_card_id(turn.rng)
    thing = thing_of(key, entity)
    size = len(key[1]) + size_of(thing.fields) + sum(item.size for item in thing.items)
    _check_keys(thing.fields)
    if any(len(item.face) > limits.FACE_BYTES for item in thing.items):
        raise Refused(f"A card may take {limits.FACE_BYTES} bytes at most. Link to its picture.")
    if len(thing.items) > limits.PILE_CARDS:
        raise Refused(f"A new pile or bag holds {limits.PILE_CARDS} things at most.")
    turn.check_room(size, things=1)
    if turn.table.get(key):
        delete(turn, key)
    turn.table.apply(Edit(key, thing.fields))
    turn.table.apply(Add(key, thing.items))
    _note(turn, "made", key)
    return key


def write(turn: Turn, key: Key, patch: Tree) -> None:
    """Merge a patch into a thing's fields, leaving out those that a client may not set."""
    thing = turn.table.get(key)
    patch = without(patch, *RESERVED.get(key[0], ()))
    if key[0] == "pieces":
        patch = without(patch, *_FIXED, *["value"] * (turn.table.field(key, "kind") == "die"))
    if not patch:
        return
    fields = thing.fields if thing else {}
    if key != turn.hand or size_of(merged(fields, patch)) > limits.ONLOOKER_ROW_BYTES:
        turn.check_playing()
    if key[0] == "cards" and "rotation" in patch:
        patch["faceUp"] = lies_face_up(patch["rotation"])
    if (more := growth(fields, patch)) > 0:
        _check_keys(merged(fields, patch))
        turn.check_room(more)
    turn.table.apply(Edit(key, patch))


def _check_keys(fields: Tree) -> None:
    if count_keys(fields) > limits.THING_KEYS:
        raise Refused(f"A thing may have {limits.THING_KEYS} keys at most. Use an array.")


def _piece(turn: Turn, ref: str, kind: str) -> Key:
    key = turn.find(ref, "pieces")
    if turn.table.field(key, "kind") != kind:
        raise Refused(f"That is not a {kind}.")
    return key


def _note(turn: Turn, did: str, key: Key) -> None:
    """An empty pile is only a place to put cards, so it comes and goes unremarked."""
    held = len(turn.table[key].items)
    if key[0] in ("cards", "pieces") or held:
        turn.note(did, what=turn.label(key), count=held or None)
