"""Tableside under load: by tables, by spectators, over minutes, and through a crash."""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

from bench.comparison import SEATS
from bench.driver import Driver, drive
from bench.growth.section import Section, play_section
from bench.growth.seeding import Seeder, StoredTable, seed, session_headers
from bench.growth.sizes import Sizes
from bench.processes import BenchError
from bench.servers import TABLESIDE, data_folder, tableside
from bench.targets import Target
from bench.window import Window
from realtime.table.formats.match import WAITING_SECONDS

SPECTATORS = 20
POLL_SECONDS = 5.0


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


def pauses(sizes: Sizes) -> Section:
    """While the most tables play, as many idle ones come due for the reaper."""
    count, token = sizes.most_tables, secrets.token_hex(16)

    async def fill(seeder: Seeder) -> list[StoredTable]:
        stored = await seeder.tables_in_mid_hand(count)
        await seeder.waiting_tables(count, WAITING_SECONDS - 0.8 * sizes.watch_seconds)
        return stored

    with (
        data_folder() as folder,
        _seated(folder, seed(folder, fill), options=[f"--admin-token={token}"]) as driver,
        httpx.Client(headers={"authorization": f"Bearer {token}"}, trust_env=False) as http,
    ):

        def status() -> Any:
            query = {"window": str(POLL_SECONDS + 1), "chips": "false"}
            reply = http.get(f"{driver.server.url}/api/admin/status", params=query)
            return reply.raise_for_status().json()

        polls = []

        def watch(seconds: float) -> None:
            for _ in range(round(seconds / POLL_SECONDS)):
                time.sleep(POLL_SECONDS)
                polls.append(status())

        # So that the first poll does not look back on the clients' arrival.
        time.sleep(2)
        held = status()["counts"]["tables"]
        window = driver.measure(sizes.rate, sizes.watch_seconds, wait=watch)
    longest = {poll["uptimeSeconds"]: poll["loopLag"]["recent"]["maxMs"] for poll in polls}
    worst_at = max(longest, key=longest.__getitem__)
    reaped = held + window.games - polls[-1]["counts"]["tables"]
    figures = {
        # The loop is free during a commit, so only the moves show a slow disk.
        "Slowest move, ms": window.max_ms,
        "Seconds": window.seconds,
        "Tables reaped": reaped,
        "Worst pause seen at uptime, s": worst_at,
    }
    section = play_section("Tables", {f"{count:,}": window})
    section.heads += figures
    section.rows[0] += figures.values()
    doubt = "not every idle table was reaped meanwhile" if reaped < count else _short(window)
    section.targets = [Target("Longest pause of the event loop, ms", longest[worst_at], 50, doubt)]
    return section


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
def _seated(
    folder: Path, stored: list[StoredTable], spectators: int = 0, options: Sequence[str] = ()
) -> Iterator[Driver]:
    with tableside(folder, options) as server, drive(server, TABLESIDE) as driver:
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
