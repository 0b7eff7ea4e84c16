"""A whole table from a state with every face in the open: as composed, or as format 1 kept it."""

import math
from random import Random

from msgspec.structs import replace

from realtime.players.digest import digest
from realtime.tabletop.rules.importing import (
    RESERVED,
    card_item,
    number,
    objects,
    owner_of,
    text,
    thing_of,
    with_owner,
)
from realtime.tabletop.rules.tabletop import (
    EXTRAS,
    ON_THE_FELT,
    SEATS,
    Key,
    Tabletop,
    Thing,
)
from realtime.tabletop.rules.tree import Tree, to_tree, without
from realtime.tabletop.rules.turn import new_card_id


class Importer:
    """`claims` gives the player who claimed each seat. A player's id becomes their secret."""

    def __init__(self, state: Tree, claims: dict[str, str], seq: int, rng: Random) -> None:
        self._things: dict[Key, Thing] = {}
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
                self._things[("seats", seat)] = Thing({"player": holder})
        if extras := without(state, "players", *ON_THE_FELT):
            self._things[EXTRAS] = Thing(to_tree(extras))
        self.table = self._build(seq)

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
        self._things[key] = thing

    def _add_player(self, id: str, row: Tree) -> None:
        player = self._players.get(id, id)
        fields = to_tree(without(row, *RESERVED["players"]))
        if id in self._players:
            fields["connected"] = False
            self._things[("secrets", player)] = Thing({"key": digest(id)})
        tray = _entities(row, "tray").items()
        hand = [
            card_item(card, new_card_id(self._rng), home=self._home({"id": name}))
            for name, card in sorted(tray, key=lambda held: _hand_order(held[1]))
            if card.get("faceImageUrl")
        ]
        self._things[("players", player)] = Thing(fields, hand)

    def _build(self, seq: int) -> Tabletop:
        table = Tabletop(seq)
        homes = {item.home for thing in self._things.values() for item in thing.items}
        for key, thing in self._things.items():
            if key[0] == "decks" and key in homes:
                thing.fields["isHome"] = True
            table.place(key, thing)
        return table


def _hand_order(card: Tree) -> float:
    return number(card.get("handOrder"), math.inf)


def _entities(parent: Tree, name: str) -> dict[str, Tree]:
    entities = parent.get(name)
    pairs = entities.items() if isinstance(entities, dict) else ()
    return {id: entity for id, entity in pairs if isinstance(entity, dict)}
