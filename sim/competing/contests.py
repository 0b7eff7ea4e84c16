"""One competition, or one spell in the queue, from its first entry to its last check."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import trio

from realtime.client.errors import Refused
from realtime.client.session import Session
from sim import invariants
from sim.competing.competitor import Competitor
from sim.crowd.stage import Stage
from sim.crowd.table import attempt, together
from sim.invariants import competitions as checks
from sim.invariants.secrecy import Json
from sim.invariants.tables import TableWitness
from sim.scripts import Script, Style

GAMES_EACH = 2
MISCHIEF_CHANCE = 0.1
# Some are long enough to forfeit a game.
ABSENCES_SECONDS = (5, 70, 200)
_SHORT_GAMES: dict[str, Json] = {"spades": {"maxHands": 1}, "arena": {"scoreTarget": 15}}


class Contest:
    """Its bots are new guests, so their wallets and profiles show nothing else."""

    def __init__(self, stage: Stage, script: Script, players: int, options: Json) -> None:
        self._stage = stage
        self._findings = stage.findings
        self._rng = stage.rng
        self._script = script
        self._count = players
        self._options = options
        self._seats = 2 if script.chips else len(script.seats)
        self._is_rowdy = stage.style is Style.WILD
        self._bots: list[Competitor] = []
        self._witnesses: dict[str, TableWitness] = {}
        self._progress = -1, 0.0
        self.started = trio.Event()

    async def play(self) -> None:
        async with trio.open_nursery() as sockets:

            async def come() -> Competitor:
                async with self._stage.doorway:
                    guest = await self._stage.guest()
                    bot = Competitor(self._stage, self._script, guest, self._witnesses)
                    sockets.start_soon(bot.run)
                    await bot.ready.wait()
                    return bot

            self._bots = await together([come] * self._count)
            await self._play()
            for bot in self._bots:
                bot.close()

    async def _play(self) -> None:
        raise NotImplementedError

    async def _each(self, do: Callable[[Competitor], Awaitable[object]]) -> None:
        await together([partial(do, bot) for bot in self._bots])

    async def _pass_time(self) -> bool:
        """Returns whether to go on."""
        await trio.sleep(max(4 * self._stage.think_seconds, 0.5))
        for bot in self._bots:
            if bot.has_moved:
                bot.has_moved = False
                await checks.check_one_seat(self._findings, bot.session)
        if self._is_rowdy and self._rng.random() < MISCHIEF_CHANCE:
            await self._rng.choice(self._mischiefs())(self._rng.choice(self._bots))
        if self._findings.moves != self._progress[0]:
            self._progress = self._findings.moves, trio.current_time()
        elif trio.current_time() > self._progress[1] + 2 * self._stage.stuck_seconds:
            self._findings.violate(invariants.NOT_STUCK, "A competition has stopped moving.")
        return self._findings.ok

    def _mischiefs(self) -> Sequence[Callable[[Competitor], Awaitable[object]]]:
        return [self._go_away, self._leave_table]

    async def _go_away(self, bot: Competitor) -> None:
        bot.stay_away(self._rng.choice(ABSENCES_SECONDS))

    async def _leave_table(self, bot: Competitor) -> None:
        for table in (await bot.session.get("/api/player/tables"))["tables"]:
            await attempt(bot.session.post(f"/api/tables/{table['tableId']}/leave"), 404, 409)


class Organised(Contest):
    format: str
    # As it was last read.
    view: Json

    async def _play(self) -> None:
        self._organiser = organiser = await self._stage.guest()
        body: Json = {"format": self.format, "gameType": self._script.name}
        body |= {"settings": _SHORT_GAMES.get(self._script.name, {}), **self._options}
        key = self._stage.new_name(organiser)
        made = await organiser.post("/api/competitions", body, once_as=key)
        self._path = f"/api/competitions/{made['competitionId']}"
        self._entered: list[Session] = []
        await self._run()
        if self._findings.ok:
            self._stage.reached[f"{self.format} {self.view['status']}"] += 1
            if self.view["status"] == "finished":
                self._findings.finish(f"{self._script.name} {self.format}")
            await self._check_end()
        # After days of outage, a repeated request makes a second one.
        for other in (await organiser.get("/api/competitions?mine=true"))["competitions"]:
            if other["status"] in ("open", "running") and self._findings.ok:
                path = f"/api/competitions/{other['competitionId']}/cancel"
                await attempt(organiser.post(path), 409)

    async def _run(self) -> None:
        await self._each(self._enter)
        await self._start()
        await self._watch_until(lambda: self.view["status"] == "finished")

    async def _enter(self, bot: Competitor) -> None:
        await bot.session.post(f"{self._path}/enter")
        self._entered.append(bot.session)

    async def _start(self) -> None:
        await self._order("start")
        self.started.set()

    async def _order(self, action: str, body: Json | None = None) -> None:
        """It may be over by now, or a first try may have gone through."""
        await attempt(self._organiser.post(f"{self._path}/{action}", body), 409)

    async def _look(self) -> None:
        self.view = await self._organiser.get(self._path)
        # A crash can lose the message that sends a player to a table.
        tables = {row["playerId"]: row["tableId"] for row in self.view["standings"]}
        for bot in self._bots:
            if table_id := tables.get(bot.id):
                bot.go_to(table_id)

    async def _watch_until(self, is_done: Callable[[], bool]) -> None:
        await self._look()
        while not is_done() and await self._pass_time():
            await self._look()

    async def _pause(self, bot: Competitor) -> None:
        await self._order("pause")
        await trio.sleep(self._rng.choice(ABSENCES_SECONDS))
        await self._order("resume")

    async def _check_end(self) -> None:
        rows = {row["playerId"]: row for row in self.view["standings"]}
        if self._seats == 2:
            checks.check_places(self._findings, self.view, self._entered)
        await self._each(
            lambda bot: checks.check_results(
                self._findings, bot.session, rows[bot.id]["played"], rows[bot.id]["won"]
            )
        )


class Freezeout(Organised):
    format = "freezeout"

    async def _run(self) -> None:
        late = self._bots[2:][-1:] if self._is_rowdy else []
        await together([partial(self._enter, bot) for bot in self._bots if bot not in late])
        if self._is_rowdy and self._rng.random() < MISCHIEF_CHANCE:
            await self._order("cancel")
        await self._start()
        for bot in late:
            await self._pass_time()
            await attempt(self._enter(bot), 409)
        await self._watch_until(lambda: self.view["status"] in ("finished", "cancelled"))

    async def _look(self) -> None:
        await super()._look()
        checks.check_tournament_chips(self._findings, self.view)
        self._stage.reached["looks during hand-for-hand"] += self.view["freezeout"]["handForHand"]

    def _mischiefs(self) -> Sequence[Callable[[Competitor], Awaitable[object]]]:
        return [*super()._mischiefs(), self._pause]

    async def _check_end(self) -> None:
        if self.view["status"] == "finished":
            checks.check_places(self._findings, self.view, self._entered)
        await checks.check_prizes(self._findings, self.view, self._entered)


class RoundRobin(Organised):
    format = "round-robin"

    async def _start(self) -> None:
        if self._is_rowdy and self._rng.random() < 0.3:
            await self._order("add-bot")
        await super()._start()

    def _mischiefs(self) -> Sequence[Callable[[Competitor], Awaitable[object]]]:
        return [*super()._mischiefs(), self._pause, self._withdraw]

    async def _withdraw(self, bot: Competitor) -> None:
        await attempt(bot.session.post(f"{self._path}/withdraw"), 409)


class League(Organised):
    format = "league"

    async def _run(self) -> None:
        await self._each(self._enter)
        await self._start()
        for _ in range(GAMES_EACH):
            drawn, seats = self._rng.sample(self._bots, len(self._bots)), self._seats
            groups = [drawn[first : first + seats] for first in range(0, len(drawn), seats)]
            await together([partial(self._meet, group) for group in groups])
            await self._watch_until(
                lambda: all(table["status"] == "waiting" for table in self.view["tables"])
            )
        await self._order("finish")
        await self._look()

    async def _meet(self, group: Sequence[Competitor]) -> None:
        body: Json = {}
        for bot in group:
            try:
                body = await bot.session.post(f"{self._path}/play", body)
            except Refused as refusal:
                # They still sit at a table that never filled, or this one has gone.
                if refusal.status not in (404, 409):
                    raise


class Queueing(Contest):
    async def _play(self) -> None:
        self.started.set()
        body = {"gameType": self._script.name}
        for _ in range(GAMES_EACH):
            await self._each(lambda bot: bot.session.post("/api/queue", body))
            while await self._is_anybody_busy() and await self._pass_time():
                pass
        if self._findings.ok:
            self._stage.reached["spell in the queue"] += 1
            if any(await together([partial(self._check_rating, bot) for bot in self._bots])):
                self._findings.finish(f"{self._script.name} queue")

    async def _is_anybody_busy(self) -> bool:
        """Whoever is offered bots stops waiting."""
        is_busy = False
        for bot in self._bots:
            status = await bot.session.get("/api/queue")
            if status["tableId"]:
                bot.go_to(status["tableId"])
            elif status["botsOffered"]:
                await bot.session.delete("/api/queue")
            is_busy |= status["status"] != "idle"
        return is_busy

    async def _check_rating(self, bot: Competitor) -> int:
        """Returns how many games it counts."""
        ratings = (await bot.session.get(f"/api/profile/{bot.id}/ratings"))["ratings"]
        games: int = sum(rating["games"] for rating in ratings)
        await checks.check_results(self._findings, bot.session, games)
        return games


CONTESTS: dict[str, type[Contest]] = {
    "freezeout": Freezeout,
    "round-robin": RoundRobin,
    "league": League,
    "queue": Queueing,
}
