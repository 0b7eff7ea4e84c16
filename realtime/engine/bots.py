"""The queue of tables at which the server is due to move, and the searches of slow bots."""

import logging
from collections.abc import Callable, Sequence
from random import Random
from typing import NoReturn

import trio

from realtime.games.actions import Action
from realtime.games.game import Strategy, View
from realtime.runtime.pacing import Pacer
from realtime.runtime.workers import Busy, Workers
from realtime.table.change import Command
from realtime.table.effects import Search
from realtime.table.play import ServerMove

log = logging.getLogger(__name__)

SEARCH_SECONDS = 2.0
LONGEST_WAIT_SECONDS = 5.0

Attempt = Callable[[str, Command], object]


def _search(strategy: Strategy, view: View, legal: Sequence[Action], seed: int) -> Action:
    return strategy(view, legal, Random(seed))


class BotTurns:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        # The tables at which the server is due, each with an event for those who wait on that.
        self._due: dict[str, trio.Event | None] = {}
        self._ready: dict[str, None] = {}
        self._searches: list[tuple[str, Search]] = []
        self._idle = trio.lowlevel.ParkingLot()

    def set_due(self, table_id: str, is_due: bool, *, is_searching: bool = False) -> None:
        if is_due:
            self._due.setdefault(table_id)
            if not is_searching:
                self._ready[table_id] = None
                self._idle.unpark()
        elif (waiting := self._due.pop(table_id, None)) is not None:
            waiting.set()

    def search(self, table_id: str, search: Search) -> None:
        self._searches.append((table_id, search))
        self._idle.unpark()

    async def until_a_person_is_due(self, table_id: str) -> None:
        if table_id in self._due:
            if (waiting := self._due[table_id]) is None:
                waiting = self._due[table_id] = trio.Event()
            with trio.move_on_after(LONGEST_WAIT_SECONDS):
                await waiting.wait()

    async def run(self, attempt: Attempt) -> NoReturn:
        pacer = Pacer(8)
        async with trio.open_nursery() as nursery:
            while True:
                while not (self._ready or self._searches):
                    await self._idle.park()
                while self._searches:
                    nursery.start_soon(self._think, *self._searches.pop(0), attempt)
                ready, self._ready = self._ready, {}
                for table_id in ready:
                    attempt(table_id, ServerMove())
                    await pacer.step()
        raise AssertionError

    async def _think(self, table_id: str, search: Search, attempt: Attempt) -> None:
        found = None
        with trio.move_on_after(SEARCH_SECONDS):
            try:
                found = await self._workers.in_process(
                    _search, search.strategy, search.view, search.legal, search.seed
                )
            except Busy:
                pass
            except Exception:
                log.exception("A bot's search failed at table %s", table_id)
        attempt(table_id, ServerMove(search.turn, found))
