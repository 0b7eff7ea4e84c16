"""`tableside sim classroom`."""

import click

from realtime.commands.options import Amount
from sim.classroom.day import Plan, run_day
from sim.classroom.pupils import GRADES
from sim.options import SETTINGS, json_option, seed_option
from sim.report.terminal import conclude, live_progress


@click.command(context_settings=SETTINGS)
@click.option("--bots", type=click.IntRange(len(GRADES), 100), default=30, help="Bots with keys.")
@click.option("--hours", type=Amount(1, 240), default=24, help="Simulated time.")
@click.option("--restarts", type=click.IntRange(1, 1000), default=24, help="About how many.")
@click.option("--one-owner", is_flag=True, help="One player makes every key.")
@seed_option
@json_option
def classroom(
    bots: int, hours: float, restarts: int, one_owner: bool, seed: int, as_json: bool
) -> None:
    """Rank bots of known strength by the queue and a round-robin, on a simulated clock."""
    with live_progress() as show:
        report = run_day(Plan(bots, hours, restarts, one_owner), seed, show)
    conclude(report, as_json, None)
