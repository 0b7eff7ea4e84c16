"""The one path by which a command reaches a table, the disk and the sockets."""

import contextlib
import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import trio

from realtime.directory.history import History
from realtime.directory.index import TableIndex
from realtime.directory.links import Links
from realtime.directory.listing import Listing
from realtime.directory.people import People
from realtime.engine.bots import BotTurns
from realtime.engine.effects import Effects
from realtime.engine.messages import Kicked, Left, LeftReason
from realtime.engine.rooms import Rooms
from realtime.engine.storage import Storage
from realtime.engine.uptime import Uptime
from realtime.games.game import Game
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.change import AT_ONCE, Change, Command
from realtime.table.opening import Reopen, TakeSnapshot
from realtime.table.play import TimeOut
from realtime.table.presence import Disconnect
from realtime.table.state import Ending, Table
from realtime.table.step import step
from realtime.table.timers import Tick

log = logging.getLogger(__name__)

# A table whose bots or timers fail this often in a row is set aside.
MAX_FAULTS = 3
# More commands than this, each due at once, leave the rest to the timers' task.
MAX_FOLLOW_UPS = 32
# A time-out waits this much more than a socket tick, so that a move sent in time is read first.
READ_MARGIN_SECONDS = 0.01
# And up to this long while its player's address is in line, since the move may be waiting there.
LINE_MARGIN_SECONDS = 1.0


