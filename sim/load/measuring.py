"""Ramp up, play, and work out the figures."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import trio

from realtime.client.errors import ClientError
from realtime.commands.interrupts import until_interrupted
from sim import stalls
from sim.durations import figures_of
from sim.invariants.growth import MEGABYTE
from sim.invariants.secrecy import Json
from sim.load.crew import Crew
from sim.load.messages import Job
from sim.running import CLEARING_UP, Trial
from sim.spread import Spread
from sim.target import open_network

SAMPLE_SECONDS = 1.0
# A process of bots that is busier than this cannot keep to its schedule.
BUSY_PERCENT = 85
# Below this, lateness is the operating system's and not worth a warning.
LATE_MS = 20
FIGURES = (
    *("rampSeconds", "tables", "sockets", "seconds", "movesPerSecond"),
    *figures_of("latencyMs"),
    *stalls.FIGURES,
    *figures_of("botLatenessMs"),
    *("botCpuPercent", "botsWereBottleneck"),
    *("serverCpuPercent", "serverCpuMicrosecondsPerMove", "serverMemoryMb"),
)


class _Sample(NamedTuple):
    seconds: float
    moves: int
    status: Json | None


class Measurement:
    def __init__(
        self, trial: Trial, spread: Spread, jobs: Sequence[Job], seconds: float | None
    ) -> None:
        self._trial = trial
        self._report = trial.report
        self._seconds = seconds or math.inf
        self._crew = Crew(spread, jobs, trial.report.findings)
        self._stalls = stalls.StallWatch()
        self._first = self._latest = _Sample(0.0, 0, None)
        # The latest that has a status.
        self._last_heard = self._first
        self._peak_memory = 0
        self._began = math.inf

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._crew.run)
            with until_interrupted() as interruption:
                await self._ramp_up()
                async with (
                    open_network(self._trial.target.url) as network,
                    trio.open_nursery() as watch,
                ):
                    await watch.start(self._stalls.run, network)
                    await self._play()
                    watch.cancel_scope.cancel()
            played = trio.current_time() - self._began
            await self._crew.halt()
            self._trial.show(CLEARING_UP)
        self._trial.note_interruption(interruption)
        if played > 0:
            self._work_out_bots(played)
            self._work_out_server()

    async def _ramp_up(self) -> None:
        crew, started = self._crew, trio.current_time()
        while not crew.ready.is_set():
            self._trial.show(f"Ramping up: {crew.tables:,} tables, {crew.sockets:,} sockets")
            with trio.move_on_after(SAMPLE_SECONDS):
                await crew.ready.wait()
        self._report.figures["rampSeconds"] = round(trio.current_time() - started, 1)

    async def _play(self) -> None:
        crew = self._crew
        self._first = self._latest = _Sample(0.0, 0, await self._trial.operator.status())
        await crew.begin()
        self._began = trio.current_time()
        end = self._began + self._seconds
        # Half way between two bulletins, so that each sample takes in exactly one.
        times = itertools.count(self._began + 1.5 * SAMPLE_SECONDS, SAMPLE_SECONDS)
        while not crew.done.is_set() and (now := trio.current_time()) < end:
            with trio.move_on_at(min(end, next(time for time in times if time > now))):
                await crew.done.wait()
            await self._sample()

    async def _sample(self) -> None:
        report, crew = self._report, self._crew
        try:
            status = await self._trial.operator.status()
        except ClientError as error:
            # The figures up to here are still worth having.
            report.findings.failed(error)
            status = None
        now, moves = trio.current_time() - self._began, report.findings.moves
        then, moves_then, status_then = self._latest
        self._latest = _Sample(now, moves, status)
        if status:
            self._last_heard = self._latest
            self._peak_memory = max(self._peak_memory, status["process"]["rssBytes"])
        if then and now - then < 0.75 * SAMPLE_SECONDS:
            # The last stretch may hold no bulletin, and would be drawn as a collapse.
            return
        # Until the workers end, their counts are as of the last whole second.
        counted = (now if crew.done.is_set() else int(now)) - int(then)
        line = f"{now:.0f} s, {crew.sockets:,} sockets: {report.findings}"
        report.plot("Sockets", now, crew.sockets)
        report.plot("Moves a second", now, (moves - moves_then) / (counted or SAMPLE_SECONDS))
        if crew.recent_latency:
            latency = crew.recent_latency.milliseconds()
            crew.recent_latency.take()
            report.plot("Latency p50, ms", now, latency["p50"])
            report.plot("Latency p99, ms", now, latency["p99"])
            line += f"; p99 {latency['p99']:.0f} ms"
        if status and status_then:
            cpu = _cpu_between(status_then, status)
            report.plot("Server CPU, % of a core", now, 100 * cpu / (now - then))
            report.plot("Server memory, MB", now, status["process"]["rssBytes"] / MEGABYTE)
        self._trial.show(line)

    def _work_out_bots(self, played: float) -> None:
        crew, report = self._crew, self._report
        latency, lateness = crew.latency.milliseconds(), crew.lateness.milliseconds()
        busy = round(100 * crew.busiest_cpu_seconds / played)
        late = lateness["p99"] > max(LATE_MS, latency["p99"] / 2)
        report.figures |= {
            "tables": crew.peak_tables,
            "sockets": crew.peak_sockets,
            "seconds": round(played, 1),
            "movesPerSecond": round(report.findings.moves / played, 1),
            "latencyMs": latency if crew.latency else None,
            **self._stalls.figures(),
            "botLatenessMs": lateness if crew.lateness else None,
            "botCpuPercent": busy,
            "botsWereBottleneck": busy > BUSY_PERCENT or late,
        }
        if report.figures["botsWereBottleneck"]:
            report.notes.append(
                f"The bots, not the server, were the bottleneck: their busiest process used "
                f"{busy}% of a core, and 1 move in 100 left over {lateness['p99']:.0f} ms late. "
                "Give them more cores (--workers) or machines (--cluster), or raise --think."
            )

    def _work_out_server(self) -> None:
        first, (seconds, _, last) = self._first.status, self._last_heard
        if not (first and last):
            return
        cpu, moves = _cpu_between(first, last), last["moves"] - first["moves"]
        self._report.figures |= {
            "serverCpuPercent": round(100 * cpu / seconds, 1),
            "serverCpuMicrosecondsPerMove": round(1e6 * cpu / moves) if moves else None,
            "serverMemoryMb": round(self._peak_memory / MEGABYTE, 1),
        }


def _cpu_between(earlier: Json, later: Json) -> float:
    return float(later["process"]["cpuSeconds"] - earlier["process"]["cpuSeconds"])
