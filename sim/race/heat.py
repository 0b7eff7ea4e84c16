"""One running of one race: what it needs to set up, start, and judge."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import trio

from realtime.client.errors import Refused
from realtime.client.seating import SeatName
from realtime.client.session import Session
from sim import invariants
from sim.crowd.stage import Stage
from sim.crowd.table import DrivenTable, together
from sim.invariants.secrecy import Json
from sim.network.tcp import TcpNetwork
from sim.scripts import Script

Entry = Callable[[], Awaitable[Any]]


class Result(NamedTuple):
    # 200 for any success.
    status: int
    body: Any


def winners(results: Sequence[Result]) -> list[int]:
    return [index for index, result in enumerate(results) if result.status == 200]


class Heat:
    """`regulars` set the tables up, the first as host; `crowd` races."""

    def __init__(
        self,
        name: str,
        stage: Stage,
        network: TcpNetwork,
        regulars: Sequence[Session],
        crowd: Sequence[Session],
    ) -> None:
        self._name = name
        self.stage = stage
        self._network = network
        self.regulars = regulars
        self.crowd = crowd
        self.tables: list[DrivenTable] = []
        self.seconds = 0.0
        self.requests = 0

    async def table(self, script: Script, seated: int = 0, **settings: object) -> DrivenTable:
        """A new table, with at least that many regulars in its first seats."""
        table = DrivenTable(self.stage, script, self.regulars[0])
        await table.create(**settings)
        self.tables.append(table)
        for player, seat in zip(self.regulars[:seated], script.seats, strict=False):
            if player not in table.seated:
                await table.sit(player, seat)
        return table

    async def release(self, entries: Sequence[Entry]) -> list[Result]:
        """Send them all at once, in an order of chance, on connections that are already open."""
        order = self.stage.rng.sample(range(len(entries)), len(entries))
        await self._network.warm(len(entries))
        started = trio.current_time()
        results = await together([partial(_result, entries[index]) for index in order])
        self.seconds += trio.current_time() - started
        self.requests += len(entries)
        return [result for _, result in sorted(zip(order, results, strict=True))]

    def require(self, holds: object, otherwise: str) -> None:
        if not holds:
            self.stage.findings.violate(invariants.SERIAL_OUTCOME, f"{self._name}: {otherwise}.")

    def expect(self, results: Sequence[Result], wins: int | range, *losing: int) -> None:
        counts = Counter(result.status for result in results)
        right = counts[200] in (wins if isinstance(wins, range) else [wins])
        answers = ", ".join(f"{count} got {status}" for status, count in sorted(counts.items()))
        self.require(right and counts.keys() <= {200, *losing}, answers)

    async def state(self, table: DrivenTable) -> Json:
        view: Json = await table.host.get(f"{table.path}/state")
        return view

    async def check_seats(self, table: DrivenTable, seq: int | None) -> None:
        """The table holds those who were told that they sat, and has changed `seq` times."""
        view = await self.state(table)
        seats = view["seats"] if "seats" in view else view["playerNames"]
        named: dict[SeatName, Any] = seats if isinstance(seats, dict) else dict(enumerate(seats))
        found = {seat: who["playerId"] for seat, who in named.items() if who and not who["isBot"]}
        told = {viewer.seat: viewer.player_id for viewer in table.seated.values()}
        self.require(found == told, "the seats are not as their answers said")
        # With chips, a deal follows a second player in its own time.
        if seq is not None and not (table.script.chips and len(told) > 1):
            self.require(view["seq"] == seq, f"the table is at seq {view['seq']}, and not {seq}")


async def _result(entry: Entry) -> Result:
    try:
        return Result(200, await entry())
    except Refused as refusal:
        if refusal.status == 429:
            raise
        return Result(refusal.status, None)
