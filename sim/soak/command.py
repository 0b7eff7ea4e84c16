"""`tableside sim soak`."""

import math
from typing import Any

import click

from realtime.commands.options import Amount
from sim.crowd.parties import sockets_for
from sim.options import (
    SETTINGS,
    Shared,
    common_options,
    crowd_options,
    server_options,
    think_option,
)
from sim.running import Trial, run_trial
from sim.scripts import BUILT_IN
from sim.soak.pair_soak import FAULT_FIGURES, KINDS, soak_pair
from sim.soak.soaking import FIGURES, Soak
from sim.target import require_descriptors

# Second tabs and spectators at one table.
EXTRA_SOCKETS = 4


@click.command(context_settings=SETTINGS)
@click.option(
    "--seconds", type=Amount(0, min_open=True), help="How long. Without it, until Ctrl-C."
)
@click.option(
    "--kill-every",
    type=Amount(0.5, 86_400),
    help="SIGKILL the server after about this many seconds of running, again and again.",
)
@click.option(
    "--faults",
    type=click.IntRange(1, 100_000),
    help="Run a pair of servers on PostgreSQL, behind HAProxy, through this many faults.",
)
@click.option(
    "--fault",
    "kinds",
    type=click.Choice(list(KINDS), case_sensitive=False),
    multiple=True,
    help="With --faults: only this kind. May be repeated.",
)
@click.option("--tables", type=click.IntRange(1, 2000), default=20, help="Tables to keep in play.")
@think_option(50)
@crowd_options([*FIGURES, *FAULT_FIGURES])
@common_options(BUILT_IN)
@server_options
def soak(
    seconds: float | None,
    kill_every: float | None,
    faults: int | None,
    kinds: tuple[str, ...],
    tables: int,
    think_seconds: float,
    **options: Any,
) -> None:
    """Play on and on while people come, go and stall, and watch for leaks."""
    shared = Shared(**options).customised()
    if kill_every and shared.url:
        raise click.UsageError("--kill-every needs a server of our own. Leave --url out.")
    if faults and (shared.url or seconds or kill_every):
        raise click.UsageError(
            "--faults starts its own servers, and ends after the last fault. "
            "Leave out --url, --seconds and --kill-every."
        )
    if kinds and not faults:
        raise click.UsageError("--fault needs --faults, which says how many.")
    sockets = sum(sockets_for(shared.games.at(number), EXTRA_SOCKETS) for number in range(tables))
    require_descriptors(sockets, ", or use fewer --tables")
    if faults:
        soak_pair(shared, faults, kinds or list(KINDS), tables, think_seconds)

    async def run(trial: Trial) -> None:
        await Soak(trial, seconds or math.inf, kill_every).run(tables, think_seconds)

    run_trial("soak", shared, run)
