"""How long the tabletop's largest jobs hold up moves at another table.

    python bench/tabletop_stall.py [--rounds N] [--json]

It starts a server on a new data folder. One player at a small table drags a card
without pause, each move timed until another sees it, while another process gives the
server one large job at a time. Each job is followed by an equal time with no job, so that the
machine's own noise is measured in the same run.
"""

import json
import multiprocessing
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import click
from websockets.sync.client import ClientConnection

from bench.processes import clean_up_on_signals
from bench.servers import TABLESIDE, fresh_server
from bench.tabletop_jobs import JOBS, Span, open_socket


class Rally:
    """Two players at a small table, and when each of their moves left and arrived."""

    def __init__(self, sender: ClientConnection, receiver: ClientConnection) -> None:
        self._sockets = sender, receiver
        self._moves: list[Span] = []

    def play_until(self, done: Callable[[], bool]) -> None:
        sender, receiver = self._sockets
        while not done():
            patch = {"pieces": {"coin": {"kind": "token", "position": [len(self._moves), 0, 0]}}}
            sent = time.monotonic()
            sender.send(json.dumps({"type": "update", "value": patch}))
            while "pieces" not in json.loads(receiver.recv())["value"]:
                pass
            self._moves.append((sent, time.monotonic()))

    def rest(self, seconds: float) -> Span:
        start = time.monotonic()
        self.play_until(lambda: time.monotonic() > start + seconds)
        return start, start + seconds

    def slowest_ms(self, span: Span) -> float:
        start, end = span
        return 1000 * max(got - sent for sent, got in self._moves if sent < end and got > start)


def measure(url: str, rounds: int) -> dict[str, dict[str, float]]:
    results = {}
    context = multiprocessing.get_context("spawn")
    with (
        ProcessPoolExecutor(1, context) as pool,
        open_socket(url, "rally", "ann") as sender,
        open_socket(url, "rally", "bob") as receiver,
    ):
        rally = Rally(sender, receiver)
        for name, job in JOBS.items():
            loaded, quiet = [], []
            for _ in range(rounds):
                future = pool.submit(job, url)
                rally.play_until(future.done)
                start, end = future.result()
                loaded.append(rally.slowest_ms((start, end)))
                quiet.append(rally.slowest_ms(rally.rest(end - start)))
            results[name] = {
                "median_ms": statistics.median(loaded),
                "worst_ms": max(loaded),
                "quiet_median_ms": statistics.median(quiet),
                "quiet_worst_ms": max(quiet),
            }
    return results


@click.command()
@click.option("--rounds", type=click.IntRange(1, 100), default=10, show_default=True)
@click.option("--json", "as_json", is_flag=True)
def main(rounds: int, as_json: bool) -> None:
    """Print the slowest move during each job: its median over the rounds, and its worst."""
    clean_up_on_signals()
    with fresh_server(TABLESIDE) as server:
        results = measure(server.url, rounds)
        # Killed, it would leave its worker pool to warn of leaked semaphores.
        server.process.stop()
    if as_json:
        click.echo(json.dumps(results, indent=2))
        return
    click.echo(f"{'Slowest move, ms':46}{'median':>8}{'worst':>8}   with no job: median, worst")
    for name, figures in results.items():
        click.echo("{:46}{:8.1f}{:8.1f}{:24.1f}{:7.1f}".format(name, *figures.values()))


if __name__ == "__main__":
    main()
