"""`tableside sim race`."""

from pathlib import Path

import click

from sim.options import SETTINGS, common_options, server_options
from sim.race.meeting import hold_meeting
from sim.report import Report
from sim.report.terminal import conclude
from sim.running import Trial, run_trial
from sim.scripts import BUILT_IN, Repertoire
from sim.target import open_network, require_descriptors


@click.command(context_settings=SETTINGS)
@click.option("--rounds", type=click.IntRange(1, 10**6), default=10, help="Each runs every race.")
@click.option("--racers", type=click.IntRange(2, 2000), default=30, help="Requests in one race.")
@common_options(BUILT_IN)
@server_options
def race(
    rounds: int,
    racers: int,
    games: Repertoire,
    seed: int,
    as_json: bool,
    report_path: Path | None,
    url: str | None,
    admin_token: str | None,
) -> None:
    """Release crowds at one instant on a seat, a link, a turn, a wallet and more."""
    require_descriptors(racers, ", or use fewer --racers")

    async def run(trial: Trial) -> None:
        # One more, for the host who leaves or ends the table meanwhile.
        async with open_network(trial.target.url, racers + 1) as network:
            await hold_meeting(trial, network, rounds, racers)

    report = Report("race", seed)
    run_trial(report, games, url, admin_token, run)
    conclude(report, as_json, report_path)
