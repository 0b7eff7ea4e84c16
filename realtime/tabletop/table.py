"""One lobby's live state, and its stored form."""

import msgspec
from msgspec import Raw

from realtime.runtime.wire import encode_json
from realtime.tabletop.claims import claims_in, reopened_by
from realtime.tabletop.removals import Removals
from realtime.tabletop.tree import Path, Tree, growth, merge, size_of, to_tree

TRUE, FALSE = Raw(b"true"), Raw(b"false")


class Snapshot(msgspec.Struct):
    """`state` is JSON, and `seq` the number of changes that it holds."""

    state: bytes
    seq: int = 0
    claims: dict[str, str] = {}
    removals: list[tuple[Path, bytes]] = []


def first_snapshot(state: bytes) -> bytes:
    return msgspec.msgpack.encode(Snapshot(state))


def parse_tree(text: bytes) -> Tree:
    return to_tree(msgspec.json.decode(text))


class Table:
    """`claims` gives the player who first claimed each seat's placeholder."""

    def __init__(self, stored: bytes) -> None:
        snapshot = msgspec.msgpack.decode(stored, type=Snapshot)
        self.state = parse_tree(snapshot.state)
        self.size = size_of(self.state)
        self.seq = self.saved_seq = snapshot.seq
        self.claims = snapshot.claims
        self.removals = Removals(snapshot.removals)
        self._disconnect_everybody()

    @property
    def footprint(self) -> int:
        return self.size + self.removals.size

    def snapshot(self) -> bytes:
        state, removals = encode_json(self.state), list(self.removals.entries.items())
        return msgspec.msgpack.encode(Snapshot(state, self.seq, self.claims, removals))

    def growth(self, patch: Tree) -> int:
        return growth(self.state, patch)

    def apply(self, player: str, patch: Tree, growth: int) -> None:
        for seat in reopened_by(patch, self.state):
            self.claims.pop(seat, None)
        for seat in claims_in(patch, player):
            self.claims[seat] = player
        merge(self.state, patch, self.removals.add)
        self.size += growth
        self.seq += 1

    def note_undone(self, outline: Tree) -> None:
        """Remember the keys of a patch that was not merged, since its sender may keep them."""
        for name, entities in outline.items():
            for entity, keys in entities.items():
                self.removals.add((name, entity), keys)
            if not entities:
                self.removals.add((name,), {})
        self.seq += 1

    def has_seen(self, player: str) -> bool:
        return player in self.state["players"] or ("players", player) in self.removals.entries

    def _disconnect_everybody(self) -> None:
        for row in self.state["players"].values():
            if row.get("connected") == TRUE:
                row["connected"] = FALSE
                self.size += len(FALSE) - len(TRUE)
