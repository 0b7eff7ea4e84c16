"""What every move is made with: the table, the mover, and the time and chance passed in."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from random import Random
from typing import Any

from realtime.tabletop import limits
from realtime.tabletop.rules.moves import Ref, Refused
from realtime.tabletop.rules.tabletop import ON_THE_FELT, SEATS, Edit, Key, Tabletop
from realtime.tabletop.rules.tree import Tree, to_tree

# In every card id that the server makes, so that a stale one is never taken for a new card.
MARK = "~~"
CARD_PREFIX = "card:table:"
LOG_ENTRIES = 50
_LABEL_LENGTH = 80
_ADDED_UP = ("drew", "picked", "took", "gave")
_UNNAMED = {"decks": "a pile", "cards": "a card", "overlays": "a board", "snapPoints": "a point"}


def new_card_id(rng: Random) -> str:
    return f"{CARD_PREFIX}{MARK}{rng.getrandbits(64):016x}"


def ref_of(key: Key) -> Ref:
    return "/".join(key)


def seat_of(table: Tabletop, player: str) -> str | None:
    return next((seat for seat in SEATS if table.field(("seats", seat), "player") == player), None)


def has_seats(table: Tabletop) -> bool:
    return bool(table.maps["seats"]) or _has_a_free_seat(table)


def _has_a_free_seat(table: Tabletop) -> bool:
    return any(seat in table.maps["players"] for seat in SEATS)


@dataclass
class Turn:
    table: Tabletop
    player: str
    rng: Random
    # In milliseconds.
    now: int
    # Whether the table may grow by so many bytes.
    fits: Callable[[int], bool] = lambda growth: True
    # The players whose client can vote.
    voters: Container[str] = ()

    def __post_init__(self) -> None:
        self._size_before = self.table.size

    @property
    def hand(self) -> Key:
        return "players", self.player

    def edit(self, key: Key, /, **fields: Any) -> None:
        self.table.apply(Edit(key, to_tree(fields)))

    def delete(self, key: Key) -> None:
        self.table.apply(Edit(key, None))

    def find(self, ref: Ref, *maps: str) -> Key:
        name, _, id = ref.partition("/")
        if name not in maps:
            raise Refused(f"That move needs one of the table's {' or '.join(maps)}.")
        if id not in self.table.maps[name]:
            raise Refused("That is no longer there.")
        return name, id

    def check_playing(self) -> None:
        table = self.table
        if table.maps["seats"] and not _has_a_free_seat(table) and not seat_of(table, self.player):
            raise Refused("Every seat is taken, so you can only watch.")

    def check_room(self, growth: int, things: int = 0) -> None:
        if self.table.size + growth - self._size_before > limits.GROWTH_BYTES:
            raise Refused(f"One change may add {limits.GROWTH_BYTES} bytes at most. Split it up.")
        count = sum(len(self.table.maps[name]) for name in ON_THE_FELT)
        if (things and count + things > limits.THINGS) or not self.fits(growth):
            raise Refused("The table is full, so that change was undone. Remove something.")

    def label(self, key: Key) -> str:
        """What the log calls a thing. It never names a card."""
        fields, origin = self.table[key].fields, self.table.field(key, "packOrigin")
        names = [fields.get("name"), fields.get("kind")]
        if key[0] == "decks" and isinstance(origin, dict):
            names.append(origin.get("content"))
        name = next((name for name in names if name and isinstance(name, str)), None)
        return (name or _UNNAMED.get(key[0], "a piece"))[:_LABEL_LENGTH]

    def note(self, did: str, **details: Any) -> None:
        log = self.table.maps["log"]
        entry: Tree = {"who": self.player, "did": did, **details}
        last = next(reversed(log), "0")
        if log and did in _ADDED_UP:
            before = log[last].fields
            if all(before.get(name) == entry.get(name) for name in ("who", "did", "what", "whom")):
                self.edit(("log", last), at=self.now, count=before["count"] + entry["count"])
                return
        self.edit(("log", str(int(last) + 1)), at=self.now, **entry)
        if len(log) > LOG_ENTRIES:
            self.delete(("log", next(iter(log))))
