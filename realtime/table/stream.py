"""A table's recent changes, kept for clients that resume and for the history of the hand.

One function, `by_viewer`, decides what a viewer gets: live, in shorthand, on resuming and
from history.
"""

from collections.abc import Iterable, Iterator

import msgspec
from zstandard import compress, decompress

RESUME_WINDOW = 64
# Updates are packed this many at a time. They are alike, so a page shrinks about ninefold.
PAGE_UPDATES = 16


class Secret(msgspec.Struct, array_like=True, gc=False):
    """An event for `players` alone or, if `except_`, for everybody else."""

    json: bytes
    players: list[str]
    except_: bool = False
    # If not, a player's own event also reaches their sockets outside the room.
    in_room_only: bool = False


class Update(msgspec.Struct, array_like=True, gc=False):
    seq: int
    events: list[bytes | Secret]
    # Encoded, by player.
    prompts: dict[str, bytes]
    of_hand: bool


_encoder = msgspec.msgpack.Encoder()
_decode_page = msgspec.msgpack.Decoder(list[Update]).decode


def by_viewer(events: Iterable[bytes | Secret]) -> tuple[list[bytes], dict[str, list[bytes]]]:
    """What anybody may see, and what each player whom the events name sees instead."""
    public: list[bytes] = []
    own: dict[str, list[bytes]] = {}
    for event in events:
        if isinstance(event, bytes):
            public.append(event)
            for shown in own.values():
                shown.append(event)
            continue
        for player in event.players:
            if player not in own:
                own[player] = public.copy()
            if not event.except_:
                own[player].append(event.json)
        if event.except_:
            for shown in (public, *(own[other] for other in own if other not in event.players)):
                shown.append(event.json)
    return public, own


def visible(events: Iterable[bytes | Secret], viewer: str | None) -> list[bytes]:
    """The events that a player may see. None stands for anybody whom they do not name."""
    public, own = by_viewer(events)
    return public if viewer is None else own.get(viewer, public)


def unpack(pages: Iterable[bytes]) -> Iterator[Update]:
    for page in pages:
        yield from _decode_page(decompress(page))


def pack(encoded: bytes) -> bytes:
    # The library leaves its result in a buffer as large as the input; the copy is exact.
    return bytes(memoryview(compress(encoded)))


class Stream:
    __slots__ = (
        "_all_of_hand",
        "_count",
        "_half",
        "_hand_pages",
        "_open",
        "_pages",
        "_seq",
        "held_after",
    )

    def __init__(self, seq: int, hand_pages: Iterable[bytes] = ()) -> None:
        self._seq = self.held_after = seq
        # The page being filled would be most of a table's memory. So its updates are kept
        # encoded, and the first half of them packed.
        self._count = 0
        self._half = b""
        self._open: list[bytes] = []
        self._all_of_hand = True
        # Each with the last `seq` in it.
        self._pages: list[tuple[int, bytes]] = []
        self._hand_pages = list(hand_pages)

    def add(self, update: Update) -> bool:
        """Keep an update, and say whether it filled a page."""
        # Left to itself, msgspec grows a buffer in many steps, and leaves it too large.
        buffer = bytearray(1024)
        _encoder.encode_into(update, buffer)
        self._open.append(bytes(buffer))
        self._seq = update.seq
        self._all_of_hand &= update.of_hand
        self._count += 1
        if self._count == PAGE_UPDATES:
            self._seal()
            return True
        if self._count == PAGE_UPDATES // 2:
            self._half, self._open = pack(b"".join(self._open)), []
        return False

    def after(self, since: int) -> list[Update]:
        """Every update after `since`; none if any of them is no longer held."""
        if not max(self.held_after, self._seq - RESUME_WINDOW) <= since < self._seq:
            return []
        packed = unpack(page for last, page in self._pages if last > since)
        updates = (*packed, *_decode_page(self._open_page()))
        return [update for update in updates if update.seq > since]

    def hand_pages(self) -> list[bytes]:
        """The updates of the hand under way."""
        return self._hand_pages + self._pack_hand_updates()

    def end_hand(self) -> list[bytes]:
        if self._count:
            self._seal()
        pages, self._hand_pages = self._hand_pages, []
        return pages

    def _open_page(self) -> bytes:
        # A MessagePack array is its length, and then its items.
        half = self._half and decompress(self._half)
        return b"".join([b"\xdc", self._count.to_bytes(2), half, *self._open])

    def _pack_hand_updates(self) -> list[bytes]:
        if self._all_of_hand:
            return [pack(self._open_page())] if self._count else []
        updates = [update for update in _decode_page(self._open_page()) if update.of_hand]
        return [pack(_encoder.encode(updates))] if updates else []

    def _seal(self) -> None:
        page = pack(self._open_page())
        self._pages = [held for held in self._pages if held[0] > self._seq - RESUME_WINDOW]
        self._pages.append((self._seq, page))
        self._hand_pages += [page] if self._all_of_hand else self._pack_hand_updates()
        self._count, self._half, self._open, self._all_of_hand = 0, b"", [], True
