"""`python -m bench`: Tableside against its peers."""

import math

import click
import msgspec

from bench import markdown, node
from bench.comparison import LIGHT_LOAD, TARGET_LOAD, Plan
from bench.plot import plot
from bench.processes import OUT, BenchError, clean_up_on_signals
from bench.report import report
from bench.results import Results
from bench.run import run
from bench.servers import TITLES
from bench.window import FLAT_OUT, Load
from realtime.commands.options import Amount

LATEST = OUT / "latest.json"
# Flat out comes last, since it alone lets the tables drift apart.
LOADS: tuple[Load, ...] = (0, LIGHT_LOAD, TARGET_LOAD, FLAT_OUT)
TARGET_LOADS: tuple[Load, ...] = (LIGHT_LOAD, TARGET_LOAD)
GAMES = 100
FULL_SECONDS, COMPARISON_SECONDS = 590, 295


def _read_load(text: str) -> Load:
    if text != FLAT_OUT and not text.isdecimal():
        raise ValueError(f"{text!r} is neither a whole number nor {FLAT_OUT}")
    return FLAT_OUT if text == FLAT_OUT else int(text)


@click.command()
@click.option("--quick", is_flag=True, help="One round.")
@click.option("--comparison", is_flag=True, help="Only what the targets need.")
@click.option("-s", "--server", "servers", type=click.Choice(list(TITLES)), multiple=True)
@click.option(
    "-l", "--load", "loads", type=_read_load, multiple=True, metavar="N|max", help="Moves a second."
)
@click.option("--tables", type=click.IntRange(10, 4500), default=1000, show_default=True)
@click.option("--rounds", type=click.IntRange(1, 100), help="[default: as many as fit, up to 3]")
@click.option("--seconds", type=Amount(1, 600), default=4, show_default=True, help="Of a window.")
@click.option("--games", type=click.IntRange(0, 1000), help=f"Whole games.  [default: {GAMES}]")
@click.option("--serve-option", "serve_options", multiple=True, help="For `tableside serve`.")
@click.option("--update-docs", is_flag=True, help="Put the tables and the plot in the docs.")
@click.option("--last", is_flag=True, help="Measure nothing: report the last whole comparison.")
def main(
    quick: bool,
    comparison: bool,
    servers: tuple[str, ...],
    loads: tuple[Load, ...],
    tables: int,
    rounds: int | None,
    seconds: float,
    games: int | None,
    serve_options: tuple[str, ...],
    update_docs: bool,
    last: bool,
) -> None:
    """Play the same Spades on each server, and compare the cost. -s and -l may be repeated."""
    clean_up_on_signals()
    plan = Plan(
        servers=list(dict.fromkeys(servers or TITLES)),
        loads=list(dict.fromkeys(loads or (TARGET_LOADS if comparison else LOADS))),
        tables=tables,
        rounds=rounds or (1 if quick else 3),
        seconds=seconds,
        serve_options=list(serve_options),
        games=games if games is not None else 0 if comparison or loads else GAMES,
    )
    whole = not (servers or loads or serve_options)
    if update_docs and not whole:
        raise click.UsageError("The docs take a run of every server and load, on default settings.")
    allowed = math.inf if rounds else COMPARISON_SECONDS if comparison else FULL_SECONDS
    results = _read_last() if last else _measure(plan, "latest" if whole else "partial", allowed)
    click.echo(report(results))
    if results.missing_trials or results.failures:
        raise BenchError("Some trials failed or never ran.")
    if update_docs:
        markdown.publish("comparison", report(results))
        markdown.PAGE.with_suffix(".svg").write_text(plot(results))


def _read_last() -> Results:
    if not LATEST.exists():
        raise BenchError(f"There is no {LATEST} yet.")
    return msgspec.json.decode(LATEST.read_bytes(), type=Results)


def _measure(plan: Plan, name: str, seconds: float) -> Results:
    node.install()
    OUT.mkdir(exist_ok=True)
    results = run(plan, OUT / f"{name}.json", seconds)
    (OUT / f"{name}.svg").write_text(plot(results))
    return results


if __name__ == "__main__":
    main()
