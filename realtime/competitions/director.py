"""Runs competitions: the one path by which a change reaches one, its tables, wallets and the disk.

A change, the report that caused it, its payments and its first orders all land in one commit.
Further orders are stored with the competition, and each leaves it in the commit that carries it
out. So a crash loses none and repeats none, and a start with a hundred tables holds nobody up.
"""

import contextlib
import logging
from collections.abc import Callable, Iterator
from functools import partial

from realtime.competitions.entries import Entries
from realtime.competitions.games import new_game
from realtime.competitions.rules.freezeout import Freezeout
from realtime.competitions.rules.league import League
from realtime.competitions.rules.orders import Close, NextHand, Order, Seat, Step, Unseat
from realtime.competitions.rules.round_robin import RoundRobin
from realtime.competitions.tables import ControlledTables, Decided
from realtime.engine.engine import Engine
from realtime.players.registry import Players
from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.expiry import Deadlines
from realtime.runtime.instants import DAY, HOUR, MINUTE
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal
from realtime.table.formats.controlled import TakeAway
from realtime.table.formats.fixture import Fixture
from realtime.table.formats.tournament import AllowHand, Tournament
from realtime.table.leaving import EndNow
from realtime.table.reports import GameDecided, Report, TableLost
from realtime.table.state import Ending, Table

log = logging.getLogger(__name__)

AnyCompetition = Freezeout | RoundRobin | League

MAX_COMPETITIONS, COMPETITIONS_PER_ADDRESS = 2000, 20
KEPT_SECONDS = 90 * DAY
ORDERS_PER_STEP = 12
# A float cannot always hold a finer step of a competition's clock.
_SHORTEST_WAIT_SECONDS = 0.001


