"""All of a server but its network: the parts, wired together, and their tasks."""

from typing import Protocol

import trio

from realtime.api import table_place, two_dialects
from realtime.api.dispatch import Api
from realtime.api.native import admin, connection, export, health
from realtime.api.native import community as community_api
from realtime.api.native import competitions as competitions_api
from realtime.api.native import players as players_api
from realtime.api.native import tables as tables_api
from realtime.api.native.admin.auth import OperatorGate
from realtime.api.native.admin.status import Monitor
from realtime.api.native.tables import lookups
from realtime.api.native.tables.socket import TableSockets
from realtime.api.openapi import document
from realtime.api.spades_server import listing, moves
from realtime.api.spades_server.quirks import DEFAULT_GAME
from realtime.api.table_creation import deposit
from realtime.api.table_place.shapes import lobby_error
from realtime.community.service import Community
from realtime.competitions.service import Competitions
from realtime.engine.service import Tables
from realtime.games.catalogue import load_games
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.tabletop.lobbies import Lobbies


class Part(Protocol):
    """A part loads its data when it is made."""

    async def run(self) -> None:
        """Run its reapers until cancelled."""

    def statistics(self) -> dict[str, int]:
        """How many things of each kind it holds in memory."""


class Core:
    """Make it inside `trio.run`. Cancelling `run` is a crash; `stop` is a clean end."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.players = Players(runtime)
        games = load_games(runtime.config.game_files)
        self.tables = Tables(runtime, self.players, games, DEFAULT_GAME)
        self.lobbies = Lobbies(runtime, self.players.sanctions)
        engine = self.tables.engine
        self.competitions = Competitions(runtime, self.players, engine)
        self.community = Community(
            runtime, self.players, self.competitions.queue, self.lobbies.relay
        )
        self._parts: list[Part] = [
            self.players,
            self.tables,
            self.competitions,
            self.lobbies,
            self.community,
        ]
        self.api = Api(
            runtime,
            groups=[
                health.routes,
                connection.routes,
                document.routes,
                *players_api.GROUPS,
                export.routes,
                *tables_api.GROUPS,
                *competitions_api.GROUPS,
                *table_place.GROUPS,
                *admin.GROUPS,
                *community_api.GROUPS,
                moves.routes,
                listing.routes,
                two_dialects.routes,
                deposit.routes,
            ],
            services=[
                *self._parts,
                *self.tables.services,
                *self.competitions.services,
                *self.community.services,
                TableSockets(
                    runtime, self.players, engine, self.competitions.followers, self.community
                ),
                OperatorGate(runtime),
                document.Document(engine.games),
                Monitor(runtime, self.players, engine.index, self.statistics),
            ],
            providers=players_api.PROVIDERS
            | lookups.PROVIDERS
            | admin.PROVIDERS
            | table_place.PROVIDERS
            | competitions_api.PROVIDERS,
            unrouted_errors=lobby_error,
        )
        self._parts_running = trio.CancelScope()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.runtime.run)
            with self._parts_running:
                async with trio.open_nursery() as parts:
                    for part in self._parts:
                        parts.start_soon(part.run)

    async def stop(self) -> None:
        """Refuse new requests, halt timers and bots, and commit a snapshot of everything."""
        self.runtime.stopping = True
        self._parts_running.cancel()
        await self.runtime.journal.committed()
        await self.tables.engine.checkpoint()
        self.competitions.director.checkpoint()
        await self.lobbies.checkpoint()
        await self.runtime.journal.committed()

    def statistics(self) -> dict[str, int]:
        counts = {"online": len(self.runtime.hub)}
        for part in self._parts:
            counts |= part.statistics()
        return counts
