"""The same play on each server, in rounds."""

import time
from collections.abc import Iterator

import click
import msgspec

from bench.driver import drive
from bench.processes import BenchError
from bench.servers import TITLES, fresh_server
from bench.window import Load, Window

TARGET_LOAD = 2500
SEATS = 4
# This share of the tables plays first, to compile the code and grow the heap to its working size.
WARM_SHARE = 10
WARM_SECONDS = 3.0


class Plan(msgspec.Struct, rename="camel"):
    servers: list[str]
    loads: list[Load]
    tables: int
    rounds: int
    seconds: float
    serve_options: list[str]


class Trial(msgspec.Struct, rename="camel"):
    """One life of one server."""

    server: str
    tables: int
    empty_bytes: int
    warm_tables: int
    warm_bytes: int
    windows: list[Window]

    def bytes_per_added_socket(self, window: Window) -> float:
        added = (self.tables - self.warm_tables) * SEATS
        return (window.resident_bytes - self.warm_bytes) / added

    def bytes_per_socket_from_empty(self, window: Window) -> float:
        return (window.resident_bytes - self.empty_bytes) / (self.tables * SEATS)


def run_trials(plan: Plan) -> Iterator[Trial | str]:
    """Each trial, or why it failed. Every other round is in reverse, so that drift cancels."""
    for number in range(plan.rounds):
        for name in reversed(plan.servers) if number % 2 else plan.servers:
            label, started = f"Round {number + 1}, {TITLES[name]}", time.monotonic()
            try:
                yield _run_trial(name, plan)
            except BenchError as error:
                yield f"{label}: {error.message}"
            click.echo(f"{label}: {time.monotonic() - started:.0f} s", err=True)


def _run_trial(name: str, plan: Plan) -> Trial:
    with fresh_server(name, plan.serve_options) as server, drive(server, name) as driver:
        empty_bytes = server.process.resident_bytes()
        warm_tables = plan.tables // WARM_SHARE
        driver.open_tables(warm_tables)
        warm_bytes = driver.measure(TARGET_LOAD, WARM_SECONDS).resident_bytes
        driver.open_tables(plan.tables - warm_tables)
        driver.ask("stagger")
        windows = [driver.measure(load, plan.seconds) for load in plan.loads]
    return Trial(name, plan.tables, empty_bytes, warm_tables, warm_bytes, windows)