class Director:
    def __init__(self, runtime: Runtime, players: Players, engine: Engine) -> None:
        self._runtime = runtime
        self._engine = engine
        self._wallets = players.wallets
        self._tables = ControlledTables(runtime, engine)
        self._stored: Records[AnyCompetition] = Records(
            runtime.journal,
            "competition",
            AnyCompetition,  # type: ignore[arg-type]
        )
        self._past: Records[AnyCompetition] = Records(
            runtime.journal,
            "past_competition",
            AnyCompetition,  # type: ignore[arg-type]
        )
        # By competition and table number. A competition itself forgets a table that is done.
        self._table_ids = Records(runtime.journal, "competition_table", str)
        self._room = runtime.pool(
            "competitions", share=COMPETITIONS_PER_ADDRESS, total=MAX_COMPETITIONS
        )
        self._now = runtime.journal.running_time
        self._clock_read_at: dict[str, float] = {}
        self.timers: Deadlines[str] = Deadlines(self._now, self._wake)
        self.entries = Entries(runtime, engine.index, KEPT_SECONDS)
        # Those that are not over, oldest first.
        self.live: dict[str, AnyCompetition] = {}
        # True while orders are being carried out. Reports wait until that is done.
        self.is_busy = False
        self.on_change: Callable[[str], None] = lambda competition_id: None
        self._load()

    def get(self, typed_id: str) -> AnyCompetition:
        """With its clock read just now. One that is over comes from the disk."""
        competition_id = as_uuid(typed_id) or ""
        if competition := self.live.get(competition_id):
            now = self._now()
            competition.pass_time(now - self._clock_read_at[competition_id])
            self._clock_read_at[competition_id] = now
            return competition
        if competition := self._past.get(competition_id):
            return competition
        raise Refusal(404, "COMPETITION_NOT_FOUND", "There is no such competition.")

    def of(self, player_id: str) -> Iterator[AnyCompetition]:
        """What a player organises or has entered, and the latest that are over."""
        for competition_id in self.entries.competitions_of(player_id):
            with contextlib.suppress(Refusal):
                competition = self.get(competition_id)
                if player_id == competition.organiser_id or player_id in competition.entrants:
                    yield competition

    def table_id(self, competition_id: str, number: int) -> str | None:
        """Of any table that was opened in the last `KEPT_SECONDS`. They count from 1."""
        return self._table_ids.get(f"{competition_id}/{number}")

    def add(self, competition: AnyCompetition) -> None:
        self._room.check(competition.address)
        self.entries.check_room_for(competition.organiser_id)
        self._serve(competition)
        self.entries.remember(competition.organiser_id, competition.id)
        self.change(competition, lambda step: None)

    def change(self, competition: AnyCompetition, act: Callable[[Step], object]) -> None:
        """Apply `act`, and all that follows from it. After a fault, all is as it was stored."""
        step = Step(self._runtime.clock.now(), self._runtime.rng)
        try:
            act(step)
            competition.proceed(step)
        except Refusal:
            raise
        except Exception:
            log.exception("Competition %s failed", competition.id)
            if stored := self._stored.get(competition.id):
                self.live[competition.id] = stored
            message = "The competition failed, and was put back. The log says why."
            raise Refusal(500, "COMPETITION_FAULT", message) from None
        if competition.id not in self.live:
            return
        for player_id, chips in step.payments:
            if chips > 0:
                self._wallets.deposit(player_id, chips)
            elif chips < 0:
                self._wallets.withdraw(player_id, -chips)
        self._carry_out_some(competition)
        for player_id, message_to_them in step.news:
            self._runtime.hub.tell(player_id, message_to_them)
        self.entries.update(competition)
        self._store(competition)
        self.on_change(competition.id)
        self._engine.deliver_reports()

    def hear(self, competition_id: str, table_id: str, report: Report) -> None:
        """A table is forgotten with its result, so no result can count twice."""
        if competition_id not in self.live or table_id not in self.live[competition_id].tables:
            return
        competition = self.get(competition_id)
        if isinstance(report, GameDecided):
            for side in report.sides:
                for entrant_id, result in side.items():
                    decided = Decided(competition_id, table_id, result, report.by_forfeit)
                    self._runtime.hub.tell(entrant_id, decided)
        with contextlib.suppress(Refusal):
            self.change(competition, lambda step: competition.hear(step, table_id, report))

    def let_go(self, player_id: str) -> None:
        """Go on without a player who has been deleted or banned."""
        for competition_id in self.entries.competitions_of(player_id):
            if competition_id in self.live:
                competition = self.get(competition_id)
                with contextlib.suppress(Refusal):
                    self.change(competition, partial(competition.let_go, player_id=player_id))

    def checkpoint(self) -> None:
        for competition_id, competition in self.live.items():
            if competition.status != "open" and not isinstance(competition, League):
                self._stored.put(competition_id, self.get(competition_id))

    def _store(self, competition: AnyCompetition) -> None:
        competition_id, wall_time = competition.id, self._runtime.clock.now()
        if competition.is_over and not competition.orders:
            del self.live[competition_id], self._clock_read_at[competition_id]
            self._room.remove(competition.address)
            self.timers.cancel(competition_id)
            self._stored.delete(competition_id)
            expires = wall_time + KEPT_SECONDS
            self._past.put(competition_id, competition, expires, owner=competition.address)
            return
        self._stored.put(competition_id, competition)
        wait = 0 if competition.orders else competition.seconds_until_due(wall_time)
        # The wall clock can jump, and a table can be set aside without a word.
        wait = min(max(wait, _SHORTEST_WAIT_SECONDS), MINUTE if competition.tables else HOUR)
        self.timers.set(competition_id, self._now() + wait)

    def _wake(self, competition_id: str) -> None:
        if competition := self.live.get(competition_id):
            self._runtime.time.do(competition.address, partial(self._look_at, competition_id))

    def _look_at(self, competition_id: str) -> None:
        if competition_id not in self.live:
            return
        competition, served = self.get(competition_id), self._engine.index.by_id

        def give_up_lost_tables(step: Step) -> None:
            if not competition.orders:
                for table_id in [id for id in competition.tables if id not in served]:
                    competition.hear(step, table_id, TableLost())

        # After a fault, this is the next try.
        self.timers.set(competition_id, self._now() + MINUTE)
        with contextlib.suppress(Refusal):
            self.change(competition, give_up_lost_tables)

    def _carry_out_some(self, competition: AnyCompetition) -> None:
        orders = competition.orders[:ORDERS_PER_STEP]
        del competition.orders[:ORDERS_PER_STEP]
        self.is_busy = True
        try:
            for order in orders:
                try:
                    self._carry_out(competition, order)
                except Exception:
                    log.exception("An order of competition %s failed", competition.id)
                    # The table is no longer as the competition believes, so it is given up.
                    self._engine.attempt(order.table_id, EndNow(Ending("competition")))
        finally:
            self.is_busy = False

    def _carry_out(self, competition: AnyCompetition, order: Order) -> None:
        engine = self._engine
        table = engine.index.by_id.get(order.table_id)
        if isinstance(order, Seat) and order.new_table_name and not competition.is_over:
            table = self._new_table(competition, order.table_id, order.new_table_name)
        if table is None:
            return
        match order:
            case Seat(_, places, reason):
                self._tables.seat(table, places, reason)
            case Unseat(_, entrant_id):
                engine.execute(table, TakeAway(entrant_id))
            case NextHand(_, small_blind, big_blind, ante):
                pause = self._runtime.config.hand_pause_seconds
                engine.execute(table, AllowHand(small_blind, big_blind, ante, pause))
            case Close():
                engine.execute(table, EndNow(Ending("competition")))

    def _new_table(self, competition: AnyCompetition, table_id: str, name: str) -> Table:
        if seating := competition.tables.get(table_id):
            key = f"{competition.id}/{seating.number}"
            expires = self._runtime.clock.now() + KEPT_SECONDS
            self._table_ids.put(key, table_id, expires, owner=competition.address)
        game = new_game(self._engine.games[competition.game_type], competition.settings)
        format = (
            Tournament()
            if isinstance(competition, Freezeout)
            else Fixture(absence_seconds=competition.absence_seconds)
        )
        return self._tables.new(table_id, name, competition.address, game, format, competition.id)

    def _serve(self, competition: AnyCompetition) -> None:
        self.live[competition.id] = competition
        self._room.add(competition.address)
        self._clock_read_at[competition.id] = self._now()

    def _load(self) -> None:
        wanted: set[str] = set()
        stored = [competition for _, competition in self._stored.items()]
        for competition in sorted(stored, key=lambda competition: competition.created_at):
            if competition.game_type not in self._engine.games:
                log.warning("Keeping competition %s, whose game is not loaded.", competition.id)
                continue
            self._serve(competition)
            self.entries.update(competition)
            self.timers.set(competition.id, self._now())
            wanted.update(competition.tables, (order.table_id for order in competition.orders))
        # Such a table was set aside, and its competition has gone on without it.
        for table in list(self._engine.index.by_id.values()):
            if table.competition_id and table.id not in wanted and not table.finished:
                self._engine.attempt(table.id, EndNow(Ending("competition")))
