"""The moves that carry cards, and pieces in and out of bags. Each checks before it changes."""

from collections import Counter
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from realtime.tabletop import limits
from realtime.tabletop.composing import RADII
from realtime.tabletop.rules import moves
from realtime.tabletop.rules.importing import lies_face_up, number, piece_item, text
from realtime.tabletop.rules.moves import Point, Ref, Refused, Results
from realtime.tabletop.rules.tabletop import SEATS, Add, Carry, Edit, Item, Key, Label, Reorder
from realtime.tabletop.rules.tree import array, to_tree
from realtime.tabletop.rules.turn import Turn, new_card_id, ref_of
from realtime.tabletop.rules.views import faces

FACE_DOWN: Point = (180, 0, 0)
_FITS_IN_A_BAG = ("token", "pawn", "counter")
# About what a card's place on the felt adds to the table's size.
_PLACE_BYTES = 5 * limits.KEY_BYTES


class _Spot(NamedTuple):
    key: Key
    at: int


def put(turn: Turn, move: moves.Put) -> Results:
    if not move.thing.startswith("hand/"):
        turn.check_playing()
    target = turn.find(move.onto, "decks", "pieces", "players") if move.onto else None
    if target and target[0] == "pieces" and not turn.table[target].is_bag:
        raise Refused("Only a bag can hold things.")
    if move.thing.startswith("pieces/"):
        piece = turn.find(move.thing, "pieces")
        if not turn.table[piece].is_bag:
            return _bag_a_piece(turn, piece, target)
    source = _locate(turn, move.thing, move.card)
    label = turn.label(source.key)
    if _item(turn, source).is_piece and not (target and target[0] == "pieces"):
        things = [_lay_piece(turn, source, move.position)]
    elif target is None:
        things = [_lay_card(turn, source, move.position, move.rotation or FACE_DOWN)]
    else:
        _check_hand(turn, target, int(target != source.key))
        id = _carry(turn, source, target, move.index)
        things = [f"hand/{id}"] if target == turn.hand else []
    if source.key[0] in ("decks", "pieces"):
        turn.note("picked" if move.card else "drew", what=label, count=1)
    elif source.key[0] == "cards" and target == turn.hand:
        turn.note("took", count=1)
    if target and target[0] == "players" and target != turn.hand:
        turn.note("gave", whom=target[1], count=1)
    _tidy(turn, source.key)
    return {"things": things}


def draw(turn: Turn, move: moves.Draw) -> Results:
    key = turn.find(move.thing, "decks", "pieces")
    _locate(turn, move.thing)
    thing = turn.table[key]
    count = move.count if thing.fields.get("infinite") else min(move.count, len(thing.items))
    _check_hand(turn, turn.hand, count)
    things: list[Ref] = []
    for drawn in range(count):
        index = None if move.index is None else move.index + drawn
        one = moves.Put(move.thing, None, ref_of(turn.hand), index, move.position)
        try:
            things += put(turn, one)["things"]
        except Refused:
            if not things:
                raise
            break
    return {"things": things}


def stack(turn: Turn, move: moves.Stack) -> Results:
    turn.check_room(_PLACE_BYTES, things=1)
    key = new_pile(turn, move.position, rotation=move.rotation, isFaceUp=move.face_up)
    for ref in move.things:
        try:
            if not ref.startswith("pieces/"):
                put(turn, moves.Put(ref, onto=ref_of(key)))
        except Refused:
            continue
    if not turn.table.get(key) or not turn.table[key].items:
        _tidy(turn, key)
        raise Refused("Those cards are no longer there.")
    turn.edit(key, deckBackImageUrl=turn.table[key].items[-1].back)
    return {"things": [ref_of(key)]}


def merge(turn: Turn, move: moves.Merge) -> Results:
    source, target = turn.find(move.thing, "decks"), turn.find(move.onto, "decks")
    if source == target:
        raise Refused("A pile cannot go on top of itself.")
    beneath = len(turn.table[target].items)
    for index in reversed(range(len(turn.table[source].items))):
        turn.table.apply(Carry(source, index, target, beneath))
    if move.position:
        turn.edit(source, position=move.position)
    _tidy(turn, source)
    return {}


