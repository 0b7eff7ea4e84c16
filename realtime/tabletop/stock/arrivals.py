"""The cards in a stock client's patch, read as moves.

A patch holds the outcome of one move or of several, made on a table that may be out of date. So
its lists are never compared with ours. It is searched for cards that arrive somewhere, and each
card's name says where it comes from. A card that leaves a hand and arrives nowhere stays there:
the client sends the arrival in a later patch.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from realtime.tabletop.rules import moves, things
from realtime.tabletop.rules.importing import objects, text
from realtime.tabletop.rules.moves import Point, Ref, Refused
from realtime.tabletop.rules.play import play
from realtime.tabletop.rules.tabletop import Key
from realtime.tabletop.rules.tree import Tree, array
from realtime.tabletop.rules.turn import CARD_PREFIX, MARK, Turn, ref_of
from realtime.tabletop.stock.names import Names, tag_of, ticket_in


class Arrival(NamedTuple):
    name: str
    card: Tree
    # None for the felt.
    target: Key | None


class Arrivals:
    def __init__(self, turn: Turn, names: Names, patch: Tree) -> None:
        self._turn, self._names = turn, names
        self._felt: Tree = patch.get("cards", {})
        self._trays = {
            names.key("players", name): row["tray"]
            for name, row in patch.get("players", {}).items()
            if row and isinstance(row.get("tray"), dict)
        }
        own = self._trays.get(turn.hand, {})
        self._lifted = {
            name for held in (self._felt, own) for name, card in held.items() if card is None
        }
        # The piles and bags that the patch rewrites or deletes, and their lists.
        self.lists = {
            names.key(map, name): objects(entity and entity[field])
            for map, field in (("decks", "cards"), ("pieces", "contents"))
            for name, entity in patch.get(map, {}).items()
            if (map == "decks" if entity is None else field in entity)
        }
        self._tagged = {tag_of(key): key for key in self.lists}
        self.bags = [key for key in self.lists if (bag := turn.table.get(key)) and bag.is_bag]
        self.moves_old_cards = False

    def is_new(self, name: str) -> bool:
        """Whether the client has made this card up."""
        meaning = self._names.meaning(name)
        put_away = meaning is None or meaning[0] in ("decks", "pieces")
        return put_away and MARK not in name and name not in self._lifted

    def takes_from_another(self) -> bool:
        others = (tray for key, tray in self._trays.items() if key != self._turn.hand)
        return any(card is None for tray in others for card in tray.values())

    def __iter__(self) -> Iterator[Arrival]:
        loose = [
            Arrival(name, card, target)
            for target, held in [(None, self._felt), *self._trays.items()]
            for name, card in held.items()
            if isinstance(card, dict) and "faceImageUrl" in card
        ]
        loose.sort(key=lambda one: ticket.depth if (ticket := ticket_in(one.name)) else 0)
        seen = set()
        for arrival in (*loose, *self._in_piles(), *self._in_bags()):
            if arrival.name not in seen:
                seen.add(arrival.name)
                yield arrival
        for name in sorted(self._lifted - self._felt.keys()):
            if self._source(name) is None:
                # Or its return to the felt would be read as the making of a card.
                self._names.bind(name, self._turn.hand)

    def carry(self, arrival: Arrival) -> None:
        turn, (name, card, target) = self._turn, arrival
        source = self._source(name)
        self.moves_old_cards |= source is not None or not self.is_new(name)
        if source is None:
            if not self.is_new(name):
                raise Refused("That card is no longer there.")
            made = things.make(turn, ("cards", name), card)
            self._names.bind(name, made)
            source = ref_of(made)
        if self._is_there(source, target):
            return
        onto = ref_of(target) if target else None
        place = point(card.get("position")), point(card.get("rotation"))
        (landed,) = play(turn, moves.Put(source, None, onto, None, *place))["things"] or [""]
        map, _, id = landed.partition("/")
        if map in ("cards", "hand"):
            self._names.bind(name, ("cards", id))
        elif target:
            self._names.bind(name, target)

    def _is_there(self, source: Ref, target: Key | None) -> bool:
        if target is None:
            return source.startswith("cards/")
        return source.startswith("hand/") if target == self._turn.hand else source == ref_of(target)

    def _source(self, name: str) -> Ref | None:
        table, key = self._turn.table, self._names.key("cards", name)
        if table.get(key):
            return ref_of(key)
        if any(item.id == key[1] for item in table[self._turn.hand].items):
            return f"hand/{key[1]}"
        pile = self._pile_of(name)
        return ref_of(pile) if pile else None

    def _pile_of(self, name: str) -> Key | None:
        """The pile or bag that the name came out of, if this patch changes its list."""
        meaning, ticket = self._names.meaning(name), ticket_in(name)
        pile = meaning or (self._tagged.get(ticket.pile) if ticket else None)
        if not pile and self.bags and not name.startswith(CARD_PREFIX):
            # The client has drawn what it had just put in, before it was sent tickets.
            return self.bags[0]
        return pile if pile in self.lists else None

    def _in_piles(self) -> Iterator[Arrival]:
        for key, cards in self.lists.items():
            if key[0] == "decks":
                for card in cards[:: -1 if self._turn.table.field(key, "isFaceUp") else 1]:
                    name = text(card.get("id"))
                    if name in self._lifted or self._pile_of(name) not in (None, key):
                        yield Arrival(name, card, key)

    def _in_bags(self) -> Iterator[Arrival]:
        """In a bag, the client calls a card by the last part of its name."""
        by_code = {name.split(":", 2)[-1]: name for name in sorted(self._lifted)}
        for key in self.bags:
            for item in self.lists[key]:
                if name := by_code.get(text(item.get("code"))):
                    yield Arrival(name, {}, key)


def point(value: Any) -> Point | None:
    match array(value):
        case [int() | float() as x, int() | float() as y, int() | float() as z]:
            return x, y, z
    return None
