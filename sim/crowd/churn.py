"""A sitting at which people also do all the other things that people do."""

import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial

import trio

from realtime.client.session import Session
from sim import invariants
from sim.crowd.sitting import Sitting
from sim.crowd.stage import Stage
from sim.crowd.tab import Mode, Tab
from sim.crowd.table import attempt, together
from sim.invariants.fairness import check_result
from sim.invariants.tables import Viewer
from sim.scripts import Style

# The mean number of moves at a table between two disturbances.
MOVES_APART = 20
# Past the reconnect window, so that a bot takes the seat over.
LONG_ABSENCE_SECONDS = 70
# Past the wait for a pong, so that the server drops the socket.
LONG_STALL_SECONDS = 45
ABANDONED_TABLES = 100

Mischief = Callable[[], Awaitable[None]]


def pause(stage: Stage, moves: float) -> float:
    """About as long as that many moves take."""
    return stage.rng.expovariate(1 / (moves * (stage.think_seconds + 0.02)))


class ChurningSitting(Sitting):
    """It takes one more player than there are seats, and more spectators than may watch."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._rng = self.stage.rng
        self._used_links: list[str] = []
        # Each person does one thing at a time, so that every answer has one right value.
        self._busy: list[Session] = []
        self._seating = trio.StrictFIFOLock()
        self._starters: dict[Session, Viewer] = {}

    async def fill_seats(self) -> None:
        """Two people try for each seat, or for two seats with one link."""
        table = self.table
        async with self._seating:
            if table.host not in table.seated:
                await table.sit(table.host, table.script.seats[0])
            while free := table.free_seats():
                rivals = [player for player in self.players if player not in table.seated][:2]
                link = await table.link() if self._rng.random() < 0.5 else None
                seats = (free[0], free[-1] if link else free[0])
                tries = [
                    partial(table.sit, rival, seat, link)
                    for rival, seat in zip(rivals, seats, strict=False)
                ]
                if 200 not in await together([partial(self._try, call) for call in tries]):
                    # Only a leaver's seat, held to the end of its hand, may refuse everybody.
                    if not table.leavers:
                        table.witness.violate(invariants.SERIAL_OUTCOME, "nobody got a free seat")
                    return
                self._used_links += [link] if link else []

    async def seat_spectators(self) -> None:
        """They come and go during play instead."""

    async def carry_on(self) -> None:
        if not self.script.chips:
            self._starters = dict(self.table.seated)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.disturb, nursery, self.mischief(), MOVES_APART)
            await super().carry_on()
            if self.script.chips and not self.stage.last_round:
                # So that the table often ends in the middle of a hand.
                await trio.sleep(pause(self.stage, 5))
            nursery.cancel_scope.cancel()

    async def bring_back(self, player: Session) -> None:
        async with self._borrow([player]) as free:
            if free and player in self.table.seated:
                await super().bring_back(player)

    async def clear_up(self) -> None:
        stage, witness = self.stage, self.table.witness
        is_finished = self.progress.over.is_set() and not (self.script.chips or witness.closing)
        if is_finished and stage.tables_abandoned < ABANDONED_TABLES and self._rng.random() < 0.3:
            await self._abandon()
        else:
            await self.table.terminate()
        for starter, viewer in self._starters.items():
            has_left = starter not in self.table.seated and not viewer.kicked
            stage.reached[f"result: {await check_result(witness, starter, has_left=has_left)}"] += 1

    async def _abandon(self) -> None:
        """Leave the table, and its links, to expire."""
        stage, table = self.stage, self.table
        stage.tables_abandoned += 1
        link = await table.link()
        for what, path in [
            (f"The idle table {table.id}", f"{table.path}/state"),
            (f"A link to the idle table {table.id}", f"/api/tables/join-link/{link}"),
        ]:
            stage.lifetimes.expect(what, invariants.IDLE_TABLE_SECONDS, table.host, path)

    async def _try(self, call: Mischief) -> int:
        return await attempt(call(), 403, 409, 410)

    def mischief(self) -> dict[Mischief, float]:
        """What may happen, and how often compared with the rest."""
        chips = self.script.chips
        return {
            self._reconnect: 8,
            self._open_second_tab: 3,
            self._spectate: 4,
            self._look: 2,
            self._try_used_link: 1,
            self._leave_links_lying: 1,
            self._throng: 0.3,
            self._leave: 3 if chips else 0.5,
            self._sit_out: 2 if chips else 0,
        }

    async def disturb(
        self, nursery: trio.Nursery, weights: dict[Mischief, float], moves_apart: float
    ) -> None:
        while True:
            await trio.sleep(pause(self.stage, moves_apart))
            if self.stage.style is Style.HASTY:
                return
            nursery.start_soon(self._rng.choices(list(weights), list(weights.values()))[0])

    @asynccontextmanager
    async def _borrow(
        self, people: Sequence[Session], count: int = 1
    ) -> AsyncIterator[list[Session]]:
        """Up to `count` of those who are not busy."""
        idle = [person for person in people if person not in self._busy]
        chosen = self._rng.sample(idle, min(count, len(idle)))
        self._busy += chosen
        try:
            yield chosen
        finally:
            self._busy = [person for person in self._busy if person not in chosen]

    async def _reconnect(self) -> None:
        seconds = (0, pause(self.stage, 2), LONG_ABSENCE_SECONDS)
        self._rng.choice(self.tabs).hang_up(self._rng.choices(seconds, (60, 38, 2))[0])

    async def _open_second_tab(self) -> None:
        async with self._borrow(list(self.table.seated)) as players:
            for player in players:
                await self._glance(player, self.table.seated[player])

    async def _spectate(self) -> None:
        table = self.table
        async with self._borrow(self.spectators) as spectators:
            for spectator in spectators:
                by_link = self._rng.random() < 0.3
                path = f"{table.path}/arrive"
                if by_link:
                    path = f"/api/tables/spectator-link/{await table.link('spectator')}"
                if await attempt(spectator.post(path), 409) == 200:
                    viewer = Viewer(spectator.player_id, None)
                    await self._glance(spectator, viewer)
                    await table.leave(spectator, viewer)

    def choose_mode(self) -> Mode:
        return self._rng.choice(("lean", "lean", "batch", "batch", "views"))

    async def _glance(self, person: Session, viewer: Viewer) -> None:
        """Watch for a while through one more tab, which may stop reading."""
        tab = self.open_tab(person, viewer)
        await tab.ready.wait()
        if self._rng.random() < 0.2:
            seconds = self._rng.uniform(0, LONG_STALL_SECONDS)
            tab.stall(seconds)
            await trio.sleep(seconds)
        await trio.sleep(pause(self.stage, 8))
        self._close_tabs([tab])

    async def _look(self) -> None:
        async with self._borrow(list(self.table.seated)) as players:
            for player in players:
                await self.table.look(player, self.table.seated[player])

    async def _try_used_link(self) -> None:
        for link in self._used_links[-2:]:
            if await attempt(self.table.host.get(f"/api/tables/join-link/{link}"), 410) == 200:
                self.table.witness.link_worked(link)

    async def _leave_links_lying(self) -> None:
        table = self.table
        await table.link()

        async def invite() -> None:
            guest = self._rng.choice(self.spectators)
            token = (await table.do(table.host, "invite", {"playerId": guest.player_id}))["token"]
            what, path = f"An invite to table {table.id}", f"/api/tables/join-link/{token}"
            self.stage.lifetimes.expect(what, invariants.INVITE_SECONDS, table.host, path)

        await attempt(invite(), 409)

    async def _throng(self) -> None:
        table = self.table

        async def arrive(person: Session) -> bool:
            return await attempt(table.do(person, "arrive"), 409) == 200

        async with self._borrow(self.spectators, len(self.spectators)) as people:
            admitted = await together([partial(arrive, person) for person in people])
            table.witness.observed_by(sum(admitted))
            await table.look(table.host, table.seated[table.host])
            for person in itertools.compress(people, admitted):
                await table.leave(person, Viewer(person.player_id, None))

    async def _leave(self) -> None:
        """Where there are chips somebody comes for the seat; elsewhere a bot takes it."""
        async with self._borrow(self._all_but_the_host()) as players:
            if players and self._can_spare_a_player():
                await self._walk_out(players[0])
        await self._refill()

    async def _walk_out(self, player: Session) -> None:
        viewer = self.table.seated[player]
        await self.table.leave(player, viewer)
        self._close_tabs(self._tabs_of(viewer))

    async def _refill(self) -> None:
        if self.script.chips:
            await trio.sleep(pause(self.stage, 10))
            await self.fill_seats()
            self.open_missing_tabs()

    async def _sit_out(self) -> None:
        async with self._borrow(list(self.table.seated)) as players:
            for player in players:
                await self.table.do(player, "sit-out")
                await trio.sleep(pause(self.stage, 5))
                await super().bring_back(player)

    def _all_but_the_host(self) -> list[Session]:
        return [player for player in self.table.seated if player is not self.table.host]

    def _can_spare_a_player(self) -> bool:
        return sum(not viewer.going for viewer in self.table.seated.values()) > 2

    def _tabs_of(self, viewer: Viewer) -> list[Tab]:
        return [tab for tab in self.tabs if tab.viewer is viewer]

    def _close_tabs(self, tabs: list[Tab]) -> None:
        for tab in tabs:
            tab.close()
            self.tabs.remove(tab)
