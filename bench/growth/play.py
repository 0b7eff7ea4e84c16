"""Tableside under load: by tables, by spectators, and through a crash."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from bench.comparison import SEATS
from bench.driver import Driver, drive
from bench.growth.section import Section, play_section
from bench.growth.seeding import StoredTable, seed, session_headers
from bench.growth.sizes import Sizes
from bench.processes import BenchError
from bench.servers import TABLESIDE, data_folder, tableside
from bench.targets import Target
from bench.window import Window

SPECTATORS = 20


def tables(sizes: Sizes) -> Section:
    windows = {f"{count:,}": _steady_play(count, sizes.rate, sizes) for count in sizes.table_counts}
    section = play_section("Tables", windows)
    _, (middle, usual), (most, crowded) = windows.items()
    growth = crowded.cpu_us_per_move / usual.cpu_us_per_move
    section.targets = [
        Target(f"p99 latency at {most} tables, ms", crowded.p99_ms, 100, _short(crowded)),
        Target(
            f"CPU per move at {most} tables against {middle}", growth, 1.3, _short(usual, crowded)
        ),
    ]
    return section


def spectators(sizes: Sizes) -> Section:
    count, rate = sizes.table_counts[0], sizes.rate // 5
    windows = {str(each): _steady_play(count, rate, sizes, each) for each in (0, SPECTATORS)}
    return play_section(f"Spectators at each of {count} tables", windows)


def crash(sizes: Sizes) -> Section:
    with data_folder() as folder:
        stored = seed(folder, lambda seeder: seeder.tables_in_mid_hand(sizes.stored_tables))
        with _seated(folder, stored[: sizes.most_tables]) as driver:
            driver.start(sizes.rate)
            time.sleep(sizes.seconds / 2)
            driver.ask("expectDrop")
            killed_at = time.monotonic()
            driver.server.process.kill()
            with tableside(folder) as driver.server:
                _check_serving(driver.server.url, stored[-1])
                serving = time.monotonic() - killed_at
                driver.ask("reconnect", to=driver.server.url)
                back = time.monotonic() - killed_at
                window = driver.measure(sizes.rate, sizes.seconds / 2)
                driver.ask("expectDrop")
    section = play_section("Play", {"After the restart": window})
    section.targets = [
        Target(f"SIGKILL until {len(stored):,} tables in mid-hand are served, s", serving, 5),
        Target(
            f"SIGKILL until {sizes.most_tables * SEATS:,} clients are in their seats, s", back, 30
        ),
    ]
    return section


def _short(*windows: Window) -> str | None:
    return "play fell short of the rate" if any(each.limited_by for each in windows) else None


@contextmanager
def _seated(folder: Path, stored: list[StoredTable], spectators: int = 0) -> Iterator[Driver]:
    with tableside(folder) as server, drive(server, TABLESIDE) as driver:
        driver.ask("open", options=[{"stored": each, "spectators": spectators} for each in stored])
        yield driver


def _steady_play(count: int, rate: int, sizes: Sizes, spectators: int = 0) -> Window:
    with data_folder() as folder:
        stored = seed(folder, lambda seeder: seeder.tables_in_mid_hand(count))
        with _seated(folder, stored, spectators) as driver:
            return driver.measure(rate, sizes.seconds)


def _check_serving(url: str, table: StoredTable) -> None:
    headers = session_headers(table.sessions[0])
    reply = httpx.get(f"{url}/api/tables/{table.table_id}/state", headers=headers, trust_env=False)
    if "myHand" not in reply.json():
        raise BenchError(f"A stored table was not served: {reply.text}")