class Engine:
    def __init__(
        self, runtime: Runtime, players: Players, games: Mapping[str, type[Game]], default_game: str
    ) -> None:
        self._runtime = runtime
        self.games = games
        self.index = TableIndex(runtime)
        self.links = Links(runtime)
        self.history = History(runtime)
        self.people = People(players, self.links)
        self.listing = Listing(runtime, players, games, default_game, self.index, self.people)
        self.rooms = Rooms(runtime, self.people)
        self.bots = BotTurns(runtime, self.index)
        self.uptime = Uptime(runtime)
        self._effects = Effects(runtime, players, self.links, self.history, self.bots)
        # What tables have told their controllers, and who takes it from there.
        self.reports = self._effects.reports
        self.deliver_reports: Callable[[], None] = lambda: None
        self._storage = Storage(runtime, games, self.uptime, self._store)
        self._timers: Deadlines[str] = Deadlines(self.uptime.now, self._tick)
        self._turn_timers: Deadlines[str] = Deadlines(
            self.uptime.now,
            self._time_out,
            read_seconds=runtime.config.tick_seconds + READ_MARGIN_SECONDS,
        )
        self._faults: dict[str, int] = {}
        self._load()

    def execute(self, table: Table, command: Command) -> Change:
        """Run a command: step, store, apply the effects, send. Then run what is due at once.

        All of that lands in one commit, and nobody hears of it sooner. After a fault the table is
        as its last whole change left it.
        """
        change, follow_ups = self._commit(table, command)
        if not follow_ups:
            return change
        for _ in range(MAX_FOLLOW_UPS):
            if not follow_ups or self.index.by_id.get(table.id) is not table:
                break
            with contextlib.suppress(Refusal):
                follow_ups += self._commit(table, follow_ups.pop(0))[1]
        return change

    def attempt(self, table_id: str, command: Command) -> None:
        """Run a timer's or a bot's command. It would be retried for ever, so faults are counted."""
        if table := self.index.by_id.get(table_id):
            earlier = self._faults.get(table_id, 0)
            self._faults[table_id] = earlier + 1
            with contextlib.suppress(Refusal):
                # Starting a search proves nothing: the move that it finds may fail again.
                if self.execute(table, command).bot_is_searching and earlier:
                    self._faults[table_id] = earlier
                else:
                    self._faults.pop(table_id, None)

    def end_set_aside(self, table_id: str) -> None:
        """End a table whose game cannot be read, paying out what its snapshot says."""
        ending = Ending("operator")
        if snapshot := self._storage.read_set_aside(table_id):
            self._effects.apply(snapshot, snapshot.effects_of_ending())
            self.history.add_ended_table(snapshot, ending)
        self._storage.delete(table_id, was_set_aside=True)
        self.links.remove_all(table_id, has_ended=True)
        self.index.remove_set_aside(table_id)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.bots.run, self.attempt)
            for part in (self._timers, self._turn_timers, self._storage.log, self.uptime):
                nursery.start_soon(part.run)

    async def checkpoint(self) -> None:
        await self._storage.log.checkpoint()
        if self.index.by_id:
            self.uptime.save()

    def statistics(self) -> dict[str, int]:
        return {
            **self.index.statistics(),
            **self.links.statistics(),
            **self.listing.statistics(),
            "turn_timers": len(self._turn_timers),
            "table_timers": len(self._timers),
        }

    def _tick(self, table_id: str) -> None:
        """It may deal the next hand, which is work for the table's address."""
        if table := self.index.by_id.get(table_id):
            self._runtime.time.do(table.address, lambda: self.attempt(table_id, Tick()))

    def _time_out(self, table_id: str) -> None:
        table = self.index.by_id.get(table_id)
        if table and self._move_may_be_in_line(table):
            # It is called again after the read margin.
            self._turn_timers.set(table_id, self.uptime.now())
        else:
            self.attempt(table_id, TimeOut())

    def _move_may_be_in_line(self, table: Table) -> bool:
        now, runtime = self.uptime.now(), self._runtime
        return any(
            runtime.time.waiting(client.address)
            for seat, prompt in table.prompts.items()
            if prompt.due is not None and prompt.due <= now < prompt.due + LINE_MARGIN_SECONDS
            for client in runtime.hub.clients_of(table.occupant(seat).id)
        )

    def _store(self, table_id: str) -> None:
        # The log is about to drop this table's moves, so there is no second try.
        self._faults[table_id] = MAX_FAULTS
        self.attempt(table_id, TakeSnapshot())

    def _commit(self, table: Table, command: Command) -> tuple[Change, list[Command]]:
        try:
            change = self._step_and_store(table, command)
            follow_ups = self._send_and_schedule(table, change)
        except Refusal:
            raise
        except Exception:
            log.exception("Table %s failed", table.id)
            self._recover(table)
            message = "The table failed, and was put back to its last change. The log says why."
            raise Refusal(500, "TABLE_FAULT", message) from None
        if self.reports:
            self.deliver_reports()
        return change, follow_ups

    def _step_and_store(self, table: Table, command: Command) -> Change:
        runtime = self._runtime
        change = step(table, command, self.uptime.now(), runtime.clock.now(), runtime.rng)
        self._storage.store(table, change)
        if change.effects:
            self._effects.apply(table, change.effects)
        return change

    def _send_and_schedule(self, table: Table, change: Change) -> list[Command]:
        """Returns the commands that must follow at once."""
        follow_ups: list[Command] = []
        if change.move:
            self._runtime.metrics.moves += 1
        if change.leavers:
            follow_ups += self._dismiss(table, change.leavers, "left")
        self.rooms.send(table, change)
        if change.ending:
            self.history.add_ended_table(table, change.ending)
            self.links.remove_all(table.id, has_ended=True)
            self._close(table, change.ending)
            return []
        if change.timer:
            if change.kicked:
                follow_ups += self._dismiss(table, [change.kicked], "kicked")
                self._runtime.hub.tell(change.kicked, Kicked(table.id))
            if outsiders := [id for id in table.connected if not self._may_stay(table, id)]:
                follow_ups += self._dismiss(table, outsiders, "not_at_table")
            self.index.file(table)
            self.listing.refresh(table)
            self.uptime.keep()
            self._timers.set(table.id, max(change.timer.at, change.now))
            if change.timer.at == AT_ONCE:
                follow_ups.append(Tick())
        if change.turn_due is None:
            self._turn_timers.cancel(table.id)
        else:
            self._turn_timers.set(table.id, max(change.turn_due, change.now))
        self.bots.set_due(table.id, change.server_is_due, is_searching=change.bot_is_searching)
        return follow_ups

    def _dismiss(self, table: Table, players: Sequence[str], reason: LeftReason) -> list[Command]:
        self.rooms.dismiss(table, players, Left(table.id, reason))
        return [Disconnect(player_id) for player_id in players if player_id in table.connected]

    def _may_stay(self, table: Table, player_id: str) -> bool:
        is_known = access.belongs(table, player_id)
        return is_known or access.may_view(table, self.people.visitor(table, player_id))

    def _recover(self, table: Table) -> None:
        if self.index.by_id.get(table.id) is not table:
            return
        try:
            if self._faults.get(table.id, 0) < MAX_FAULTS:
                self._put_back(table)
                return
        except Exception:
            log.exception("Table %s cannot be read back", table.id)
        log.error("Table %s is set aside until the next start. Its data is kept.", table.id)
        self._storage.set_aside(table.id)
        self._note_set_aside(table.id)
        self._close(table, None)

    def _note_set_aside(self, table_id: str) -> None:
        snapshot = self._storage.read_set_aside(table_id)
        self.index.add_set_aside(table_id, snapshot.wallet_chips() if snapshot else Counter())

    def _put_back(self, table: Table) -> None:
        fresh = self._storage.reload(table.id)
        in_room = (client.player_id for client in self.rooms.sockets(table.id))
        fresh.connected = {id: table.connected.get(id, False) for id in in_room}
        # In place, since the caller still holds the table.
        for field in Table.__struct_fields__:
            setattr(table, field, getattr(fresh, field))
        change = self._step_and_store(table, Reopen())
        change.update = None
        self.rooms.start_afresh(table)
        self._send_and_schedule(table, change)

    def _close(self, table: Table, ending: Ending | None) -> None:
        self.rooms.close(table, "ended" if ending else "set_aside", ending)
        self.listing.remove(table)
        self.index.remove(table)
        self.bots.set_due(table.id, False)
        self._timers.cancel(table.id)
        self._turn_timers.cancel(table.id)
        self._faults.pop(table.id, None)
        if not self.index.by_id and not self.index.set_aside:
            self.uptime.forget()

    def _load(self) -> None:
        tables = []
        for loaded in self._storage.load_all():
            if isinstance(loaded, Table):
                tables.append(loaded)
            else:
                self._note_set_aside(loaded)
        for table in sorted(tables, key=lambda table: table.created_at):
            self.index.file(table)
            self.attempt(table.id, Reopen())
