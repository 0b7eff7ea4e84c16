"""Typed access to the journal's records and logs."""

from collections.abc import Callable, Iterator
from typing import Generic, NoReturn, TypeVar

import msgspec
import trio

from realtime.runtime.journal import Journal
from realtime.runtime.pacing import Pacer

Value = TypeVar("Value")

CHECKPOINT_SECONDS = 60.0

_encode = msgspec.msgpack.Encoder().encode
_UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError)


class Records(Generic[Value]):
    """The stored records of one kind, as MessagePack."""

    def __init__(self, journal: Journal, kind: str, type: type[Value]) -> None:
        self._journal = journal
        self._kind = kind
        self._decode = msgspec.msgpack.Decoder(type).decode

    def put(
        self, key: str, value: Value, expires: float | None = None, owner: str | None = None
    ) -> None:
        """Store `value` as it is now. `expires` and `owner` are for records kept on disk only."""
        self._journal.put(self._kind, key, _encode(value), expires, owner)

    def delete(self, key: str) -> None:
        self._journal.delete(self._kind, key)

    def get(self, key: str) -> Value | None:
        """Read from disk. The sweep may be late, so check any deadline yourself."""
        body = self._journal.get(self._kind, key)
        return None if body is None else self._decode(body)

    def items(self) -> Iterator[tuple[str, Value]]:
        """Every committed record, in key order: for start-up."""
        store = self._journal.store
        try:
            yield from ((key, self._decode(body)) for key, body in store.items(self._kind))
        except _UNDECODABLE as error:
            raise store.failure(error) from error


class ChangeLog(Generic[Value]):
    """Small changes to things that have snapshots, kept until a newer snapshot holds them.

    `save(key)` must store a snapshot and call `saved(key)`. The log calls it for whatever has
    gone a minute or two without one, so that the log, and with it start-up, stays short. Entries
    can outlive their snapshot, so each must carry a number that tells whether it is still needed.
    """

    def __init__(
        self, journal: Journal, name: str, type: type[Value], save: Callable[[str], object]
    ) -> None:
        self._journal = journal
        self._name = name
        self._decode = msgspec.msgpack.Decoder(list[type]).decode  # type: ignore[valid-type]
        self._save = save
        self._first_unsaved: dict[str, int] = {}
        self._has_rows = trio.Event()
        self._has_rows.set()

    def read(self) -> list[Value]:
        """Every committed entry, oldest first. Call `unsaved` for each key that you replay."""
        rows = self._journal.store.log_rows(self._name)
        try:
            return [entry for row in rows for entry in self._decode(row)]
        except _UNDECODABLE as error:
            raise self._journal.store.failure(error) from error

    def append(self, key: str, entry: Value) -> None:
        self._journal.append(self._name, entry)
        self.unsaved(key)

    def unsaved(self, key: str) -> None:
        if key not in self._first_unsaved:
            self._first_unsaved[key] = self._journal.batch_number
        self._has_rows.set()

    def saved(self, key: str) -> None:
        """Note that `key` has a fresh snapshot, or is gone."""
        self._first_unsaved.pop(key, None)

    async def run(self) -> NoReturn:
        while True:
            await self._has_rows.wait()
            self._has_rows = trio.Event()
            mark = self._journal.batch_number
            await trio.sleep(CHECKPOINT_SECONDS)
            await self.checkpoint(mark)

    async def checkpoint(self, mark: int | None = None) -> None:
        """Snapshot all that has entries in batches up to `mark` (or now), and drop those."""
        mark = self._journal.batch_number if mark is None else mark
        pacer = Pacer()
        for key in list(self._first_unsaved):
            if self._first_unsaved.get(key, mark + 1) <= mark:
                self._save(key)
                await pacer.step()
        # The open batch may yet gain entries that no snapshot holds.
        self._journal.trim(self._name, min(mark, self._journal.batch_number - 1))
