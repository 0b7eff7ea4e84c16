"""One table from its creation to its end, with nothing going on but play."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

import trio

from realtime.client.errors import ClientError
from realtime.client.session import Session
from sim import invariants
from sim.crowd.progress import Progress
from sim.crowd.stage import Stage
from sim.crowd.tab import Mode, Tab
from sim.crowd.table import DrivenTable, attempt
from sim.invariants import chips
from sim.invariants.secrecy import Json
from sim.invariants.tables import Viewer
from sim.scripts import Script

QUIET_SECONDS = 5.0
# Well under the hour after which an idle seat is cashed out.
ROUSE_SECONDS = 300.0


@dataclass(eq=False)
class Sitting:
    """`players[0]` is the host. `games` counts hands or matches, at a table with chips."""

    stage: Stage
    script: Script
    players: Sequence[Session]
    spectators: Sequence[Session]
    games: int

    def __post_init__(self) -> None:
        self.table = DrivenTable(self.stage, self.script, self.players[0])
        self.progress = Progress(self.stage.findings, self.script, self.games)
        self.tabs: list[Tab] = []
        self.settings: Json = {}

    async def play(self) -> None:
        async with self.stage.doorway:
            if self.stage.halted:
                return
            before = await self._count_chips()
            self.progress.kind = self.script.kind_of(await self.table.create(**self.settings))
        async with trio.open_nursery() as self.nursery:
            with self.stage.until_halted():
                await self._gather()
                self.stage.tables_open += 1
                try:
                    await self.stage.begun.wait()
                    await self.carry_on()
                finally:
                    self.stage.tables_open -= 1
            for tab in self.tabs:
                tab.close()
            self.nursery.cancel_scope.cancel()
        await self.clear_up()
        if self.script.chips:
            hands = await chips.hands_played(self.table.host, self.table.id)
            rake = self.script.rake_between(hands, self.table.leavers)
            after = await chips.chips_held(self.players)
            chips.check_takings(self.stage.findings, self.table.id, before, after, rake)

    async def fill_seats(self) -> None:
        waiting = [player for player in self.players if player not in self.table.seated]
        for player, seat in zip(waiting, self.table.free_seats(), strict=True):
            await self.table.sit(player, seat)

    async def seat_spectators(self) -> None:
        for spectator in self.spectators:
            await self.table.do(spectator, "arrive")
            self.open_tab(spectator, Viewer(spectator.player_id, None))

    async def carry_on(self) -> None:
        """Wait for the end of play."""
        progress, quiet_seconds = self.progress, QUIET_SECONDS + 4 * self.stage.think_seconds
        if not self.script.chips:
            quiet_seconds = self.stage.stuck_seconds / 2
        roused_at = progress.made_at = trio.current_time()
        while True:
            with trio.move_on_after(quiet_seconds):
                return await progress.over.wait()
            now, quiet = trio.current_time(), progress.quiet_seconds(self.stage.last_outage_at)
            if quiet > self.stage.stuck_seconds:
                detail = f"no turn for {quiet:.0f} s; {await self._what_it_waits_for()}"
                self.table.witness.violate(invariants.NOT_STUCK, detail)
                return None
            if self.stage.last_round:
                progress.games_left = 1
            if self.script.chips and (quiet > quiet_seconds or now > roused_at + ROUSE_SECONDS):
                roused_at = now
                await self.rouse()

    async def rouse(self) -> None:
        """Bring back whoever has run out of chips or of time."""
        for player in list(self.table.seated):
            await self.bring_back(player)

    async def bring_back(self, player: Session) -> None:
        await attempt(self.table.deposit(player, self.script.top_up), 400, 409)
        await self.table.do(player, "sit-in")

    async def clear_up(self) -> None:
        await self.table.terminate()

    def choose_mode(self) -> Mode:
        return "lean"

    def open_tab(self, player: Session, viewer: Viewer) -> Tab:
        mode = self.choose_mode()
        tab = Tab(self.stage, player, viewer, self.table.witness, self.progress, mode=mode)
        self.tabs.append(tab)
        self.nursery.start_soon(tab.run)
        return tab

    def open_missing_tabs(self) -> None:
        served = [tab.viewer for tab in self.tabs]
        for player, viewer in self.table.seated.items():
            if viewer not in served and not viewer.going:
                self.open_tab(player, viewer)

    async def _gather(self) -> None:
        async with self.stage.doorway:
            await self.fill_seats()
            self.open_missing_tabs()
            await self.seat_spectators()
            for tab in self.tabs:
                await tab.ready.wait()

    async def _what_it_waits_for(self) -> str:
        """By the server's word, and then by each player's tab."""
        word = "the server does not show it"
        with trio.move_on_after(QUIET_SECONDS), contextlib.suppress(ClientError):
            view = await self.table.host.get(f"{self.table.path}/state")
            due, away = [entry["seat"] for entry in view["table"]["toAct"]], view["table"]["away"]
            word = f"{self.script.name} is at seq {view['seq']}, with {due} to act and {away} away"
        return "; ".join([word, *(str(tab) for tab in self.tabs if tab.viewer.seat is not None)])

    async def _count_chips(self) -> int:
        if not self.script.chips:
            return 0
        for player in self.players:
            await attempt(player.post("/api/wallet/refill"), 409)
        return await chips.chips_held(self.players)
