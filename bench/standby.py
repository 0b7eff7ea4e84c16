"""How long a takeover lasts, and what PostgreSQL costs the server.

    python -m bench.standby [--tables N] [--rate N] [--rounds N]

It prints a report in Markdown. The method is in docs/performance.md.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from statistics import median
from typing import Any, NamedTuple

import click
import msgspec
import psutil

from bench import markdown, node
from bench.processes import BenchError, Child, clean_up_on_signals, spawn
from bench.setting import current_setting
from bench.targets import Target, verdicts
from bench.window import RATE_TOLERANCE
from realtime.runtime.refusal import OperatorError
from sim.pair import faults
from sim.pair.haproxy import HaproxyProcess, pair_configuration
from sim.pair.servers import Pair, open_pair
from sim.postgres import PostgresProcess, free_port
from sim.server_process import ServerProcess
from sim.target import require_descriptors

SERVE = ["--no-rate-limits"]
WINDOWS = 3
WINDOW_SECONDS = 5.0
LEAD_IN_SECONDS = 1.0

Fault = Callable[[Pair], AbstractContextManager[None]]


class Riders:
    """Steers js/riders.js."""

    def __init__(self, process: Child) -> None:
        self._process = process

    def ask(self, command: str, **args: object) -> Any:
        self._process.write_line(msgspec.json.encode({"command": command, **args}))
        return msgspec.json.decode(self._process.read_line())

    @contextmanager
    def playing(self, rate: float) -> Iterator[None]:
        self.ask("play", rate=rate)
        time.sleep(LEAD_IN_SECONDS)
        self.ask("mark")
        yield
        self.ask("rest")
        self.ask("recover")


class Cost(NamedTuple):
    rate: float
    # By process.
    microseconds_a_move: dict[str, float]


class Outage(NamedTuple):
    until_served: float
    longest_wait: float


@contextmanager
def seated(url: str, tables: int) -> Iterator[Riders]:
    with spawn("The driver", node.node_command("riders.js", url)) as process:
        riders = Riders(process)
        riders.ask("open", count=tables)
        yield riders


@contextmanager
def on_sqlite(tables: int) -> Iterator[tuple[Riders, int]]:
    """Behind the same proxy as the pair, with nothing at its second address."""
    port = free_port()
    with (
        ServerProcess([*SERVE, "--trusted-proxies", "127.0.0.1"]) as server,
        HaproxyProcess(pair_configuration(port, [server.port, free_port()]), port),
        seated(f"http://127.0.0.1:{port}", tables) as riders,
    ):
        yield riders, server.pid


def cpu_seconds(pid: int) -> float:
    parent = psutil.Process(pid)
    times = [process.cpu_times() for process in (parent, *parent.children(recursive=True))]
    return sum(t.user + t.system + t.children_user + t.children_system for t in times)


def measure_cost(riders: Riders, rate: float, pids: Mapping[str, int]) -> Cost:
    with riders.playing(rate):
        began, before = time.monotonic(), {name: cpu_seconds(pid) for name, pid in pids.items()}
        time.sleep(WINDOW_SECONDS)
        used = {name: cpu_seconds(pid) - before[name] for name, pid in pids.items()}
        moves, seconds = riders.ask("mark")["moves"], time.monotonic() - began
    if not moves:
        raise BenchError("No move was made.")
    return Cost(moves / seconds, {name: 1e6 * each / moves for name, each in used.items()})


def measure_outage(riders: Riders, rate: float, pair: Pair, fault: Fault) -> Outage:
    with riders.playing(rate):
        began = time.monotonic()
        with fault(pair):
            until_served = time.monotonic() - began
            riders.ask("recover")
        pair.settle()
    return Outage(until_served, riders.ask("mark")["longestWaitMs"] / 1000)


def report(
    rate: float, costs: list[tuple[Cost, Cost]], outages: Mapping[str, list[Outage]]
) -> list[str]:
    def slowest(*names: str) -> float:
        return max(outage.until_served for name in names for outage in outages[name])

    slowest_rate = min(cost.rate for both in costs for cost in both)
    doubt = "the rate fell short" if slowest_rate < rate * RATE_TOLERANCE else None
    windows = [lite.microseconds_a_move | ours.microseconds_a_move for lite, ours in costs]
    ratio = median(each["server on PostgreSQL"] / each["server on SQLite"] for each in windows)
    deploy_wait = max(outage.longest_wait for outage in outages["deploy"])
    targets = [
        Target("`kill -9`, until the standby serves, s", slowest("kill"), 5),
        Target("Frozen or cut off, until the standby serves, s", slowest("frozen", "cut off"), 15),
        Target("A deploy: the longest that any player waits, s", deploy_wait, 5),
        Target("The server's CPU a move, PostgreSQL over SQLite", ratio, 1.2, doubt),
    ]
    times = [
        (name, *(", ".join(map(markdown.number, column)) for column in zip(*each, strict=True)))
        for name, each in outages.items()
    ]
    cpu = [(name, ", ".join(f"{each[name]:.0f}" for each in windows)) for name in windows[0]]
    return [
        verdicts(targets),
        markdown.table(["Fault", "Until the standby serves, s", "Longest wait, s"], times),
        markdown.table(["Process", "CPU a move in each window, µs"], cpu),
    ]


def run(tables: int, rate: float, rounds: int) -> list[str]:
    # The proxy has two for each player.
    require_descriptors(8 * tables + 1000, ", or use fewer --tables")
    with ExitStack() as cleanup:
        database = cleanup.enter_context(PostgresProcess())
        pair = cleanup.enter_context(open_pair([database.port], database.password, SERVE))
        click.echo("Seating the tables", err=True)
        riders = cleanup.enter_context(seated(pair.url, tables))
        pids = {
            "server on PostgreSQL": pair.active.server.pid,
            "standby": pair.standby.server.pid,
            "PostgreSQL": int(database.sql("SELECT pg_read_file('postmaster.pid')").split()[0]),
        }
        with on_sqlite(tables) as (others, pid):
            click.echo("Measuring CPU", err=True)
            alone = {"server on SQLite": pid}
            costs = [
                (measure_cost(others, rate, alone), measure_cost(riders, rate, pids))
                for _ in range(WINDOWS)
            ]
        plan: list[tuple[str, Fault]] = [("kill", faults.kill), ("deploy", faults.deploy)] * rounds
        outages = defaultdict(list)
        for name, fault in [*plan, ("frozen", faults.freeze), ("cut off", faults.silence)]:
            outages[name].append(measure_outage(riders, rate, pair, fault))
            click.echo(f"{name}: {outages[name][-1].until_served:.1f} s", err=True)
        for server in pair.servers:
            if problems := server.crashes + server.logged_errors():
                raise BenchError(problems[0])
    return report(rate, costs, outages)


@click.command(context_settings={"show_default": True})
@click.option("--tables", type=click.IntRange(1, 3000), default=1000)
@click.option(
    "--rate", type=click.IntRange(1, 10_000), show_default="half the tables", help="Moves a second."
)
@click.option("--rounds", type=click.IntRange(1, 10), default=2, help="Kills, and as many deploys.")
def main(tables: int, rate: float | None, rounds: int) -> None:
    """Measure takeovers, and the cost of PostgreSQL."""
    clean_up_on_signals()
    node.install()
    rate = rate or tables / 2
    try:
        sections = run(tables, rate, rounds)
    except OperatorError as error:
        raise BenchError(str(error)) from None
    heading = f"{tables:,} tables, {rate:,g} moves a second. {current_setting().sentence()}"
    click.echo("\n\n".join([heading, *sections]))


if __name__ == "__main__":
    main()
