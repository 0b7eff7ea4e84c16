"""Moves and deals, and the one path by which any change of a table is stored and announced."""

import contextlib
import logging
from collections.abc import Callable, Sequence
from functools import partial

import msgspec
import trio

from realtime.games.actions import Action, match_action, repeats
from realtime.games.events import Event, event
from realtime.games.game import Outcome
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.tables.cashier import Cashier
from realtime.tables.directory import Directory
from realtime.tables.faults import command
from realtime.tables.history import History
from realtime.tables.lobby import Lobby
from realtime.tables.progress import apply_move, next_update
from realtime.tables.room import Room
from realtime.tables.storage import Storage
from realtime.tables.stream import Secret
from realtime.tables.table import Author, Mode, Move, Table

log = logging.getLogger(__name__)

# A table whose bots or timers fail this often in a row is set aside.
MAX_FAULTS = 3

_encode = msgspec.msgpack.Encoder().encode
_GAME_STARTED = event("GAME_STARTED", {})


def seat_of(table: Table, player_id: str) -> int:
    seat = table.seat_of(player_id)
    if seat is None:
        raise Refusal(403, "NOT_SEATED", "You are not seated at this table.")
    return seat


class Referee:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        directory: Directory,
        storage: Storage,
        room: Room,
        lobby: Lobby,
        history: History,
        cashier: Cashier,
    ) -> None:
        self._runtime = runtime
        self._results = players.results
        self._directory = directory
        self._storage = storage
        storage.on_fault = self.set_aside
        self._room = room
        self._lobby = lobby
        self._history = history
        self._cashier = cashier
        # What runs on timers is built on the referee, and so hooks in here.
        self.after_change: list[Callable[[Table], None]] = []
        self.after_snapshot: list[Callable[[Table], None]] = []
        self.after_close: list[Callable[[Table], None]] = []

    @command
    def act(self, table: Table, player_id: str, turn: int, action: Action) -> tuple[int, bool]:
        """Answer a prompt. Returns the change's `seq`, and whether this was only a retry."""
        seat = seat_of(table, player_id)
        prompt = table.prompts.get(seat)
        if prompt is None or prompt.turn != turn:
            last = table.occupant(seat).last_action
            if last and last.turn == turn and repeats(action, msgspec.msgpack.decode(last.action)):
                return last.seq, True
            raise Refusal(409, "STALE_TURN", f"Turn {turn} is not a decision that is open to you.")
        matched = match_action(action, prompt.legal)
        if matched is None:
            raise Refusal(400, "ILLEGAL_ACTION", str(table.game.objection(seat, action)))
        return self.move(table, seat, matched, Author.PLAYER), False

    @command
    def act_now(self, table: Table, player_id: str, action: Action) -> None:
        """Act without naming a turn. The wrong time is 409, and the wrong action 400."""
        seat = seat_of(table, player_id)
        if table.status == "waiting":
            raise Refusal(409, "NO_GAME", "The game has not started.")
        matched = match_action(action, table.game.legal(seat))
        if matched is None:
            objection = table.game.objection(seat, action)
            raise Refusal(409 if objection.untimely else 400, "ILLEGAL_ACTION", str(objection))
        self.move(table, seat, matched, Author.PLAYER)

    def move(self, table: Table, seat: int, action: Action, author: Author) -> int:
        move = Move(
            table.id, table.seq + 1, seat, _encode(action), author, self._runtime.clock.now()
        )
        events = apply_move(table, move, action)
        due = table.game.to_act()
        self._runtime.metrics.moves += 1
        if not due:
            self.publish(table, events, of_hand=True)
            return move.seq
        update = next_update(table, events, due, move.at, True)
        # A snapshot with each full page keeps the replay at start-up short.
        if table.stream.add(update):
            self._storage.save(table)
        else:
            self._storage.append(table, move)
        self._room.broadcast(table, update)
        self._changed(table)
        return move.seq

    def start_game(self, table: Table) -> None:
        table.game_id = self._runtime.new_id()
        self.deal(table, [_GAME_STARTED])

    def deal(self, table: Table, events: Sequence[Event] = ()) -> None:
        seats = table.chips.next_players() if table.chips else range(len(table.seats))
        self._history.open_hand(table, list(seats))
        self.publish(table, [*events, *table.game.deal(self._runtime.rng)], of_hand=True)

    def publish(
        self,
        table: Table,
        events: Sequence[Event | Secret],
        *,
        of_hand: bool = False,
        last_for: str | None = None,
    ) -> None:
        """Store and announce any change but a plain move. `last_for` hears this one and no more."""
        now = table.active_at = self._runtime.clock.now()
        game, chips = table.game, table.chips
        due = game.to_act() if table.dealt_to else ()
        hand_ended = bool(table.dealt_to) and not due
        summary = game.hand_summary() if hand_ended else {}
        vacated = self._cashier.settle(table, chips) if chips else []
        events = [*events, *(event("SEAT_VACATED", {"seat": seat}) for seat in vacated)]
        update = next_update(table, events, due, now, of_hand and bool(table.dealt_to))
        table.stream.add(update)
        for seat in vacated:
            table.seats[seat] = None
        outcome = game.outcome() if hand_ended else None
        if hand_ended:
            self._history.close_hand(table, summary)
            table.deal_due = trio.current_time() + self._runtime.config.hand_pause_seconds
        if outcome:
            self._record_results(table, outcome)
        self.save(table)
        self._room.broadcast(table, update)
        if last_for:
            self._room.dismiss(table, last_for, "kicked")
        self._room.dismiss_outsiders(table)
        if hand_ended and not chips and not outcome:
            self.deal(table)
        elif hand_ended and chips and (refills := self._cashier.refill_agents(table, chips)):
            self.publish(table, refills)
        else:
            self._changed(table)

    def save(self, table: Table) -> None:
        """Store the table, and with it all that its change does elsewhere."""
        self._storage.save(table)
        self._run_effects(table)
        self.track(table)

    def track(self, table: Table) -> None:
        self._directory.sync(table)
        self._lobby.refresh(table)
        for hook in self.after_snapshot:
            hook(table)

    def end(self, table: Table, events: Sequence[Event], ended_at: float) -> None:
        if table.chips:
            self._cashier.refund_all(table, table.chips)
        update = next_update(table, events, (), ended_at, False)
        self._storage.delete(table)
        self._run_effects(table)
        self._history.archive(table, ended_at)
        for watcher in table.watchers:
            # There is no view of a table that has ended.
            watcher.mode = min(watcher.mode, Mode.BATCH)
        self._room.broadcast(table, update)
        self._close(table, "ended")

    def attempt(self, table_id: str, step: Callable[[Table], None]) -> None:
        """Take a step that nobody asked for. It would be tried for ever, so its faults count."""
        if table := self._directory.by_id.get(table_id):
            table.faults += 1
            with contextlib.suppress(Refusal):
                self._guarded(table, step)
                table.faults = 0

    @command
    def _guarded(self, table: Table, step: Callable[[Table], None]) -> None:
        step(table)

    def recover(self, table: Table) -> None:
        log.exception("Table %s failed", table.id)
        if self._directory.by_id.get(table.id) is not table:
            return
        if table.faults >= MAX_FAULTS:
            self.set_aside(table)
            return
        try:
            fresh = self._storage.reload(table)
            fresh.faults, fresh.watchers = table.faults, table.watchers
            for watcher in fresh.watchers:
                if watcher.mode is not Mode.EVENTS:
                    self._room.send_snapshot(fresh, watcher.client)
            self.track(fresh)
            self._changed(fresh)
            table.closed = True
        except Exception:
            self.set_aside(table)

    def set_aside(self, table: Table) -> None:
        log.exception("Table %s is set aside until the next start. Its data is kept.", table.id)
        self._storage.set_aside(table.id, table.unsaved)
        self._close(table, "set_aside")

    def _close(self, table: Table, reason: str) -> None:
        self._room.dismiss(table, None, reason)
        self._lobby.remove(table)
        self._directory.remove(table)
        for hook in self.after_close:
            hook(table)

    def _changed(self, table: Table) -> None:
        for hook in self.after_change:
            hook(table)

    def _run_effects(self, table: Table) -> None:
        effects, table.effects = table.effects, []
        for effect in effects:
            effect()

    def _record_results(self, table: Table, outcome: Outcome) -> None:
        for seat, human in table.humans():
            record = partial(
                self._results.record,
                human.id,
                game_id=table.game_id or table.id,
                game_type=table.game_type,
                seat=table.seat_name(seat),
                won=seat in outcome.winners,
                details=dict(outcome.details),
            )
            table.effects.append(record)
