"""A table's recent changes, kept for clients that resume and for the history of the hand.

One function, `visible`, decides what a viewer gets: live, on resuming and from history.
"""

import zlib
from collections.abc import Iterable, Iterator

import msgspec

RESUME_WINDOW = 64
# Updates are packed this many at a time. They are alike, so a page shrinks about tenfold.
PAGE_UPDATES = 16


class Secret(msgspec.Struct, array_like=True, gc=False):
    """An event for `players` alone or, if `except_`, for everybody else."""

    json: bytes
    players: list[str]
    except_: bool = False


class Update(msgspec.Struct, array_like=True, gc=False):
    seq: int
    events: list[bytes | Secret]
    # Encoded, by player.
    prompts: dict[str, bytes]
    of_hand: bool


_encode_page = msgspec.msgpack.Encoder().encode
_decode_page = msgspec.msgpack.Decoder(list[Update]).decode


def visible(update: Update, viewer: str | None) -> list[bytes]:
    """The events that a player may see. None stands for anybody whom the update does not name."""
    shown = []
    for event in update.events:
        if isinstance(event, bytes):
            shown.append(event)
        elif (viewer in event.players) != event.except_:
            shown.append(event.json)
    return shown


def unpack(pages: Iterable[bytes]) -> Iterator[Update]:
    for page in pages:
        yield from _decode_page(zlib.decompress(page))


def _pack(updates: list[Update]) -> bytes:
    return zlib.compress(_encode_page(updates), 1, 12)


class Stream:
    __slots__ = ("_hand_pages", "_open", "_pages", "held_after")

    def __init__(self, seq: int, hand_pages: Iterable[bytes] = ()) -> None:
        self.held_after = seq
        self._open: list[Update] = []
        # Each with the last `seq` in it.
        self._pages: list[tuple[int, bytes]] = []
        self._hand_pages = list(hand_pages)

    def add(self, update: Update) -> bool:
        """Keep an update, and say whether it filled a page."""
        self._open.append(update)
        if len(self._open) < PAGE_UPDATES:
            return False
        self._seal()
        return True

    def after(self, since: int, seq: int) -> list[Update]:
        """Every update from `since` to `seq`, the latest; none if any is no longer held."""
        if not max(self.held_after, seq - RESUME_WINDOW) <= since < seq:
            return []
        packed = unpack(page for last, page in self._pages if last > since)
        return [update for update in (*packed, *self._open) if update.seq > since]

    def hand_pages(self) -> list[bytes]:
        """The updates of the hand under way."""
        loose = [update for update in self._open if update.of_hand]
        return [*self._hand_pages, _pack(loose)] if loose else [*self._hand_pages]

    def end_hand(self) -> list[bytes]:
        if self._open:
            self._seal()
        pages, self._hand_pages = self._hand_pages, []
        return pages

    def _seal(self) -> None:
        updates, self._open = self._open, []
        page, last = _pack(updates), updates[-1].seq
        self._pages = [held for held in self._pages if held[0] > last - RESUME_WINDOW]
        self._pages.append((last, page))
        if of_hand := [update for update in updates if update.of_hand]:
            self._hand_pages.append(page if len(of_hand) == len(updates) else _pack(of_hand))
