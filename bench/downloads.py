"""What a download of hands costs the server, and the players at another table.

    python -m bench.downloads [--json]

It stores an evening of six-handed poker, and ten evenings at one table. A server then sends each
file again and again to one address, while 30 other tables play Spades. Each
spell of downloads is followed by an equal time with none, to measure the machine's own noise.
"""

import json
import multiprocessing
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from typing import Any

import click
import httpx

from bench.growth.seeding import Seeder, StoredTable, seed, session_headers
from bench.processes import clean_up_on_signals
from bench.servers import Server, data_folder, tableside

EVENING = 300
SPELL_SECONDS = 2
MOVE_GAP_SECONDS = 0.02


def _client(url: str, host_number: int) -> httpx.Client:
    transport = httpx.HTTPTransport(local_address=f"127.0.0.{host_number}")
    return httpx.Client(base_url=url, transport=transport, trust_env=False)


def download(url: str, headers: dict[str, str]) -> tuple[int, int]:
    """Fetch it for a spell. Returns its size, and how many times it came."""
    ends, times, size = time.monotonic() + SPELL_SECONDS, 0, 0
    with _client(url, 2) as client:
        while time.monotonic() < ends:
            with client.stream("GET", url, headers=headers) as reply:
                size = sum(map(len, reply.raise_for_status().iter_raw()))
            times += 1
    return size, times


class Players:
    """Spades over HTTP, a move at each table in turn. Each table has an address of its own."""

    def __init__(self, url: str, tables: list[StoredTable], stack: ExitStack) -> None:
        clients = [stack.enter_context(_client(url, 3 + n)) for n in range(len(tables))]
        self._turns = cycle(zip(clients, tables, strict=True))

    def play_until(self, done: Callable[[], bool]) -> list[float]:
        """How many milliseconds each move took to be acknowledged."""
        waits = []
        while not done():
            client, table = next(self._turns)
            path = f"/api/tables/{table.table_id}"
            for headers in map(session_headers, table.sessions):
                if prompt := client.get(f"{path}/state", headers=headers).json().get("prompt"):
                    move = {"turn": prompt["turn"], "action": prompt["legal"][0]}
                    sent = time.monotonic()
                    client.post(f"{path}/act", json=move, headers=headers).raise_for_status()
                    waits.append(1000 * (time.monotonic() - sent))
                    break
            time.sleep(MOVE_GAP_SECONDS)
        return waits


def measure(server: Server, players: Players, table: StoredTable, name: str) -> dict[str, float]:
    url = f"{server.url}/api/tables/{table.table_id}/{name}"
    headers = session_headers(table.sessions[0])
    before = most = server.process.resident_bytes()
    cpu_before = server.process.cpu_seconds()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        alone = pool.submit(download, url, headers)
        while not alone.done():
            most = max(most, server.process.resident_bytes())
            time.sleep(0.05)
        size, times = alone.result()
        cpu = (server.process.cpu_seconds() - cpu_before) / times
        started = time.monotonic()
        loaded = players.play_until(pool.submit(download, url, headers).done)
    ends = 2 * time.monotonic() - started
    quiet = players.play_until(lambda: time.monotonic() > ends)
    return {
        "megabytes": size / 1e6,
        "cpuSeconds": cpu,
        "memoryGrowthMegabytes": (most - before) / 1e6,
        "medianMs": statistics.median(loaded),
        "worstMs": max(loaded),
        "quietMedianMs": statistics.median(quiet),
        "quietWorstMs": max(quiet),
    }


async def _fill(seeder: Seeder) -> tuple[dict[int, StoredTable], list[StoredTable]]:
    played = {hands: await seeder.poker_table(hands) for hands in (EVENING, 10 * EVENING)}
    return played, await seeder.tables_in_mid_hand(30)


@click.command()
@click.option("--json", "as_json", is_flag=True)
def main(as_json: bool) -> None:
    """Print, for each file, its cost and how long a move took meanwhile."""
    clean_up_on_signals()
    results: dict[str, Any] = {}
    with data_folder() as folder:
        played, others = seed(folder, _fill)
        with tableside(folder, limited=True) as server, ExitStack() as stack:
            players = Players(server.url, others, stack)
            for hands, table in played.items():
                for name in ("hands.jsonl", "hands.phhs"):
                    results[f"{hands:,} {name}"] = measure(server, players, table, name)
            server.process.stop()
    if as_json:
        click.echo(json.dumps(results, indent=2))
        return
    click.echo(f"{'':20}    MB   CPU s  +MB held   a move, ms: median, worst   with no download")
    for name, figures in results.items():
        row = "{:20}{:6.1f}{:8.2f}{:10.1f}{:21.1f}{:7.1f}{:12.1f}{:7.1f}"
        click.echo(row.format(name, *figures.values()))


if __name__ == "__main__":
    main()
