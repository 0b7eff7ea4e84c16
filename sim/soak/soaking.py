"""One soak: the crowd, the killer and the sampler."""

import contextlib
from random import Random

import trio

from realtime.client.errors import ClientError
from realtime.commands.interrupts import until_interrupted
from sim import stalls
from sim.crowd.parties import churning_parties
from sim.crowd.stage import Stage
from sim.durations import Durations, figures_of
from sim.invariants.chips import check_ledger
from sim.invariants.growth import GAUGES, SHORTEST_SECONDS, Sample, check_growth
from sim.invariants.lifetimes import check_counts
from sim.running import CLEAR_UP_SECONDS, CLEARING_UP, TOO_SLOW, Trial
from sim.scripts import Style
from sim.target import open_network

PATIENCE_SECONDS = 120.0
MOST_SAMPLES = 2000
# For the server to notice that the bots' sockets have closed.
SETTLE_SECONDS = 15.0
FIGURES = (
    *("tables", "seconds", "movesPerSecond", "kills", "reached."),
    *figures_of("latencyMs"),
    *stalls.FIGURES,
    *(f"{kind}.{gauge.key}" for kind in ("peak", "growth") for gauge in GAUGES),
)


class Soak:
    def __init__(self, trial: Trial, seconds: float, kill_every: float | None) -> None:
        self._trial = trial
        self._report = trial.report
        self._seconds = seconds
        self._kill_every = kill_every
        self._rng = Random(trial.report.seed)
        self._samples: list[Sample] = []
        self._kills = 0
        self._stalls = stalls.StallWatch()
        self._latency = Durations()
        self._is_server_ours = trial.target.process is not None
        self._began = trio.current_time()

    async def run(self, tables: int, think_seconds: float) -> None:
        trial, findings = self._trial, self._report.findings
        async with open_network(trial.target.url) as network, trio.open_nursery() as nursery:
            stage = Stage(
                network,
                self._rng,
                findings,
                style=Style.WILD,
                think_seconds=think_seconds,
                patience=PATIENCE_SECONDS,
            )
            stage.on_move = lambda due, sent: self._latency.record(trio.current_time() - due)
            stage.begin()
            nursery.start_soon(stage.run)
            async with trio.open_nursery() as parties:
                parties.start_soon(self._play, stage, tables)
                with until_interrupted() as interruption:
                    await self._watch(stage)
                played = trio.current_time() - self._began
                stage.halt()
                trial.show(CLEARING_UP)
                parties.cancel_scope.deadline = trio.current_time() + CLEAR_UP_SECONDS
            if parties.cancel_scope.cancelled_caught:
                findings.error(TOO_SLOW)
            nursery.cancel_scope.cancel()
        trial.note_interruption(interruption)
        self._report.figures |= {
            "tables": tables,
            "seconds": round(played),
            "movesPerSecond": round(findings.moves / played, 1),
            "latencyMs": self._latency.milliseconds() if self._latency else None,
            **self._stalls.figures(),
            **self._fault_figures(),
        }
        self._report.figures["reached"] = dict(sorted(stage.reached.items()))
        self._judge_growth(played)
        if self._is_server_ours and findings.ok:
            await self._check_leftovers(stage.tables_abandoned)

    async def _play(self, stage: Stage, tables: int) -> None:
        await churning_parties(stage, self._trial.games, tables)

    async def _watch(self, stage: Stage) -> None:
        """Until the time is up, the faults are over, or something has gone wrong."""

        async def disturb_then_stop() -> None:
            await self._disturb(stage)
            nursery.cancel_scope.cancel()

        with trio.move_on_after(self._seconds):
            async with trio.open_nursery() as nursery:
                await nursery.start(self._stalls.run, stage.network)
                nursery.start_soon(disturb_then_stop)
                while self._report.findings.ok:
                    await trio.sleep(max(1, (trio.current_time() - self._began) / MOST_SAMPLES))
                    with contextlib.suppress(ClientError):
                        await self._sample()
                nursery.cancel_scope.cancel()

    async def _disturb(self, stage: Stage) -> None:
        while self._kill_every and (process := self._trial.target.process):
            await trio.sleep(self._kill_every * self._rng.uniform(0.5, 1.5))
            stage.note_outage(PATIENCE_SECONDS)
            with self._stalls.planned_outage():
                await trio.to_thread.run_sync(process.restart)
            self._kills += 1
        await trio.sleep_forever()

    def _faults_so_far(self) -> str:
        return f"{self._kills} kills"

    def _fault_figures(self) -> dict[str, object]:
        return {"kills": self._kills}

    async def _sample(self) -> None:
        report, now = self._report, trio.current_time() - self._began
        self._trial.show(f"{now:.0f} s, {self._faults_so_far()}: {report.findings}")
        report.plot("Moves so far", now, report.findings.moves)
        if status := await self._trial.operator.status(chips=True):
            check_ledger(report.findings, status["chips"])
            self._samples.append(sample := Sample(now, report.findings.moves, status))
            for gauge in GAUGES:
                report.plot(gauge.name, now, gauge.read(sample) / gauge.unit)
            report.plot(
                "Tables and lobbies", now, status["counts"]["tables"] + status["counts"]["lobbies"]
            )

    def _judge_growth(self, played: float) -> None:
        report = self._report
        if not self._samples:
            return
        peaks = {gauge: max(map(gauge.read, self._samples)) for gauge in GAUGES}
        report.figures["peak"] = {g.key: round(peak / g.unit, 1) for g, peak in peaks.items()}
        if played >= SHORTEST_SECONDS and len(self._samples) >= 4:
            report.figures["growth"] = check_growth(report.findings, self._samples)
        else:
            report.notes.append(f"Growth is judged only in a soak of {SHORTEST_SECONDS} s or more.")

    async def _check_leftovers(self, abandoned: int) -> None:
        """Nobody else uses our own server, so it should now hold only the abandoned tables."""
        deadline = trio.current_time() + SETTLE_SECONDS
        while status := await self._trial.operator.status():
            counts = status["counts"] | {"sockets": status["sockets"]}
            if not counts["sockets"] or trio.current_time() > deadline:
                gone = ("sockets", "online", "turn_timers")
                allowed = dict.fromkeys(gone, 0) | {
                    "tables": abandoned,
                    "table_timers": abandoned,
                }
                check_counts(self._report.findings, counts, allowed, "after the soak")
                return
            await trio.sleep(0.2)