def deal(turn: Turn, move: moves.Deal) -> Results:
    key = _locate(turn, ref_of(turn.find(move.thing, "decks"))).key
    hands = _hands_dealt(turn, move.to)
    rounds = (hands * move.count)[: len(turn.table[key].items)]
    for hand, count in Counter(rounds).items():
        _check_hand(turn, hand, count)
    _deal(turn, key, rounds)
    return {}


def shuffle(turn: Turn, move: moves.Shuffle) -> Results:
    key = turn.find(move.thing, "decks")
    mix(turn, key)
    turn.note("shuffled", what=turn.label(key))
    return {}


def gather(turn: Turn, move: moves.Gather) -> Results:
    """Cards whose first pile has been deleted come too."""
    table, pile = turn.table, turn.find(move.thing, "decks")
    hands = _hands_dealt(turn, move.to) if move.count else []

    def belongs(item: Item) -> bool:
        home = item.home
        return home == pile or bool(home and home[0] == "decks" and not table.get(home))

    holders = [
        (name, id) for name in ("players", "cards", "decks", "pieces") for id in table.maps[name]
    ]
    for key in holders:
        found = [index for index, item in enumerate(table[key].items) if belongs(item)]
        if found and key != pile:
            for index in reversed(found):
                _carry(turn, _Spot(key, index), pile)
            _tidy(turn, key)
    turn.edit(pile, isFaceUp=False)
    mix(turn, pile)
    turn.note("gathered", what=turn.label(pile))
    each = min([move.count, *(limits.HAND_CARDS - len(table[hand].items) for hand in hands)])
    if rounds := (hands * each)[: len(table[pile].items)]:
        _deal(turn, pile, rounds)
    return {}


def look(turn: Turn, move: moves.Look) -> Results:
    key = turn.find(move.thing, "decks")
    items = turn.table[key].items
    if not all(item.id for item in items):
        turn.table.apply(Label(key, [item.id or new_card_id(turn.rng) for item in items]))
    turn.note("looked", what=turn.label(key))
    return {"cards": faces(items[::-1])}


def arrange(turn: Turn, move: moves.Arrange) -> Results:
    hand = turn.table[turn.hand].items
    places = {id: place for place, id in enumerate(move.cards)}
    order = sorted(range(len(hand)), key=lambda index: places.get(hand[index].id, len(move.cards)))
    turn.table.apply(Reorder(turn.hand, order))
    return {}


def mix(turn: Turn, key: Key) -> None:
    order = list(range(len(turn.table[key].items)))
    turn.rng.shuffle(order)
    turn.table.apply(Reorder(key, order))
    turn.table.apply(Label(key, []))
    turn.edit(key, shuffledAt=turn.now)


def new_pile(turn: Turn, position: Point, **fields: object) -> Key:
    """It is `fleeting`: it goes with its last card."""
    key = "decks", f"deck:{turn.player}:pile-{turn.rng.getrandbits(48):012x}"
    turn.edit(key, position=position, fleeting=True, **fields)
    return key


def shuffle_back(turn: Turn, hand: Key) -> None:
    """Each card returns to its bag or face-down pile. Those with neither make a new pile."""
    table, spare = turn.table, None
    piles: dict[Key, None] = {}
    while cards := table[hand].items:
        home = cards[-1].home
        thing = table.get(home) if home else None
        if not home or not thing or not (thing.is_bag or thing.fields.get("isFaceUp") is False):
            home = spare = spare or new_pile(
                turn, (0, 0.4, 0), rotation=(0, 0, 0), isFaceUp=False, name="Returned cards"
            )
        _carry(turn, _Spot(hand, len(cards) - 1), home)
        if home[0] == "decks":
            piles[home] = None
    for pile in piles:
        mix(turn, pile)


def _item(turn: Turn, spot: _Spot) -> Item:
    return turn.table[spot.key].items[spot.at]


