"""The lobby's list, and its fan-out, with many tables open."""

import time
from statistics import median

import httpx

from bench.driver import drive
from bench.growth.section import Section
from bench.growth.seeding import seed, session_headers
from bench.growth.sizes import Sizes
from bench.servers import Server, data_folder, tableside

REQUESTS = 100
NEW_TABLES_PER_SECOND = 20
LISTS = {"List, a whole page": "", "List, a search that finds none": "?search=nothing"}


def lobby(sizes: Sizes) -> Section:
    with data_folder() as folder:
        hosts = seed(folder, lambda seeder: seeder.waiting_tables(sizes.stored_tables))
        with tableside(folder) as server, drive(server, "lobby") as driver:
            driver.ask("open", options=[{"sockets": sizes.lobby_sockets}])
            with httpx.Client(headers=session_headers(hosts[0]), trust_env=False) as http:
                rows = [[name, *_list(server, http, query)] for name, query in LISTS.items()]
            window = driver.measure(NEW_TABLES_PER_SECOND, sizes.seconds)
    fan_out = f"New table, told to {sizes.lobby_sockets:,} sockets"
    costs = (window.cpu_us_per_move / 1000, window.p50_ms, window.p99_ms, window.bytes_per_move)
    return Section(
        [f"With {len(hosts):,} open tables", "CPU, ms", "p50, ms", "p99, ms", "Bytes"],
        [*rows, [fan_out, *costs]],
        windows=[window],
    )


def _list(server: Server, http: httpx.Client, query: str) -> list[str | float]:
    cpu_before, waits = server.process.cpu_seconds(), []
    for _ in range(REQUESTS):
        started = time.perf_counter()
        reply = http.get(f"{server.url}/api/lobby/tables{query}").raise_for_status()
        waits.append((time.perf_counter() - started) * 1000)
    cpu_ms = (server.process.cpu_seconds() - cpu_before) * 1000 / REQUESTS
    return [cpu_ms, median(waits), sorted(waits)[REQUESTS * 99 // 100 - 1], len(reply.content)]
