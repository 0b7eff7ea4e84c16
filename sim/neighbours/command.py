"""`tableside sim neighbours`."""

import socket

import click
import trio

from realtime.commands.options import Amount
from realtime.runtime.pool import MIB
from realtime.runtime.refusal import OperatorError
from sim.neighbours import neighbour
from sim.neighbours.nuisances import NUISANCES
from sim.neighbours.people import NEWCOMER_ADDRESS
from sim.neighbours.trial import Trial
from sim.options import SETTINGS, json_option, seed_option
from sim.report import Report
from sim.report.terminal import conclude, live_progress
from sim.server_process import ServerProcess
from sim.target import require_descriptors


@click.command(context_settings=SETTINGS)
@click.argument("names", nargs=-1, metavar="[NUISANCE]...", type=click.Choice(list(NUISANCES)))
@click.option("--seconds", type=Amount(0, 600), default=4, help="How long each nuisance goes on.")
@click.option(
    "--without",
    type=click.Choice(["time", "space"]),
    help="Switch off one kind of fair share, to see the run fail.",
)
@seed_option
@json_option
def neighbours(
    names: tuple[str, ...], seconds: float, without: str | None, seed: int, as_json: bool
) -> None:
    """Time a table's moves while another address does its worst.

    Each NUISANCE, or every one, gets a new server on loopback with default settings.
    """
    require_descriptors(2 * neighbour.CONNECTIONS)
    _require_addresses()
    report = Report("neighbours", seed)
    with live_progress() as show:
        for name in names or NUISANCES:
            show(f"{name}: {NUISANCES[name].__doc__}")
            with ServerProcess(["--unshared", without] if without else []) as server:
                try:
                    figures = trio.run(Trial(name, server, report.findings).run, seconds, seed)
                except* Exception as group:
                    report.findings.failed(group)
                else:
                    report.figures[name] = {
                        "medianAddedMs": round(figures.median_added_wait * 1000, 1),
                        "worstAddedMs": round(figures.worst_added_wait * 1000, 1),
                        "newcomerMs": round(figures.newcomers_longest_wait * 1000),
                        "peakMb": figures.peak_memory // MIB,
                    }
                for error in server.logged_errors():
                    report.findings.error(f"{name}: {error}")
    conclude(report, as_json, None)


def _require_addresses() -> None:
    for address in (neighbour.ADDRESS, NEWCOMER_ADDRESS):
        try:
            socket.create_server((address, 0)).close()
        except OSError:
            raise OperatorError(
                f"This needs the loopback address {address}. "
                f"On macOS, add it with: sudo ifconfig lo0 alias {address}"
            ) from None
