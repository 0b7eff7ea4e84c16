"""`tableside sim replay`."""

import sys
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from realtime.commands.options import Amount
from realtime.runtime.refusal import OperatorError
from sim.findings import Findings
from sim.options import SETTINGS, Shared, common_options, spread_options, think_option
from sim.replay.jobs import Outcome, Series, try_seed, try_seed_in_worker
from sim.replay.run import Run
from sim.replay.totals import Totals
from sim.report import Report
from sim.report.terminal import ShowProgress, conclude, live_progress
from sim.scripts import BUILT_IN
from sim.spread import Lost, open_spread

_SIZES = ("hours", "tables", "competitions")


@click.command(context_settings=SETTINGS)
@click.option("--runs", type=click.IntRange(1, 10**6), default=1, help="Seeds to try, in a row.")
@click.option(
    "--scenes",
    is_flag=True,
    help="Give each seed one small table or competition. "
    "Several runs do so anyway, unless you give --hours, --tables or --competitions.",
)
@click.option("--keep-going", is_flag=True, help="Go on past seeds that fail, and list them.")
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
@spread_options
@common_options(BUILT_IN)
@click.pass_context
def replay(
    context: click.Context,
    /,
    runs: int,
    scenes: bool,
    keep_going: bool,
    hours: float,
    tables: int,
    competitions: int,
    think_seconds: float,
    workers: int | None,
    cluster: str | None,
    **options: Any,
) -> None:
    """Run the real core on a mock clock, with faults drawn from a seed.

    One seed always gives the same run. The runs start at --seed, and stop at the first that fails.
    """
    shared = Shared(**options)
    sized = [n for n in _SIZES if context.get_parameter_source(n) is not ParameterSource.DEFAULT]
    if scenes and sized:
        raise click.UsageError(f"A scene draws its own size. Leave --{sized[0]} out.")
    if not (tables or competitions):
        raise click.UsageError("With no --tables and no --competitions, nothing would be played.")
    scenes = scenes or (runs > 1 and not sized)
    series = Series(tuple(shared.games.given), tables, hours, think_seconds, competitions, scenes)
    size = f"--hours {hours} --tables {tables} --competitions {competitions}"
    arguments = f"{'--scenes' if scenes else size} --think {1000 * think_seconds:.12g}"
    report = Report("replay", shared.seed)
    totals = Totals(report, f"{arguments} {shared.games.arguments}", several=runs > 1)
    seeds = range(shared.seed, shared.seed + runs)
    # A plug-in may print.
    with redirect_stdout(sys.stderr), live_progress() as show:
        if workers is None and cluster is None:
            tried = _here(series, seeds, show)
        else:
            tried = _spread(series, seeds, workers, cluster)
        try:
            with closing(tried), _keeping_report(totals, report):
                for seed, outcome in tried:
                    totals.add(seed, outcome)
                    show(f"{totals.runs:,} of {runs:,} runs: {report.findings}")
                    if problems := outcome.findings.problems():
                        if not keep_going:
                            break
                        click.echo(f"Seed {seed} failed. {problems[0]}", err=True)
        except* KeyboardInterrupt:
            if not totals.runs:
                report.findings.error("Ctrl-C came before any seed had run to its end.")
            report.figures["interrupted"] = True
    conclude(report, shared.as_json, shared.report_path)


@contextmanager
def _keeping_report(totals: Totals, report: Report) -> Iterator[None]:
    """If the cluster is lost, the seeds that it finished are still worth their report."""
    try:
        yield
    except OperatorError as error:
        if not totals.runs:
            raise
        report.findings.failed(error)


def _here(series: Series, seeds: range, show: ShowProgress) -> Generator[tuple[int, Outcome]]:
    """In this very process, where a debugger or a profiler can follow it."""

    def show_run(run: Run) -> None:
        number, minutes = run.seed - seeds.start + 1, run.played_seconds / 60
        show(f"Run {number:,} of {len(seeds):,}, minute {minutes:.0f}: {run.findings}")

    for seed in seeds:
        yield seed, try_seed(series, seed, show_run)


def _spread(
    series: Series, seeds: range, workers: int | None, cluster: str | None
) -> Generator[tuple[int, Outcome]]:
    with open_spread(workers, cluster, series.games) as spread:
        for seed, outcome in spread.map(partial(try_seed_in_worker, series), seeds):
            if isinstance(outcome, Lost):
                findings = Findings()
                findings.error(f"Seed {seed} {outcome.reason}.")
                outcome = Outcome(findings)
            yield seed, outcome
