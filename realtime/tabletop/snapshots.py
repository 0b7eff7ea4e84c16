"""A table's stored form. Until its first change, it is the state that was composed for it."""

from collections.abc import Iterable
from random import Random
from typing import Any

import msgspec

from realtime.tabletop.rules.importer import Importer
from realtime.tabletop.rules.tabletop import SEATS, Tabletop
from realtime.tabletop.rules.tree import merged


class Snapshot(msgspec.Struct, omit_defaults=True):
    """One of `state` and `table` is JSON. `seq` is the number of batches of changes that it holds.

    Format 1 stored every table as a `state`, with the player who had claimed each seat.
    """

    state: bytes = b""
    table: bytes = b""
    seq: int = 0
    claims: dict[str, str] = {}


def first_snapshot(state: bytes) -> bytes:
    return msgspec.msgpack.encode(Snapshot(state))


def snapshot(table: Tabletop) -> bytes:
    return msgspec.msgpack.encode(Snapshot(table=table.encoded(), seq=table.seq))


def seq_of(stored: bytes) -> int:
    return msgspec.msgpack.decode(stored, type=Snapshot).seq


def restore(stored: bytes, seed: str, patches: Iterable[tuple[int, str, bytes]] = ()) -> Tabletop:
    """`seed` is secret, and the same for each reading, since later changes name the ids it gives.

    `patches` are those that format 1 logged since: for each, its `seq`, its player and its JSON.
    """
    found = msgspec.msgpack.decode(stored, type=Snapshot)
    if found.table:
        return Tabletop.decoded(found.table, found.seq)
    state, seq = msgspec.json.decode(found.state), found.seq
    for number, player, text in patches:
        patch, seq = msgspec.json.decode(text), number
        found.claims |= dict.fromkeys(_seats_claimed(patch, player), player)
        state = merged(state, patch)
    table = Importer(state, found.claims, seq, Random(seed)).table
    table.saved_seq = found.seq
    return table


def _seats_claimed(patch: dict[str, Any], player: str) -> list[str]:
    rows = patch.get("players", {})
    own = (rows.get(player) or {}).get("seat")
    return [seat for index, seat in enumerate(SEATS) if index == own and rows.get(seat, {}) is None]
