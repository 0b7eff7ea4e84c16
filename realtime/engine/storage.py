"""Tables on disk: a snapshot of each, and the moves made since."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

import msgspec

from realtime.engine import format_1
from realtime.engine.snapshot import Snapshot, record_of, snapshot_of
from realtime.engine.uptime import Uptime
from realtime.games.actions import match_action
from realtime.games.game import Game
from realtime.games.stored import Misfit, load_game
from realtime.runtime.context import Runtime
from realtime.runtime.records import ChangeLog, Records
from realtime.table.change import Change
from realtime.table.formats.cash import Cash
from realtime.table.opening import stored_prompts
from realtime.table.play import Replay
from realtime.table.state import Move, Table
from realtime.table.step import step
from realtime.table.stream import Stream

log = logging.getLogger(__name__)

_KIND = "table"
_decode = msgspec.msgpack.Decoder(Snapshot).decode


class MissingGame(Exception):
    """A stored table is of a game that this server does not offer."""


class Storage:
    """`refresh(table_id)` must have the table saved: the log asks for that to stay short."""

    def __init__(
        self,
        runtime: Runtime,
        games: Mapping[str, type[Game]],
        uptime: Uptime,
        refresh: Callable[[str], object],
    ) -> None:
        self._runtime = runtime
        self._games = games
        self._uptime = uptime
        self._snapshots = Records(runtime.journal, _KIND, Snapshot)
        # The log is trimmed, so a table that cannot be loaded keeps its own copy of its moves.
        self._kept_moves = Records(runtime.journal, "kept_moves", list[Move])
        self._moves_since_snapshot: dict[str, list[Move]] = {}
        self.log = ChangeLog(runtime.journal, "moves", Move, refresh)

    def store(self, table: Table, change: Change) -> None:
        if change.ending:
            self.delete(table.id)
        elif change.needs_snapshot:
            self._save(table)
        elif change.move:
            self.log.append(table.id, change.move)
            self._moves_since_snapshot.setdefault(table.id, []).append(change.move)

    def delete(self, table_id: str, *, was_set_aside: bool = False) -> None:
        self._snapshots.delete(table_id)
        self._forget_moves(table_id)
        if was_set_aside:
            self._kept_moves.delete(table_id)

    def set_aside(self, table_id: str) -> None:
        self._kept_moves.put(table_id, self._forget_moves(table_id))

    def load_all(self) -> Iterator[Table | str]:
        """Every table that can be loaded, and the id of each that has been set aside instead."""
        kept = dict(self._kept_moves.items())
        moves = defaultdict(list, kept)
        for move in self.log.read():
            moves[move.table_id].append(move)
        bodies = dict(self._runtime.journal.store.items(_KIND))
        snapshots = {table_id: _readable(body) for table_id, body in bodies.items()}
        instants = [snapshot.active_at for snapshot in snapshots.values() if snapshot]
        instants += [rows[-1].at for table_id, rows in moves.items() if table_id in bodies and rows]
        self._uptime.resume(max(instants, default=None))
        missing: Counter[str] = Counter()
        for table_id, body in bodies.items():
            try:
                snapshot = snapshots.pop(table_id) or _decode(body)
                yield self._load(snapshot, body, moves[table_id], table_id in kept)
                continue
            except MissingGame as error:
                missing[error.args[0]] += 1
            except Misfit as error:
                log.error("Table %s is set aside. Its data is kept. %s", table_id, str(error))
            except Exception:
                log.exception("Table %s cannot be loaded. Its data is kept.", table_id)
            self._moves_since_snapshot[table_id] = list(
                {m.seq: m for m in moves[table_id]}.values()
            )
            self.set_aside(table_id)
            yield table_id
        for name, count in missing.items():
            log.warning(
                "Keeping %d stored table(s) of %r, a game that is not loaded. "
                "Start with its --game file to open them again.",
                count,
                name,
            )

    def reload(self, table_id: str) -> Table:
        """A fresh copy of a table, as its last whole change left it."""
        snapshot = self._snapshots.get(table_id)
        assert snapshot is not None
        table = self._restore(snapshot, self._game_of(snapshot))
        self._replay(table, self._moves_since_snapshot.get(table_id, []))
        return table

    def read_set_aside(self, table_id: str) -> Snapshot | None:
        """All of a table but its game, unless even that is damaged."""
        body = self._runtime.journal.get(_KIND, table_id) or b""
        snapshot = _readable(body)
        if snapshot and snapshot.format is None:
            format_1.upgrade_unloadable(snapshot, body)
        return snapshot

    def _save(self, table: Table) -> None:
        self._snapshots.put(table.id, snapshot_of(table))
        self._forget_moves(table.id)

    def _forget_moves(self, table_id: str) -> list[Move]:
        self.log.saved(table_id)
        return self._moves_since_snapshot.pop(table_id, [])

    def _load(self, snapshot: Snapshot, body: bytes, moves: list[Move], was_aside: bool) -> Table:
        game = self._game_of(snapshot)
        is_outdated = snapshot.format is None or snapshot.game_version != game.version
        if snapshot.format is None:
            format_1.upgrade(snapshot, body, game)
        table = self._restore(snapshot, game)
        replayed = self._replay(table, moves)
        if table.status != "waiting" and not table.finished:
            # A game that cannot be shown is better set aside now than failing every request.
            game.view(None)
        if was_aside:
            _excuse_absence(table, self._uptime.now())
            self._kept_moves.delete(table.id)
        if was_aside or is_outdated:
            self._save(table)
        elif replayed:
            self._moves_since_snapshot[table.id] = replayed
            self.log.unsaved(table.id)
        return table

    def _game_of(self, snapshot: Snapshot) -> Game:
        if snapshot.game_type not in self._games:
            raise MissingGame(snapshot.game_type)
        return load_game(self._games[snapshot.game_type], snapshot.game, snapshot.game_version)

    def _restore(self, snapshot: Snapshot, game: Game) -> Table:
        assert snapshot.format is not None
        if isinstance(snapshot.format, Cash):
            snapshot.format.pause_seconds = self._runtime.config.hand_pause_seconds
        return Table(
            **record_of(snapshot),
            format=snapshot.format,
            game=game,
            stream=Stream(snapshot.seq, snapshot.hand_pages),
            prompts=stored_prompts(game, snapshot.turns),
        )

    def _replay(self, table: Table, moves: list[Move]) -> list[Move]:
        """Returns those of `moves` that the snapshot did not hold yet."""
        runtime, replayed = self._runtime, []
        for move in moves:
            if move.seq == table.seq + 1:
                action = msgspec.msgpack.decode(move.action)
                prompt = table.prompts.get(move.seat)
                legal = prompt.legal if prompt else table.game.legal(move.seat)
                if match_action(action, legal) is None:
                    raise Misfit(f"Move {move.seq} is not legal in the game as it is now.")
                step(table, Replay(move, action), move.at, 0, runtime.rng)
                replayed.append(move)
        # Replayed prompts have new deadlines, so they are not what was sent.
        table.stream.held_after = table.seq
        return replayed


def _readable(body: bytes) -> Snapshot | None:
    try:
        return _decode(body)
    except msgspec.DecodeError:
        return None


def _excuse_absence(table: Table, now: float) -> None:
    """Nobody could reach a table that was set aside, so that time was not idle."""
    table.active_at, table.was_watched = now, True
    for _, human in table.humans():
        human.active_at = now
