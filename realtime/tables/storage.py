"""Tables on disk: a snapshot of each, and the moves made since."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import msgspec
import trio

from realtime.games.game import Game
from realtime.runtime.context import Runtime
from realtime.runtime.records import ChangeLog, Records
from realtime.tables.directory import Directory
from realtime.tables.progress import apply_move, next_update, start_clock
from realtime.tables.stream import Stream
from realtime.tables.table import Move, Prompt, Table, TableRecord

log = logging.getLogger(__name__)

_KIND = "table"
_encode = msgspec.msgpack.Encoder().encode


class Snapshot(TableRecord, kw_only=True):
    game: bytes
    # The `turn` of each open prompt, by seat.
    turns: dict[int, int]
    hand_pages: list[bytes]


class MissingGame(Exception):
    """A stored table is of a game that this server does not offer."""


def _record_of(source: TableRecord) -> dict[str, object]:
    return {name: getattr(source, name) for name in TableRecord.__struct_fields__}


class Storage:
    def __init__(
        self, runtime: Runtime, games: Mapping[str, type[Game]], directory: Directory
    ) -> None:
        self._runtime = runtime
        self._games = games
        self._directory = directory
        self.on_fault: Callable[[Table], None]
        self._snapshots = Records(runtime.journal, _KIND, Snapshot)
        # The log is trimmed, so a table that cannot be loaded keeps its own copy of its moves.
        self._kept_moves = Records(runtime.journal, "kept_moves", list[Move])
        self.moves = ChangeLog(runtime.journal, "moves", Move, self._checkpoint)

    def save(self, table: Table) -> None:
        snapshot = Snapshot(
            **_record_of(table),  # type: ignore[arg-type]
            game=_encode(table.game),
            turns={seat: prompt.turn for seat, prompt in table.prompts.items()},
            hand_pages=table.stream.hand_pages(),
        )
        self._snapshots.put(table.id, snapshot)
        self.moves.saved(table.id)
        table.unsaved = []

    def append(self, table: Table, move: Move) -> None:
        self.moves.append(table.id, move)
        table.unsaved.append(move)

    def delete(self, table: Table) -> None:
        self._snapshots.delete(table.id)
        self.moves.saved(table.id)

    def set_aside(self, table_id: str, moves: list[Move]) -> None:
        self._kept_moves.put(table_id, moves)
        self.moves.saved(table_id)
        self._directory.set_aside.add(table_id)

    def load_all(self) -> Iterator[Table]:
        """Every table that can be loaded. The others are set aside, with their data kept."""
        kept = dict(self._kept_moves.items())
        moves = defaultdict(list, {table_id: [*rows] for table_id, rows in kept.items()})
        for move in self.moves.read():
            moves[move.table_id].append(move)
        missing: defaultdict[str, int] = defaultdict(int)
        for table_id, body in self._runtime.journal.store.items(_KIND):
            try:
                table = self._restore(msgspec.msgpack.decode(body, type=Snapshot), moves[table_id])
            except Exception as error:
                if isinstance(error, MissingGame):
                    missing[error.args[0]] += 1
                else:
                    log.exception("Table %s cannot be loaded. Its data is kept.", table_id)
                self.set_aside(table_id, list({m.seq: m for m in moves[table_id]}.values()))
                continue
            if table_id in kept:
                # Its players could not reach it, so that time was not idle.
                table.active_at = self._runtime.clock.now()
                self._kept_moves.delete(table_id)
                self.save(table)
            elif table.unsaved:
                self.moves.unsaved(table_id)
            yield table
        for name, count in missing.items():
            log.warning(
                "Keeping %d stored table(s) of %r, a game that is not loaded. "
                "Start with its --game file to open them again.",
                count,
                name,
            )

    def reload(self, table: Table) -> Table:
        """A fresh copy of a table, as its last whole change left it."""
        snapshot = self._snapshots.get(table.id)
        assert snapshot is not None
        return self._restore(snapshot, table.unsaved)

    def _restore(self, snapshot: Snapshot, moves: list[Move]) -> Table:
        if snapshot.game_type not in self._games:
            raise MissingGame(snapshot.game_type)
        game = msgspec.msgpack.decode(snapshot.game, type=self._games[snapshot.game_type])
        stream = Stream(snapshot.seq, snapshot.hand_pages)
        table = Table(**_record_of(snapshot), game=game, stream=stream)  # type: ignore[arg-type]
        now = self._runtime.clock.now()
        for seat, turn in snapshot.turns.items():
            table.prompts[seat] = Prompt(turn, game.legal(seat), now)
            start_clock(table, table.prompts[seat], now)
        for move in moves:
            if move.seq == table.seq + 1:
                events = apply_move(table, move, msgspec.msgpack.decode(move.action))
                stream.add(next_update(table, events, game.to_act(), now, of_hand=True))
                table.unsaved.append(move)
        # Replayed prompts have new deadlines, so they are not what was sent.
        stream.held_after = table.seq
        table.deal_due = trio.current_time()
        return table

    def _checkpoint(self, table_id: str) -> None:
        table = self._directory.by_id[table_id]
        try:
            self.save(table)
        except Exception:
            self.on_fault(table)
