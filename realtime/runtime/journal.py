"""Group commit: nobody hears of a change until it is on disk."""

import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

import msgspec
import trio

from realtime.runtime.clock import Clock
from realtime.runtime.expiry import Deadlines
from realtime.runtime.metrics import Metrics
from realtime.runtime.pacing import Pacer
from realtime.runtime.refusal import OperatorError
from realtime.runtime.store import Changes, Row, Store
from realtime.runtime.wire import Connection
from realtime.runtime.workers import Workers

# About what the journal takes to write or send one thing, and each byte of it.
SECONDS_EACH = 1e-5
SECONDS_PER_BYTE_WRITTEN = 4e-9
SECONDS_PER_BYTE_SENT = 1e-9
# Sends between two looks at the clock.
SENDS_PER_STEP = 32


class _Close(NamedTuple):
    code: int
    reason: str


class _Batch:
    __slots__ = ("changes", "entries", "opened_at", "outbox", "released")

    def __init__(self, number: int) -> None:
        self.changes = Changes(number)
        self.entries: dict[str, list[Any]] = {}
        self.outbox: list[tuple[Sequence[Connection], bytes | _Close]] = []
        self.released = trio.Event()
        self.opened_at: float | None = None


class Journal:
    """Gathers what commands write and send, commits the writes, then lets the messages out.

    All that one synchronous command writes lands in one transaction. A crash may cost a client
    its reply, but never a change that somebody saw.
    """

    def __init__(
        self, store: Store, workers: Workers, clock: Clock, metrics: Metrics, owned_bytes: int
    ) -> None:
        """`owned_bytes` is the room on disk for the records that have an owner."""
        store.owned_bytes_limit = owned_bytes
        # Rises with each write and send, so that their cost is charged before they are done.
        self.promised_seconds = 0.0
        self.store = store
        self._workers = workers
        self._clock = clock
        self._metrics = metrics
        self._trio_time = trio.lowlevel.current_clock().current_time
        self._open = _Batch(store.last_batch() + 1)
        self._committing: _Batch | None = None
        self._writer = trio.lowlevel.ParkingLot()
        self._sweeper: Deadlines[None] = Deadlines(clock.now, self._sweep)
        self._plan_sweep()

    @property
    def batch_number(self) -> int:
        return self._open.changes.batch

    def running_time(self) -> float:
        """Seconds on a clock that never jumps, and stops while commits cannot go through."""
        return self._trio_time()

    def put(
        self,
        kind: str,
        key: str,
        body: bytes,
        expires: float | None = None,
        owner: str | None = None,
    ) -> None:
        """Store a record. At `expires` it is swept away, with any filed under `key/`.

        With an address as its `owner`, it may go sooner: when owned records fill their room, the
        oldest of the largest owner make way.
        """
        self.promised_seconds += SECONDS_EACH + len(body) * SECONDS_PER_BYTE_WRITTEN
        self._batch().changes.records[kind, key] = Row(body, expires, owner)

    def delete(self, kind: str, key: str) -> None:
        self._batch().changes.records[kind, key] = None

    def get(self, kind: str, key: str) -> bytes | None:
        """Read one record as commands have left it, committed or not."""
        for batch in (self._open, self._committing):
            if batch is not None and (kind, key) in batch.changes.records:
                row = batch.changes.records[kind, key]
                return None if row is None else row.body
        return self.store.get(kind, key)

    def append(self, name: str, entry: Any) -> None:
        """Add to a log. The entry is encoded at the commit, so it must not change."""
        self._batch().entries.setdefault(name, []).append(entry)

    def trim(self, name: str, batch_number: int) -> None:
        self._batch().changes.trims[name] = batch_number

    def send(self, connections: Sequence[Connection], text: bytes) -> None:
        """Send once all that came before is durable. The caller gives up `connections`."""
        each = SECONDS_EACH + len(text) * SECONDS_PER_BYTE_SENT
        self.promised_seconds += len(connections) * each
        self._batch().outbox.append((connections, text))

    def close(self, connection: Connection, code: int, reason: str) -> None:
        self._batch().outbox.append(((connection,), _Close(code, reason)))

    async def committed(self) -> None:
        """Wait until all that has been written so far is durable, and all that was sent is out."""
        batch = self._open if self._open.opened_at is not None else self._committing
        if batch is not None:
            await batch.released.wait()

    async def run(self) -> None:
        """Commit for ever. A failed commit raises, since memory is then ahead of the disk."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._sweeper.run)
            await self._commit_forever()

    def _batch(self) -> _Batch:
        batch = self._open
        if batch.opened_at is None:
            batch.opened_at = trio.current_time()
            self._writer.unpark()
        return batch

    async def _commit_forever(self) -> NoReturn:
        while True:
            while (opened_at := self._open.opened_at) is None:
                await self._writer.park()
            batch = self._committing = self._open
            self._open = _Batch(batch.changes.batch + 1)
            await self._commit(batch)
            await self._release(batch)
            self._committing = None
            batch.released.set()
            self._metrics.latency_seconds.observe(trio.current_time() - opened_at)

    async def _commit(self, batch: _Batch) -> None:
        changes = batch.changes
        for name, entries in batch.entries.items():
            changes.log_rows[name] = msgspec.msgpack.encode(entries)
        has_writes, started = bool(changes), trio.current_time()
        try:
            await self._write(changes)
        except (sqlite3.Error, OSError) as error:
            raise OperatorError(f"Stopping, because a commit failed: {error}.") from error
        if has_writes:
            self._metrics.commit_seconds.observe(trio.current_time() - started)
        for name, batch_number in changes.trims.items():
            self._batch().changes.trims.setdefault(name, batch_number)
        if changes.sweep_until or any(row and row.expires for row in changes.records.values()):
            self._plan_sweep()

    async def _write(self, changes: Changes) -> None:
        if changes:
            await self._workers.in_thread(self.store.write, changes)

    async def _release(self, batch: _Batch) -> None:
        sent, pacer = 0, None
        for connections, message in batch.outbox:
            if isinstance(message, bytes):
                for connection in connections:
                    connection.send(message)
            else:
                connections[0].close(*message)
            sent += len(connections)
            if sent >= SENDS_PER_STEP:
                sent, pacer = 0, pacer or Pacer(16)
                await pacer.step()

    def _plan_sweep(self) -> None:
        if (soonest := self.store.next_expiry()) is not None:
            self._sweeper.set(None, soonest)

    def _sweep(self, _: None) -> None:
        self._batch().changes.sweep_until = self._clock.now()
