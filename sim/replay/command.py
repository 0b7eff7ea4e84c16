"""`tableside sim replay`."""

import gc
import hashlib
import sys
from collections import Counter
from contextlib import redirect_stdout
from typing import Any

import click

from realtime.commands.options import Amount
from sim.options import SETTINGS, Shared, common_options, think_option
from sim.replay.run import Plan, Run, run_seed
from sim.report import Report
from sim.report.terminal import conclude, live_progress
from sim.scripts import BUILT_IN


@click.command(context_settings=SETTINGS)
@click.option("--runs", type=click.IntRange(1, 10**6), default=1, help="Seeds to try, in a row.")
@click.option(
    "--hours", type=Amount(0.001, 24 * 7), default=1.0, help="Simulated hours of play under faults."
)
@click.option("--tables", type=click.IntRange(0, 1000), default=10, help="Tables to keep in play.")
@click.option(
    "--competitions",
    type=click.IntRange(0, 100),
    default=4,
    help="To keep in play: a freezeout, a round-robin, a league and the queue, in turn.",
)
# With no time to think, the mock clock would never move.
@think_option(5000, least=1)
@common_options(BUILT_IN)
def replay(
    runs: int, hours: float, tables: int, competitions: int, think_seconds: float, **options: Any
) -> None:
    """Run the real core on a mock clock, with faults drawn from a seed.

    One seed always gives the same run. It stops at the first seed that fails.
    """
    shared = Shared(**options)
    seed = shared.seed
    if not (tables or competitions):
        raise click.UsageError("With no --tables and no --competitions, nothing would be played.")
    plan = Plan(shared.games, tables, hours, think_seconds, competitions)
    report = Report("replay", seed)
    # The collector would otherwise walk every imported module again and again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    totals = _Totals(report, plan, runs)
    # A plug-in may print.
    with redirect_stdout(sys.stderr), live_progress() as show:

        def show_run(run: Run) -> None:
            minutes = run.played_seconds / 60
            show(f"Run {run.seed - seed + 1} of {runs}, minute {minutes:.0f}: {run.findings}")

        try:
            for number in range(runs):
                totals.add(run_seed(plan, seed + number, show_run))
                if not report.findings.ok:
                    break
        except* KeyboardInterrupt:
            if "runs" not in report.figures:
                report.findings.error("Ctrl-C came before any seed had run to its end.")
            report.figures["interrupted"] = True
    conclude(report, shared.as_json, shared.report_path)


class _Totals:
    def __init__(self, report: Report, plan: Plan, runs: int) -> None:
        self._report = report
        self._plan = plan
        self._several = runs > 1
        self._runs = 0
        self._played = self._wall = 0.0
        self._faults: Counter[str] = Counter()
        self._reached: Counter[str] = Counter()
        self._digest = hashlib.sha256()

    def add(self, run: Run) -> None:
        report, plan = self._report, self._plan
        self._runs += 1
        self._played += run.played_seconds
        self._wall += run.wall_seconds
        self._faults += run.trace.faults
        self._reached += run.reached
        self._digest.update(run.trace.digest)
        report.findings.add(run.findings)
        report.figures |= {
            "runs": self._runs,
            "digest": self._digest.hexdigest()[:32],
            "simulatedHours": round(self._played / 3600, 2),
            "seconds": round(self._wall, 2),
            "speedup": round(self._played / self._wall),
            "faults": dict(sorted(self._faults.items())),
            "reached": dict(sorted(self._reached.items())),
        }
        if self._several:
            report.x_label = "run"
            report.plot("Moves", self._runs, run.findings.moves)
            report.plot("Faults", self._runs, run.trace.faults.total())
        else:
            report.x_label = "simulated minutes"
            for seconds, moves, faults in run.samples:
                report.plot("Moves so far", seconds / 60, moves)
                report.plot("Faults so far", seconds / 60, faults)
        if not run.findings.ok:
            report.last_steps = run.trace.last_steps()
            report.figures["repeatWith"] = (
                f"tableside sim replay --seed {run.seed} --hours {plan.hours} "
                f"--tables {plan.tables} --think {1000 * plan.think_seconds:.12g} "
                f"--competitions {plan.competitions} {plan.games.arguments}"
            )
