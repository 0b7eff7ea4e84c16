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
from sim.running import Trial
from sim.scripts import Repertoire, Style

MOST_SEATS = 9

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


async def hold_meeting(trial: Trial, network: TcpNetwork, rounds: int, racers: int) -> None:
    report, findings = trial.report, trial.report.findings
    stage = Stage(
        network, Random(report.seed), findings, style=Style.CALM, think_seconds=0, patience=0
    )
    heats: Counter[str] = Counter()
    finished = requests = 0
    report.x_label = "round"
    with until_interrupted() as interruption:
        regulars = [await stage.guest() for _ in range(MOST_SEATS)]
        crowd = [await stage.guest() for _ in range(racers)]
        while finished < rounds and findings.ok:
            slowest = 0.0
            for function, game, race in _card(trial.games, finished):
                name = function.replace("_", " ")
                heat = Heat(f'Race "{name}" at {game}', stage, network, regulars, crowd)
                # A race takes a moment, and one that is cut short would leave its tables behind.
                with trio.CancelScope(shield=True):
                    await _run_heat(heat, race)
                await trio.lowlevel.checkpoint()
                heats[name] += 1
                requests += heat.requests
                slowest = max(slowest, heat.seconds)
            finished += 1
            trial.show(f"Round {finished} of {rounds}: {requests:,} racing requests")
            report.plot("Slowest race, ms", finished, 1000 * slowest)
            if status := await trial.operator.status():
                report.plot("Server memory, MB", finished, status["process"]["rssBytes"] / MEGABYTE)
    trial.note_interruption(interruption)
    report.figures |= {
        "rounds": finished,
        "racers": racers,
        "requests": requests,
        "races": dict(heats),
    }
    if memory := [round(point[1], 1) for point in report.series.get("Server memory, MB", [])]:
        report.figures["serverMemoryMb"] = {"halfWay": memory[len(memory) // 2], "end": memory[-1]}


async def _run_heat(heat: Heat, race: Race) -> None:
    try:
        await race(heat)
    finally:
        for table in heat.tables:
            if not table.witness.closing:
                await attempt(table.terminate(), 404)
