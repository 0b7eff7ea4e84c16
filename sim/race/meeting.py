"""Round after round of every race."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from random import Random

import trio

from realtime.commands.interrupts import until_interrupted
from sim.crowd.stage import Stage
from sim.crowd.table import attempt
from sim.invariants.growth import MEGABYTE
from sim.network.tcp import TcpNetwork
from sim.race import races
from sim.race.heat import Heat
from sim.running import CLEARING_UP, Trial
from sim.scripts import Repertoire, Style

MOST_SEATS = 9
MEMORY_PLOT = "Server memory, MB"

Race = Callable[[Heat], Awaitable[None]]


def _card(games: Repertoire, number: int) -> Iterator[tuple[str, str, Race]]:
    """One round's races, each with its game. The games take the rounds in turn."""
    if games.scripts:
        script = games.scripts[number % len(games.scripts)]
        for race in races.AT_ANY_TABLE:
            yield race.__name__, script.name, partial(race, script=script)
    if with_limits := [script for script in games.scripts if "maxBuyIn" in script.settings]:
        script = with_limits[number % len(with_limits)]
        yield "one_wallet", script.name, partial(races.one_wallet, script=script)
    if games.tabletop:
        yield "one_lobby_name", "tabletop", races.one_lobby_name


class Meeting:
    def __init__(self, trial: Trial, network: TcpNetwork) -> None:
        self._trial = trial
        self._report = report = trial.report
        self._network = network
        rng, findings = Random(report.seed), report.findings
        self._stage = Stage(network, rng, findings, style=Style.CALM, think_seconds=0, patience=0)
        self._heats: Counter[str] = Counter()
        self._rounds = self._requests = 0
        self._over = trio.Event()

    async def run(self, rounds: int, racers: int) -> None:
        self._report.x_label = "round"
        try:
            async with trio.open_nursery() as nursery:
                # Not cancelled by Ctrl-C: a race that is cut short would leave its tables behind.
                nursery.start_soon(self._run_rounds, rounds, racers)
                with until_interrupted() as interruption:
                    await self._over.wait()
                self._stage.halt()
                self._trial.show(CLEARING_UP)
            self._trial.note_interruption(interruption)
        finally:
            self._work_out(racers)

    async def _run_rounds(self, rounds: int, racers: int) -> None:
        stage, report = self._stage, self._report
        regulars = [await stage.guest() for _ in range(MOST_SEATS)]
        crowd = [await stage.guest() for _ in range(racers)]
        while self._rounds < rounds and report.findings.ok:
            slowest = 0.0
            for function, game, race in _card(self._trial.games, self._rounds):
                if stage.halted:
                    return
                name = function.replace("_", " ")
                heat = Heat(f'Race "{name}" at {game}', stage, self._network, regulars, crowd)
                await _run_heat(heat, race)
                self._heats[name] += 1
                self._requests += heat.requests
                slowest = max(slowest, heat.seconds)
            self._rounds += 1
            self._trial.show(
                f"Round {self._rounds} of {rounds}: {self._requests:,} racing requests"
            )
            report.plot("Slowest race, ms", self._rounds, 1000 * slowest)
            if status := await self._trial.operator.status():
                report.plot(MEMORY_PLOT, self._rounds, status["process"]["rssBytes"] / MEGABYTE)
        self._over.set()

    def _work_out(self, racers: int) -> None:
        report = self._report
        report.figures |= {
            "rounds": self._rounds,
            "racers": racers,
            "requests": self._requests,
            "races": dict(self._heats),
        }
        if memory := [round(point[1], 1) for point in report.series.get(MEMORY_PLOT, [])]:
            half_way = memory[len(memory) // 2]
            report.figures["serverMemoryMb"] = {"halfWay": half_way, "end": memory[-1]}


async def _run_heat(heat: Heat, race: Race) -> None:
    try:
        await race(heat)
    finally:
        for table in heat.tables:
            if not table.witness.closing:
                await attempt(table.terminate(), 404)
