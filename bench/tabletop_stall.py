"""How long the tabletop's largest jobs hold up moves at another table.

    python bench/tabletop_stall.py [--rounds N] [--json]

It starts a server on a temporary folder. One player at a small table drags a card
without pause, each move timed until another sees it, while another process gives the
server one large job at a time. Each job is followed by an equal time with no job, so that the
machine's own noise is measured in the same run.
"""

import json
import multiprocessing
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

import click
import httpx
from websockets.sync.client import ClientConnection, connect

from realtime.tabletop import limits

# A job's last writes to disk can come after its answer.
AFTERMATH_SECONDS = 0.1

Window = tuple[float, float]


@cache
def largest_request(ref_length: int) -> bytes:
    """At every cap: 8 packs of 500 cards, 100 placements and 200 snap points."""
    rng = random.Random(ref_length)
    packs, placements = [], list[dict[str, Any]]()
    for number in range(limits.PACKS):
        shared = number >= 4
        slot = f"extra{number}" if shared else "deck"
        cards = [
            {"code": f"c{index}", "face": f"https://{rng.randbytes(ref_length // 2).hex()}"}
            for index in range(limits.CARDS_PER_PACK)
        ]
        back = f"https://{rng.randbytes(ref_length // 2).hex()}"
        name = f"pack{number}"
        packs.append(
            {
                "tbpp": 1,
                "id": name,
                "name": name,
                "scope": "table" if shared else "player",
                "decks": [{"slot": slot, "name": slot, "back": back, "cards": cards}],
                "pieces": [{"kind": "counter", "name": "Life", "position": [1, 1]}],
            }
        )
        where = {"pack": name, "seat": number % 4, "position": [number, 0]}
        order = [card["code"] for card in reversed(cards)]
        placements.append({"kind": "deck", "slot": slot, "order": order, **where})
    while len(placements) < limits.PLACEMENTS:
        name = f"pack{len(placements) % limits.PACKS}"
        placements.append({"kind": "piece", "pack": name, "piece": 0, "seat": 0})
    snaps = [{"position": [index % 20, index // 20]} for index in range(limits.SNAP_POINTS)]
    body = {"version": 1, "layout": "party-4p", "packs": packs, "placements": placements}
    return json.dumps(body | {"snapPoints": snaps}).encode()


# With refs of this length, the body and the composed table are both near their caps in bytes.
LONG_REFS = 454


@cache
def client() -> httpx.Client:
    return httpx.Client(timeout=60)


@contextmanager
def open_socket(url: str, lobby: str, player: str) -> Iterator[ClientConnection]:
    address = f"ws{url.removeprefix('http')}/ws?lobby={lobby}&player={player}"
    with connect(address, max_size=None, compression=None, ping_interval=None) as socket:
        socket.recv()
        yield socket


def provision(url: str, ref_length: int) -> str:
    response = client().post(f"{url}/v1/lobbies", content=largest_request(ref_length))
    return str(response.raise_for_status().json()["lobby"])


def timed(job: Callable[[], object]) -> Window:
    started = time.monotonic()
    job()
    time.sleep(AFTERMATH_SECONDS)
    return started, time.monotonic()


def usual_refs(url: str) -> Window:
    largest_request(60), client()
    return timed(lambda: provision(url, 60))


def longest_refs(url: str) -> Window:
    largest_request(LONG_REFS)
    return timed(lambda: provision(url, LONG_REFS))


def first_join_and_syncs(url: str) -> Window:
    lobby = provision(url, LONG_REFS)
    time.sleep(AFTERMATH_SECONDS)

    def join() -> None:
        with open_socket(url, lobby, "asker") as socket:
            for _ in range(1000):
                socket.send('{"type":"sync"}')
            socket.recv()

    return timed(join)


def largest_patch(url: str) -> Window:
    cards = [{"id": f"{index:0100}"} for index in range(70_000)]
    message = json.dumps({"type": "update", "value": {"decks": {"huge": {"cards": cards}}}})
    lobby = f"patch-{time.monotonic_ns()}"
    with open_socket(url, lobby, "sender") as sender, open_socket(url, lobby, "other") as other:

        def relay() -> None:
            sender.send(message)
            other.recv()

        return timed(relay)


JOBS = {
    "largest request, 70-byte refs": usual_refs,
    "largest request, 2 MiB": longest_refs,
    "join a cold 4 MiB table, ask for 1,000 syncs": first_join_and_syncs,
    "a patch of 8 MB": largest_patch,
}


@contextmanager
def running_server() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--port", "0", "--data-dir", folder, "--no-rate-limits"]
        command = [sys.executable, "-m", "realtime", "serve", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                yield next(line for line in server.stdout if "is ready at" in line).split()[4]
            finally:
                server.terminate()


class Rally:
    """Two players at a small table, and when each of their moves left and arrived."""

    def __init__(self, sender: ClientConnection, receiver: ClientConnection) -> None:
        self._sockets = sender, receiver
        self._moves: list[Window] = []

    def play_until(self, done: Callable[[], bool]) -> None:
        sender, receiver = self._sockets
        while not done():
            patch = {"cards": {"card": {"position": [len(self._moves) % 30, 0, 0]}}}
            sent = time.monotonic()
            sender.send(json.dumps({"type": "update", "value": patch}))
            receiver.recv()
            self._moves.append((sent, time.monotonic()))

    def rest(self, seconds: float) -> Window:
        start = time.monotonic()
        self.play_until(lambda: time.monotonic() > start + seconds)
        return start, start + seconds

    def slowest_ms(self, window: Window) -> float:
        start, end = window
        return 1000 * max(got - sent for sent, got in self._moves if sent < end and got > start)


def measure(rounds: int) -> dict[str, dict[str, float]]:
    results = {}
    context = multiprocessing.get_context("spawn")
    with (
        running_server() as url,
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
    results = measure(rounds)
    if as_json:
        click.echo(json.dumps(results, indent=2))
        return
    click.echo(f"{'Slowest move, ms':46}{'median':>8}{'worst':>8}   with no job: median, worst")
    for name, figures in results.items():
        click.echo("{:46}{:8.1f}{:8.1f}{:24.1f}{:7.1f}".format(name, *figures.values()))


if __name__ == "__main__":
    main()
