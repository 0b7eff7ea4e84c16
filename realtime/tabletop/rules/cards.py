"""The moves that carry cards, and pieces in and out of bags. Each checks before it changes."""

from collections import Counter

from realtime.tabletop import limits
from realtime.tabletop.rules import moves
from realtime.tabletop.rules.carrying import (
    PLACE_BYTES,
    Spot,
    bag_a_piece,
    carry,
    check_holds,
    item_at,
    lay_card,
    lay_piece,
    locate,
    tidy,
)
from realtime.tabletop.rules.moves import Point, Ref, Refused, Results
from realtime.tabletop.rules.tabletop import SEATS, Carry, Item, Key, Label, Reorder
from realtime.tabletop.rules.turn import Turn, new_card_id, ref_of
from realtime.tabletop.rules.views import faces

FACE_DOWN: Point = (180, 0, 0)


def put(turn: Turn, move: moves.Put) -> Results:
    if not move.thing.startswith("hand/"):
        turn.check_playing()
    target = turn.find(move.onto, "decks", "pieces", "players") if move.onto else None
    if target and target[0] == "pieces" and not turn.table[target].is_bag:
        raise Refused("Only a bag can hold things.")
    if move.thing.startswith("pieces/"):
        piece = turn.find(move.thing, "pieces")
        if not turn.table[piece].is_bag:
            return bag_a_piece(turn, piece, target)
    source = locate(turn, move.thing, move.card)
    label = turn.label(source.key)
    if item_at(turn, source).is_piece and not (target and target[0] == "pieces"):
        things = [lay_piece(turn, source, move.position)]
    elif target is None:
        things = [lay_card(turn, source, move.position, move.rotation or FACE_DOWN)]
    else:
        check_holds(turn, target, int(target != source.key))
        id = carry(turn, source, target, move.index)
        things = [f"hand/{id}"] if target == turn.hand else []
    if source.key[0] in ("decks", "pieces"):
        turn.note("picked" if move.card else "drew", what=label, count=1)
    elif source.key[0] == "cards" and target == turn.hand:
        turn.note("took", count=1)
    if target and target[0] == "players" and target != turn.hand:
        turn.note("gave", whom=target[1], count=1)
    tidy(turn, source.key)
    return {"things": things}


def draw(turn: Turn, move: moves.Draw) -> Results:
    key = turn.find(move.thing, "decks", "pieces")
    locate(turn, move.thing)
    thing = turn.table[key]
    count = move.count if thing.fields.get("infinite") else min(move.count, len(thing.items))
    check_holds(turn, turn.hand, count)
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
    turn.check_room(PLACE_BYTES, things=1)
    key = new_pile(turn, move.position, rotation=move.rotation, isFaceUp=move.face_up)
    for ref in move.things:
        try:
            if not ref.startswith("pieces/"):
                put(turn, moves.Put(ref, onto=ref_of(key)))
        except Refused:
            continue
    if not turn.table.get(key) or not turn.table[key].items:
        tidy(turn, key)
        raise Refused("Those cards are no longer there.")
    turn.edit(key, deckBackImageUrl=turn.table[key].items[-1].back)
    return {"things": [ref_of(key)]}


def merge(turn: Turn, move: moves.Merge) -> Results:
    source, target = turn.find(move.thing, "decks"), turn.find(move.onto, "decks")
    if source == target:
        raise Refused("A pile cannot go on top of itself.")
    check_holds(turn, target, len(turn.table[source].items))
    beneath = len(turn.table[target].items)
    for index in reversed(range(len(turn.table[source].items))):
        turn.table.apply(Carry(source, index, target, beneath))
    if move.position:
        turn.edit(source, position=move.position)
    tidy(turn, source)
    return {}


def deal(turn: Turn, move: moves.Deal) -> Results:
    key = locate(turn, ref_of(turn.find(move.thing, "decks"))).key
    hands = _hands_dealt(turn, move.to)
    rounds = (hands * move.count)[: len(turn.table[key].items)]
    for hand, count in Counter(rounds).items():
        check_holds(turn, hand, count)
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

    strays = {
        (name, id): [index for index, item in enumerate(thing.items) if belongs(item)]
        for name in ("players", "cards", "decks", "pieces")
        for id, thing in table.maps[name].items()
        if (name, id) != pile
    }
    check_holds(turn, pile, sum(map(len, strays.values())))
    for key, found in strays.items():
        if found:
            for index in reversed(found):
                carry(turn, Spot(key, index), pile)
            tidy(turn, key)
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
        carry(turn, Spot(hand, len(cards) - 1), home)
        if home[0] == "decks":
            piles[home] = None
    for pile in piles:
        mix(turn, pile)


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
        carry(turn, Spot(pile, len(turn.table[pile].items) - 1), hand)
    turn.note("dealt", what=turn.label(pile), count=len(hands))
    tidy(turn, pile)
