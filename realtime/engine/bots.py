"""The queue of tables at which the server is due to move, and the searches of slow bots.

Both are charged to the address that the table was created from.
"""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import NoReturn

import trio

from realtime.directory.index import TableIndex
from realtime.games.actions import Action
from realtime.games.game import Strategy, View
from realtime.runtime.context import Runtime
from realtime.runtime.pacing import Pacer
from realtime.runtime.workers import Busy
from realtime.table.change import Command
from realtime.table.effects import Search
from realtime.table.play import ServerMove

log = logging.getLogger(__name__)

SEARCH_SECONDS = 2.0
# With more of an address's searches waiting than this, its bots move without one.
SEARCHES_WAITING = 4
LONGEST_WAIT_SECONDS = 5.0

Attempt = Callable[[str, Command], object]


def _search(strategy: Strategy, view: View, legal: Sequence[Action], seed: int) -> Action:
    return strategy(view, legal, Random(seed))


class BotTurns:
    def __init__(self, runtime: Runtime, index: TableIndex) -> None:
        self._runtime = runtime
        self._tables = index.by_id
        # The tables at which the server is due, each with an event for those who wait on that.
        self._due: dict[str, trio.Event | None] = {}
        self._ready: dict[str, None] = {}
        self._in_line: set[str] = set()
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
                    if (table := self._tables.get(table_id)) and table_id not in self._in_line:
                        self._in_line.add(table_id)
                        self._runtime.time.do(table.address, partial(self._move, table_id, attempt))
                    await pacer.step()
        raise AssertionError

    def _move(self, table_id: str, attempt: Attempt) -> None:
        self._in_line.remove(table_id)
        attempt(table_id, ServerMove())

    async def _think(self, table_id: str, search: Search, attempt: Attempt) -> None:
        if (table := self._tables.get(table_id)) is None:
            return
        job = partial(_search, search.strategy, search.view, search.legal, search.seed)
        found = None
        with trio.move_on_after(SEARCH_SECONDS):
            try:
                found = await self._runtime.in_process(
                    table.address, job, most_waiting=SEARCHES_WAITING
                )
            except Busy:
                pass
            except Exception:
                log.exception("A bot's search failed at table %s", table_id)
        move = ServerMove(search.turn, found)
        self._runtime.time.do(table.address, partial(attempt, table_id, move))
