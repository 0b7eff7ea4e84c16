"""What one stock client calls things.

It draws a card by taking an entry out of a pile's list and keeping the entry's id. So a pile is
shown as a list of tickets, each good for whatever card is on top when it arrives. From then on that
socket alone knows the card by the ticket. Draws that cross therefore get different cards, no id
changes under a drag, and the ids in a pile follow nothing.

It also looks for its own secret id as the owner in the ids of its piles and pieces.
"""

import re
from typing import NamedTuple
from zlib import crc32

from realtime.tabletop import limits
from realtime.tabletop.rules.importing import owner_of, with_owner
from realtime.tabletop.rules.tabletop import SEATS, Key, Tabletop
from realtime.tabletop.rules.turn import MARK, seat_of

_TICKET = re.compile(rf"{MARK}([0-9a-f]{{8}})\.\d+\.\d+\.(\d{{1,9}})")


class Ticket(NamedTuple):
    pile: str
    # How many cards lay above it.
    depth: int


def tag_of(pile: Key) -> str:
    return f"{crc32(repr(pile).encode()):08x}"


def ticket_in(name: str) -> Ticket | None:
    found = _TICKET.search(name)
    return Ticket(found[1], int(found[2])) if found else None


class Names:
    def __init__(self, table: Tabletop, player: str, secret: str) -> None:
        self._table, self._player, self._secret = table, player, secret
        # The names of cards whose meaning has changed, for the outlet to take.
        self.renamed: list[str] = []
        # A card's key, or that of the pile or bag in which the client last put it.
        self._meanings: dict[str, Key] = {}
        self._card_names: dict[str, str] = {}
        self._size = 0
        self._first_seq, self._lists = table.seq, 0

    def fresh_tickets(self, pile: Key, count: int) -> list[str]:
        """Top first. None has been given before, since one that has may be in use."""
        self._lists += 1
        stem = f"{MARK}{tag_of(pile)}.{self._first_seq}.{self._lists}"
        return [f"{stem}.{depth}" for depth in range(count)]

    def meaning(self, card_name: str) -> Key | None:
        return self._meanings.get(card_name)

    def bind(self, card_name: str, key: Key) -> None:
        self.forget(card_name)
        if key[0] == "cards":
            self.renamed.append(self._card_names.get(key[1], key[1]))
            self.forget(self._card_names.get(key[1], ""))
            self._card_names[key[1]] = card_name
        self._meanings[card_name] = key
        self._size += limits.KEY_BYTES + len(card_name)
        while self._size > self._table.size + limits.STOCK_NOTES_BYTES:
            self.forget(next(iter(self._meanings)))

    def forget(self, card_name: str) -> None:
        if key := self._meanings.pop(card_name, None):
            self._size -= limits.KEY_BYTES + len(card_name)
            if key[0] == "cards":
                del self._card_names[key[1]]
                self.renamed.append(card_name)
                self.renamed.append(key[1])

    def player_name(self, player: str) -> str:
        return self._secret if player == self._player else player

    def name(self, key: Key) -> str:
        map, id = key
        if map == "cards":
            return self._card_names.get(id, id)
        if map == "players":
            return self.player_name(id)
        if (owner := owner_of(key)) is None:
            return id
        holder = self._table.field(("seats", owner), "player")
        if holder and with_owner(id, holder) not in self._table.maps[map]:
            owner = holder
        return with_owner(id, self.player_name(owner))

    def key(self, map: str, name: str) -> Key:
        """The thing that a name stands for, or would if it were made."""
        if map == "cards":
            meaning = self._meanings.get(name)
            return meaning if meaning and meaning[0] == "cards" else (map, name)
        if map == "players":
            return map, self._player if name == self._secret else name
        owner = owner_of((map, name))
        if owner is None or owner in SEATS:
            return map, name
        owner = self._player if owner == self._secret else owner
        own, seat = with_owner(name, owner), seat_of(self._table, owner)
        things = self._table.maps[map]
        if own not in things and seat and with_owner(name, seat) in things:
            return map, with_owner(name, seat)
        return map, own
