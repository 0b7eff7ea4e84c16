"""Competitions and the queue as one part of a server."""

import trio

from realtime.competitions.director import Director
from realtime.competitions.followers import Followers
from realtime.competitions.queue import Queue
from realtime.competitions.view import CompetitionViews
from realtime.engine.engine import Engine
from realtime.players.notices import (
    Banned,
    Blocked,
    LastSessionEnded,
    Notice,
    Removed,
    SignedOutOfTables,
)
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.table.reports import GameDecided


class Competitions:
    def __init__(self, runtime: Runtime, players: Players, engine: Engine) -> None:
        self._reports = engine.reports
        self._is_delivering = False
        self.director = Director(runtime, players, engine)
        self.queue = Queue(runtime, players, engine)
        views = CompetitionViews(engine)
        self.followers = Followers(runtime, self.director, views)
        # What a handler may ask for by its type.
        self.services = [self.director, self.queue, self.queue.ratings, views]
        players.keep_if.append(self.director.entries.has_player)
        players.notices.listeners.append(self._hear)
        engine.deliver_reports = self._deliver_reports
        self._deliver_reports()
        # A competition whose game was not loaded has missed any deletion since.
        for player_id in self.director.entries.players():
            if player_id not in players.roster:
                self.director.let_go(player_id)
                self.director.entries.forget(player_id)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.queue.run)
            for part in (self.director, self.followers):
                nursery.start_soon(part.timers.run)

    def statistics(self) -> dict[str, int]:
        return {
            "competitions": len(self.director.live),
            "competition_entrants": self.director.entries.room.used,
            "competition_followers": len(self.followers),
            "queue_waiting": len(self.queue.tickets),
            "ratings": len(self.queue.ratings),
        }

    def _deliver_reports(self) -> None:
        """One at a time, and never to a competition that is in the middle of a change."""
        if self._is_delivering or self.director.is_busy:
            return
        self._is_delivering = True
        try:
            while self._reports:
                table, report = self._reports.popleft()
                if table.competition_id:
                    self.director.hear(table.competition_id, table.id, report)
                elif isinstance(report, GameDecided):
                    self.queue.hear(table, report)
        finally:
            self._is_delivering = False

    def _hear(self, notice: Notice) -> None:
        if isinstance(notice, LastSessionEnded | SignedOutOfTables | Banned | Removed):
            self.queue.leave(notice.player_id)
        if isinstance(notice, Blocked):
            self.queue.part(*notice)
        if isinstance(notice, Banned | Removed):
            self.director.let_go(notice.player_id)
        if isinstance(notice, Removed):
            self.director.entries.forget(notice.player_id)
            self.queue.ratings.forget(notice.player_id)
