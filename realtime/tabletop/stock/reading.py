"""Reading a stock client's patch as moves. What is not understood changes nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from realtime.tabletop.rules import moves, seats, things
from realtime.tabletop.rules.importing import number, owner_of, text, with_owner
from realtime.tabletop.rules.moves import Refused
from realtime.tabletop.rules.play import play
from realtime.tabletop.rules.tabletop import EXTRAS, ON_THE_FELT, SEATS, Key
from realtime.tabletop.rules.tree import Tree, without
from realtime.tabletop.rules.turn import Turn, has_seats, ref_of
from realtime.tabletop.stock.arrivals import Arrivals, point
from realtime.tabletop.stock.names import Names

# Gives the press that a counter's new value stands for, if any.
ReadPress = Callable[[Key, float], int | None]


class Reading:
    """Making one makes the moves. `refusals` says why any could not be made."""

    def __init__(self, turn: Turn, names: Names, read_press: ReadPress, patch: Tree) -> None:
        self._turn, self._table, self._names = turn, turn.table, names
        self._read_press = read_press
        self.refusals: list[str] = []
        self._made: set[Key] = set()
        self._claimed: dict[str, None] = {}
        self._patch = patch = self._without_claims(patch)
        self._arrivals = arrivals = Arrivals(turn, names, patch)
        self._for_each(self._make, "decks", "pieces", "overlays", "snapPoints")
        self._for_each(self._write_row, "players")
        if arrivals.takes_from_another():
            self.refusals.append("Nobody can take from another's hand.")
        for arrival in arrivals:
            with self._attempt():
                arrivals.carry(arrival)
        self._for_each(self._change, *ON_THE_FELT)
        with self._attempt():
            things.write(turn, EXTRAS, without(patch, "players", *ON_THE_FELT))

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self.refusals.append(str(refusal))

    def _for_each(self, read: Callable[[Key, str, Tree | None], None], *maps: str) -> None:
        for map in maps:
            for name, entity in self._patch.get(map, {}).items():
                with self._attempt():
                    read(self._names.key(map, name), name, entity)

    def _without_claims(self, patch: Tree) -> Tree:
        """A client claims a seat by renaming the seat's things after itself, in several patches,
        and then deleting the seat's row. The first sign of that seats it, and the rest is dropped.
        """
        me, rest = self._names.player_name(self._turn.player), dict(patch)
        claimed = self._claimed
        for map in ("decks", "pieces", "cards"):
            entities = patch.get(map, {})
            renamed = set()
            for old, entity in entities.items():
                seat = owner_of(("decks", old))
                if entity is None and seat in SEATS and with_owner(old, me) in entities:
                    claimed[seat] = None
                    renamed |= {old, with_owner(old, me)}
            rest[map] = {name: entities[name] for name in entities if name not in renamed}
        rows = patch.get("players", {})
        for index, seat in enumerate(SEATS):
            if rows.get(seat, {}) is None and (rows.get(me) or {}).get("seat") == index:
                claimed[seat] = None
                rest["players"] = without(rows, seat) | {me: without(rows[me], "seat", "tray")}
        for seat in claimed:
            with self._attempt():
                play(self._turn, moves.Sit(SEATS.index(seat)))
        return rest

    def _write_row(self, key: Key, name: str, row: Tree | None) -> None:
        turn, table = self._turn, self._table
        if key == turn.hand and row:
            if has_seats(table) and "seat" in row:
                things.write(turn, key, without(row, "seat"))
                if row["seat"] in range(len(SEATS)):
                    play(turn, moves.Sit(int(row["seat"])))
            else:
                things.write(turn, key, row)
        elif name in SEATS and not table.get(("seats", name)):
            turn.check_playing()
            if row is not None:
                seats.open_seat(turn, name)
            elif table.get(key):
                things.delete(turn, key)

    def _make(self, key: Key, name: str, entity: Tree | None) -> None:
        """A write that crossed with a deletion has only a few fields, and makes nothing."""
        if entity is None:
            return
        if key[0] == "decks":
            self._make_pile(key, entity)
        elif self._table.get(key) or (key[0] == "pieces" and "kind" not in entity):
            return
        elif key[0] == "pieces" and (bags := self._arrivals.bags):
            # The client has drawn what it had just put in, before it was sent tickets.
            play(self._turn, moves.Put(ref_of(bags[0]), position=point(entity.get("position"))))
        else:
            self._made.add(things.make(self._turn, key, entity))

    def _make_pile(self, key: Key, entity: Tree) -> None:
        listed = self._arrivals.lists.get(key)
        if listed is None:
            return
        new = [card for card in listed if self._arrivals.is_new(text(card.get("id")))]
        if self._table.get(key):
            # Spawning a deck again replaces it. Anything less is a stale list.
            alone = not self._patch["cards"] and "players" not in self._patch
            if not (alone and "id" in entity and new and new == listed):
                return
        elif "id" not in entity and "position" not in entity:
            return
        self._made.add(things.make(self._turn, key, entity | {"cards": new}))
        for card in new:
            self._names.bind(text(card.get("id")), key)
        if new and entity.get("shuffleOnLoad"):
            play(self._turn, moves.Shuffle(ref_of(key)))

    def _change(self, key: Key, name: str, entity: Tree | None) -> None:
        turn, thing = self._turn, self._table.get(key)
        if thing is None or key in self._made:
            return
        ref = ref_of(key)
        if entity is None:
            self._take_away(key, name)
        elif key[0] == "cards" and "faceImageUrl" in entity:
            # All else is the face again, which would be shown even when the card is face down.
            things.write(turn, key, {f: entity[f] for f in ("position", "rotation") if f in entity})
        elif key[0] == "decks":
            things.write(turn, key, entity)
            if "isFaceUp" in entity:
                play(turn, moves.Flip(ref, bool(entity["isFaceUp"])))
            if entity.get("shuffledAt") not in (None, thing.fields.get("shuffledAt")):
                play(turn, moves.Shuffle(ref))
        elif key[0] == "pieces":
            self._change_piece(key, entity)
        else:
            things.write(turn, key, entity)

    def _change_piece(self, key: Key, entity: Tree) -> None:
        turn, kind = self._turn, self._table.field(key, "kind")
        if kind == "die" and "rollSeq" in entity and "kind" not in entity:
            play(turn, moves.Roll(ref_of(key)))
        elif kind == "counter" and (step := self._press(key, entity)):
            turn.check_playing()
            entity = without(entity, "value")
            with self._attempt():
                # The client stops at 0, so it cannot have meant to go lower.
                things.count(turn, moves.Count(ref_of(key), step), least=0)
        things.write(turn, key, entity)

    def _press(self, key: Key, entity: Tree) -> int | None:
        value = entity.get("value")
        return self._read_press(key, value) if value == number(value, 0) else None

    def _take_away(self, key: Key, name: str) -> None:
        """A null deletes only if it cannot be half of a move whose other half has failed."""
        turn, arrivals = self._turn, self._arrivals
        if self._claimed:
            return
        bags = [bag for bag in arrivals.bags if bag != key]
        if key[0] == "pieces" and bags:
            play(turn, moves.Put(ref_of(key), onto=ref_of(self._bag_for(key, bags))))
        elif key[0] == "cards" and (arrivals.moves_old_cards or bags):
            return
        elif not (key[0] == "decks" and arrivals.moves_old_cards and self._table[key].items):
            # A pile that was spread out stays if it has gained a card meanwhile.
            play(turn, moves.Remove(ref_of(key)))
            if key[0] == "cards":
                self._names.forget(name)

    def _bag_for(self, piece: Key, bags: list[Key]) -> Key:
        lists, name = self._arrivals.lists, self._table.field(piece, "name")
        named = (bag for bag in bags if any(item.get("name") == name for item in lists[bag]))
        return next(named, bags[0])
