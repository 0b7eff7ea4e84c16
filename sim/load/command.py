"""`tableside sim load`."""

import math
from typing import Any

import click

from realtime.commands.options import Amount
from sim import invariants
from sim.crowd.parties import sockets_for
from sim.load.measuring import Measurement
from sim.load.messages import Job
from sim.options import SETTINGS, Shared, common_options, server_options, think_option
from sim.running import Trial, run_trial
from sim.target import require_descriptors


@click.command(context_settings=SETTINGS)
@click.option("--tables", type=click.IntRange(1, 100_000), default=50, help="Tables to fill.")
@think_option(50)
@click.option(
    "--seconds",
    type=Amount(0, 7 * 86_400, min_open=True),
    help="Play game after game for this long. Without it each table plays one.",
)
@click.option(
    "--spectators",
    type=click.IntRange(0, invariants.MAX_OBSERVERS),
    default=0,
    help="Sockets that only watch, at each table.",
)
@click.option("--workers", type=click.IntRange(1, 64), default=1, help="Processes for the bots.")
@common_options(["spades"])
@server_options
def load(
    tables: int,
    think_seconds: float,
    seconds: float | None,
    spectators: int,
    workers: int,
    **options: Any,
) -> None:
    """Fill tables with bots on real sockets, and measure the server."""
    shared = Shared(**options)
    workers = min(workers, tables)
    sockets = sum(sockets_for(shared.games.at(number), spectators) for number in range(tables))
    if shared.url is None:
        require_descriptors(sockets, ", or use fewer --tables")
    else:
        require_descriptors(math.ceil(sockets / workers), ", or use more --workers")

    async def measure(trial: Trial) -> None:
        jobs = [
            Job(
                trial.target.url,
                list(shared.games.given),
                (tables * number // workers, tables * (number + 1) // workers),
                think_seconds,
                spectators,
                endless=seconds is not None,
                seed=shared.seed + number,
            )
            for number in range(workers)
        ]
        await Measurement(trial, jobs, seconds).run()

    run_trial("load", shared, measure)
