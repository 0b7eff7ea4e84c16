"""`tableside sim load`."""

from typing import Any

import click

from realtime.commands.options import Amount
from sim import invariants
from sim.crowd.parties import sockets_for
from sim.load.measuring import FIGURES, Measurement
from sim.load.messages import Job
from sim.options import (
    SETTINGS,
    Shared,
    common_options,
    crowd_options,
    server_options,
    spread_options,
    think_option,
)
from sim.running import Trial, run_trial
from sim.spread import open_spread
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
@spread_options
@crowd_options(FIGURES)
@common_options(["spades"])
@server_options
def load(
    tables: int,
    think_seconds: float,
    seconds: float | None,
    spectators: int,
    workers: int | None,
    cluster: str | None,
    **options: Any,
) -> None:
    """Fill tables with bots on real sockets, and measure the server."""
    shared = Shared(**options).customised()
    if shared.url is None:
        sockets = sum(sockets_for(shared.games.at(number), spectators) for number in range(tables))
        require_descriptors(sockets, ", or use fewer --tables")

    async def measure(trial: Trial) -> None:
        count = min(spread.size, tables)
        jobs = [
            Job(
                number,
                trial.target.url,
                list(shared.games.given),
                shared.settings,
                shared.bot,
                (tables * number // count, tables * (number + 1) // count),
                think_seconds,
                spectators,
                endless=seconds is not None,
                seed=shared.seed + number,
            )
            for number in range(count)
        ]
        await Measurement(trial, spread, jobs, seconds).run()

    files = [*shared.games.given, *filter(None, [shared.bot])]
    with open_spread(workers, cluster, files) as spread:
        if shared.url is None and not spread.on_this_machine:
            raise click.UsageError(
                "The cluster's machines cannot reach a server on this one's loopback. "
                "Start a server that they can reach, and give its --url."
            )
        run_trial("load", shared, measure)
