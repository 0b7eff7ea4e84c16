"""The data folder: start-up against its tables and its history, and its bytes per game."""

import time
from functools import partial
from pathlib import Path
from statistics import median

from bench.growth.section import Section
from bench.growth.seeding import Seeder, database_bytes, seed
from bench.growth.sizes import Sizes
from bench.servers import data_folder, tableside

STARTS = 3


def start_up(sizes: Sizes) -> Section:
    rows: list[list[str | float]] = []
    for count in (0, sizes.stored_tables // 10, sizes.stored_tables):
        with data_folder() as folder:
            seed(folder, partial(Seeder.tables_in_mid_hand, count=count))
            rows.append([count, *_start_up_costs(folder)])
    return Section(["Tables in mid-hand", "Start-up, s", "Memory, MB", "Database, MB"], rows)


def history(sizes: Sizes) -> Section:
    rows: list[list[str | float]] = []
    for count in (sizes.finished_games // 10, sizes.finished_games):
        with data_folder() as folder:
            seed(folder, partial(Seeder.finished_games, count=0))
            empty = database_bytes(folder)
            moves = seed(folder, partial(Seeder.finished_games, count=count))
            per_game = (database_bytes(folder) - empty) / count
            rows.append([count, *_start_up_costs(folder), moves / count, per_game])
    heads = ["Finished games", "Start-up, s", "Memory, MB", "Database, MB"]
    return Section([*heads, "Moves/game", "Bytes/game"], rows)


def _start_up_costs(folder: Path) -> tuple[float, float, float]:
    waits = []
    for _ in range(STARTS):
        started = time.monotonic()
        with tableside(folder) as server:
            waits.append(time.monotonic() - started)
            resident = server.process.resident_bytes()
    return median(waits), resident / 1e6, database_bytes(folder) / 1e6
