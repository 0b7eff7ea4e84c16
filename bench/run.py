"""One run: each measurement in turn, within the time that there is."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from bench import node, self_check
from bench.comparison import Plan, run_trial
from bench.long_play import bytes_by_hand, whole_games
from bench.processes import BenchError
from bench.results import Results
from bench.servers import PEERS, TABLESIDE, TITLES
from bench.setting import current_setting

# A round may take this much longer than the one before.
ROUND_MARGIN = 1.05


def run(plan: Plan, path: Path, seconds: float) -> Results:
    """A round after the first is left out if it would end more than `seconds` from now."""
    deadline = time.monotonic() + seconds
    if peers := [server for server in plan.servers if server in PEERS]:
        self_check.check(peers)
    results = Results(current_setting(), node.versions(), plan)

    @contextmanager
    def step(label: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        except BenchError as error:
            results.failures.append(f"{label}: {error.message}")
        click.echo(f"{label}: {time.monotonic() - started:.0f} s", err=True)
        # So that an interrupted run keeps what it has.
        path.write_bytes(results.to_json())

    if TABLESIDE in plan.servers:
        with step("Bytes by hand"):
            results.bytes_by_hand = bytes_by_hand(plan)
    for name in plan.servers if plan.games else []:
        with step(f"Whole games, {TITLES[name]}"):
            results.whole_games[name] = whole_games(name, plan)
    for number in range(1, plan.rounds + 1):
        began = time.monotonic()
        # Every other round is in reverse, so that drift cancels.
        for name in plan.servers if number % 2 else reversed(plan.servers):
            with step(f"Round {number}, {TITLES[name]}"):
                results.trials.append(run_trial(name, plan))
        now = time.monotonic()
        if now + (now - began) * ROUND_MARGIN > deadline:
            plan.rounds = number
            break
    path.write_bytes(results.to_json())
    return results