def _locate(turn: Turn, ref: Ref, chosen: str | None = None) -> _Spot:
    """The card that a ref names, a pile's top or chosen card, or what a bag gives next."""
    if ref.startswith("hand/"):
        key, chosen = turn.hand, ref.removeprefix("hand/")
    else:
        key = turn.find(ref, "cards", "decks", "pieces")
    thing = turn.table[key]
    if chosen is not None:
        for index, item in enumerate(thing.items):
            if chosen and item.id == chosen:
                return _Spot(key, index)
        raise Refused("That card is no longer there.")
    if not thing.items:
        raise Refused("There is nothing left in it.")
    last = len(thing.items) - 1
    mode = thing.fields.get("drawMode")
    # What was dropped into an infinite bag comes out first, or it might never do so.
    dropped_in = thing.fields.get("infinite") and not thing.items[last].endless
    if key[0] != "pieces" or mode == "lifo" or dropped_in:
        return _Spot(key, last)
    return _Spot(key, 0 if mode == "fifo" else turn.rng.randint(0, last))


def _carry(turn: Turn, source: _Spot, target: Key, at: int | None = None) -> str:
    """Gives the item's id in its new place. Only its own player has seen the id that it keeps."""
    table, item = turn.table, _item(turn, source)
    if target[0] in ("decks", "pieces"):
        id = ""
    elif target[0] == "cards":
        id = target[1]
    else:
        id = item.id if source.key == target else new_card_id(turn.rng)
    if item.endless:
        turn.check_room(item.size)
        table.apply(Add(source.key, [replace(item, endless=False)]))
        source = _Spot(source.key, len(table[source.key].items) - 1)
    end = len(table[target].items) - (source.key == target)
    if _is_supply(turn, item, target):
        table.apply(Carry(*source))
    else:
        at = end if at is None or target[0] != "players" else min(at, end)
        table.apply(Carry(*source, target, at, id))
    return id


def _is_supply(turn: Turn, item: Item, target: Key) -> bool:
    bag = turn.table[target]
    return bool(bag.fields.get("infinite")) and any(
        one.endless and (one.face, one.back) == (item.face, item.back) for one in bag.items
    )


def _lay_card(turn: Turn, source: _Spot, position: Point | None, rotation: Point) -> Ref:
    key = source.key
    if key[0] != "cards":
        item = _item(turn, source)
        # A hand can always be played, however full the table is.
        if key != turn.hand:
            turn.check_room(item.size + _PLACE_BYTES if item.endless else 0, things=1)
        key = "cards", item.id if key == turn.hand else new_card_id(turn.rng)
    position = position or _beside(turn, source.key, 0.26)
    turn.edit(key, position=position, rotation=rotation, faceUp=lies_face_up(list(rotation)))
    if key != source.key:
        _carry(turn, source, key)
    return ref_of(key)


def _lay_piece(turn: Turn, source: _Spot, position: Point | None) -> Ref:
    item = _item(turn, source)
    turn.check_room(item.size + 2 * _PLACE_BYTES if item.endless else 0, things=1)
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


def _bag_a_piece(turn: Turn, piece: Key, bag: Key | None) -> Results:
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


def _tidy(turn: Turn, key: Key) -> None:
    thing = turn.table[key]
    if not thing.items and (
        key[0] == "cards" or (key[0] == "decks" and "fleeting" in thing.fields)
    ):
        turn.delete(key)


def _check_hand(turn: Turn, key: Key, more: int) -> None:
    if more and key[0] == "players" and len(turn.table[key].items) + more > limits.HAND_CARDS:
        raise Refused(f"A hand holds {limits.HAND_CARDS} cards at most.")


def _hands_dealt(turn: Turn, chosen: list[str] | None) -> list[Key]:
    table = turn.table
    if chosen is None:
        seated = [table.field(("seats", seat), "player") for seat in SEATS]
        here = [id for id, row in table.maps["players"].items() if row.fields.get("connected")]
        chosen = [id for id in seated if id] or here
    if not chosen:
        raise Refused("There is nobody to deal to.")
    return [turn.find(f"players/{id}", "players") for id in dict.fromkeys(chosen)]


def _deal(turn: Turn, pile: Key, hands: list[Key]) -> None:
    for hand in hands:
        _carry(turn, _Spot(pile, len(turn.table[pile].items) - 1), hand)
    turn.note("dealt", what=turn.label(pile), count=len(hands))
    _tidy(turn, pile)
