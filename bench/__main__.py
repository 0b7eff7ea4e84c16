"""`python -m bench`: Tableside against its peers."""

import click
import msgspec

from bench import markdown, node, self_check
from bench.comparison import TARGET_LOAD, Plan, Trial, run_trials
from bench.plot import plot
from bench.processes import OUT, BenchError, clean_up_on_signals
from bench.report import report
from bench.results import Results
from bench.servers import PEERS, TITLES
from bench.setting import current_setting
from bench.window import FLAT_OUT, Load
from realtime.commands.options import Amount

LATEST = OUT / "latest.json"
# Flat out comes last, since it alone lets the tables drift apart.
LOADS: tuple[Load, ...] = (0, 500, TARGET_LOAD, FLAT_OUT)


def _read_load(text: str) -> Load:
    if text != FLAT_OUT and not text.isdecimal():
        raise ValueError(f"{text!r} is neither a whole number nor {FLAT_OUT}")
    return FLAT_OUT if text == FLAT_OUT else int(text)


@click.command()
@click.option("--quick", is_flag=True, help="One round, with shorter windows.")
@click.option("-s", "--server", "servers", type=click.Choice(list(TITLES)), multiple=True)
@click.option(
    "-l", "--load", "loads", type=_read_load, multiple=True, metavar="N|max", help="Moves a second."
)
@click.option("--tables", type=click.IntRange(10, 4500), default=1000, show_default=True)
@click.option("--rounds", type=click.IntRange(1, 100), help="[default: 3]")
@click.option("--seconds", type=Amount(1, 600), help="Of each window.  [default: 8]")
@click.option("--serve-option", "serve_options", multiple=True, help="For `tableside serve`.")
@click.option("--update-docs", is_flag=True, help="Put the tables and the plot in the docs.")
@click.option("--last", is_flag=True, help="Measure nothing: report the last whole comparison.")
def main(
    quick: bool,
    servers: tuple[str, ...],
    loads: tuple[Load, ...],
    tables: int,
    rounds: int | None,
    seconds: float | None,
    serve_options: tuple[str, ...],
    update_docs: bool,
    last: bool,
) -> None:
    """Play the same Spades on each server, and compare the cost. -s and -l may be repeated."""
    clean_up_on_signals()
    plan = Plan(
        servers=list(dict.fromkeys(servers or TITLES)),
        loads=list(dict.fromkeys(loads or LOADS)),
        tables=tables,
        rounds=rounds or (1 if quick else 3),
        seconds=seconds or (5 if quick else 8),
        serve_options=list(serve_options),
    )
    whole = not (servers or loads or serve_options)
    if update_docs and not whole:
        raise click.UsageError("The docs take a run of every server and load, on default settings.")
    results = _read_last() if last else _measure(plan, "latest" if whole else "partial")
    click.echo(report(results))
    if results.missing_trials:
        raise BenchError("Some trials failed or never ran.")
    if update_docs:
        markdown.publish("comparison", report(results))
        markdown.PAGE.with_suffix(".svg").write_text(plot(results))


def _read_last() -> Results:
    if not LATEST.exists():
        raise BenchError(f"There is no {LATEST} yet.")
    return msgspec.json.decode(LATEST.read_bytes(), type=Results)


def _measure(plan: Plan, name: str) -> Results:
    node.install()
    if peers := [server for server in plan.servers if server in PEERS]:
        self_check.check(peers)
    OUT.mkdir(exist_ok=True)
    results = Results(current_setting(), node.versions(), plan)
    for outcome in run_trials(plan):
        if isinstance(outcome, Trial):
            results.trials.append(outcome)
        else:
            results.failures.append(outcome)
        # After each trial, so that an interrupted run keeps what it has.
        (OUT / f"{name}.json").write_bytes(results.to_json())
    (OUT / f"{name}.svg").write_text(plot(results))
    return results


if __name__ == "__main__":
    main()
