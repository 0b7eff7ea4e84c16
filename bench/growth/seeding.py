"""Big data folders, made in process by the real core, which is far quicker than over HTTP."""

import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import msgspec
import trio

from bench.long_play import MOVES_PER_HAND
from bench.processes import BenchError
from realtime.config import Config
from realtime.core import Core
from realtime.games.poker import Poker
from realtime.games.spades.bots import strong
from realtime.games.spades.cards import SEATS
from realtime.runtime.clock import Clock
from realtime.runtime.context import Runtime
from realtime.runtime.data_folder import database_path
from realtime.runtime.store import Store
from realtime.runtime.workers import InlineWorkers
from realtime.table.play import Act, Deal
from realtime.transport.inline import inline_request

Result = TypeVar("Result")
Session = dict[str, str]


class StoredTable(msgspec.Struct, rename="camel"):
    table_id: str
    sessions: list[Session]


def session_headers(session: Session) -> dict[str, str]:
    return {"x-session-id": session["sessionId"], "x-player-id": session["playerId"]}


class Seeder:
    def __init__(self, folder: Path, store: Store) -> None:
        self._rng = Random()
        config = Config(data_dir=folder, rate_limits=False)
        self.core = Core(Runtime(config, store, InlineWorkers(), Clock(), self._rng))
        self._engine = self.core.tables.engine

    async def tables_in_mid_hand(self, count: int) -> list[StoredTable]:
        """Spread evenly over their first hand."""
        tables = [await self._full_table(await self._guests()) for _ in range(count)]
        # A move at each table in turn, as in play.
        for made in range(MOVES_PER_HAND):
            for index, table in enumerate(tables):
                if made < index % MOVES_PER_HAND:
                    self._move(table)
            await self.core.runtime.journal.committed()
        return tables

    async def waiting_tables(self, count: int) -> list[Session]:
        """Each has a host of its own, and these are their sessions."""
        hosts = [await self._post("/api/auth/guest") for _ in range(count)]
        for number, host in enumerate(hosts):
            await self._post("/api/tables", host, name=f"Table {number}")
        return hosts

    async def finished_games(self, count: int) -> int:
        """The same four play and end each table, leaving its history. Returns their moves."""
        sessions, moves = await self._guests(), 0
        for _ in range(count):
            table = await self._full_table(sessions)
            while self._move(table):
                moves += 1
            await self._post(f"/api/tables/{table.table_id}/terminate", sessions[0])
            await self._engine.checkpoint()
        return moves

    async def poker_table(self, hands: int) -> StoredTable:
        """Six play that many hands, for pots too small to ruin anybody, and end the table."""
        sessions = [await self._post("/api/auth/guest") for _ in range(6)]
        table_id = f"poker-{hands}"
        settings = Poker.sample_settings() | {"maxBuyIn": 10_000, "rakePercent": 0}
        await self._post(
            "/api/tables", sessions[0], tableId=table_id, gameType="poker", settings=settings
        )
        for session in sessions:
            await self._post(f"/api/tables/{table_id}/buy-in", session, amount=10_000)
        table = self._engine.index.get(table_id)
        while table.hands < hands:
            if not table.prompts:
                await self.core.runtime.journal.committed()
                self._engine.execute(table, Deal())
            ((seat, prompt),) = table.prompts.items()
            fold, stay, raising = prompt.legal
            least = {"type": "raise", "amount": raising["min"]}
            [action] = self._rng.choices([fold, stay, least], [4, 5, 1])
            self._engine.execute(table, Act(table.occupant(seat).id, prompt.turn, action))
        await self._post(f"/api/tables/{table_id}/terminate", sessions[0])
        return StoredTable(table_id, sessions)

    async def _guests(self) -> list[Session]:
        return [await self._post("/api/auth/guest") for _ in SEATS]

    async def _full_table(self, sessions: list[Session]) -> StoredTable:
        table_id = (await self._post("/api/tables", sessions[0]))["tableId"]
        for seat, session in zip(SEATS[1:], sessions[1:], strict=True):
            await self._post(f"/api/tables/{table_id}/sit", session, seat=seat)
        return StoredTable(table_id, sessions)

    def _move(self, stored: StoredTable) -> bool:
        table = self._engine.index.get(stored.table_id)
        if not table.prompts:
            return False
        ((seat, prompt),) = table.prompts.items()
        # Sane bids, for games of a usual length; any card, for speed.
        if prompt.legal[0]["type"] != "play":
            action = strong.choose(table.game.view(seat), prompt.legal, self._rng)
        else:
            action = self._rng.choice(prompt.legal)
        self._engine.execute(table, Act(stored.sessions[seat]["playerId"], prompt.turn, action))
        return True

    async def _post(self, path: str, session: Session | None = None, **body: object) -> Any:
        headers = session_headers(session) if session else {}
        request = inline_request("POST", path, headers, msgspec.json.encode(body))
        reply = await self.core.api.handle(request)
        if reply.status >= 300:
            raise BenchError(f"{path} answered {reply.status}: {reply.body!r}")
        return msgspec.json.decode(reply.body)


def seed(folder: Path, fill: Callable[[Seeder], Awaitable[Result]]) -> Result:
    """Leave the folder as a crash would: with moves in its log that no snapshot holds."""

    async def run(store: Store) -> Result:
        seeder = Seeder(folder, store)
        journal = seeder.core.runtime.journal
        async with trio.open_nursery() as nursery:
            nursery.start_soon(journal.run)
            result = await fill(seeder)
            await journal.committed()
            nursery.cancel_scope.cancel()
        return result

    with closing(Store(database_path(folder))) as store:
        # Nobody is promised anything while the folder is made.
        store._writer.execute("PRAGMA synchronous = OFF")
        return trio.run(run, store)


def database_bytes(folder: Path) -> int:
    """The size of its pages, with the write-ahead log folded in."""
    with closing(sqlite3.connect(database_path(folder))) as database:
        sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(database.execute(sql).fetchone()[0])
