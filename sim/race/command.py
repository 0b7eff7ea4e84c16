"""`tableside sim race`."""

from typing import Any

import click

from sim.options import SETTINGS, Shared, common_options, server_options
from sim.race.meeting import Meeting
from sim.running import Trial, run_trial
from sim.scripts import BUILT_IN
from sim.target import open_network, require_descriptors


@click.command(context_settings=SETTINGS)
@click.option("--rounds", type=click.IntRange(1, 10**6), default=10, help="Each runs every race.")
@click.option("--racers", type=click.IntRange(2, 2000), default=30, help="Requests in one race.")
@common_options(BUILT_IN)
@server_options
def race(rounds: int, racers: int, **options: Any) -> None:
    """Release crowds at one instant on a seat, a link, a turn, a wallet and more."""
    require_descriptors(racers, ", or use fewer --racers")

    async def run(trial: Trial) -> None:
        # One more, for the host who leaves or ends the table meanwhile.
        async with open_network(trial.target.url, racers + 1) as network:
            await Meeting(trial, network).run(rounds, racers)

    run_trial("race", Shared(**options), run)
