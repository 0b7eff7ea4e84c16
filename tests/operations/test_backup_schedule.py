"""Backups that the server makes by itself."""

import shutil
from contextlib import closing

import pytest
import trio

from realtime.runtime.backup_schedule import back_up_forever
from realtime.runtime.instants import HOUR, MINUTE
from realtime.runtime.store import Store


@pytest.fixture
def folder(tmp_path, monkeypatch):
    async def on_the_loop(function, *args, **options):
        return function(*args)

    # The mock clock would run ahead of a thread.
    monkeypatch.setattr(trio.to_thread, "run_sync", on_the_loop)
    (made := tmp_path / "backups").mkdir()
    return made


async def serve_for(server, seconds):
    with trio.move_on_after(seconds):
        await back_up_forever(server.core.runtime)


def players_in_each(folder):
    counts = []
    for file in sorted(folder.glob("tableside-2027*.db")):
        with closing(Store(file)) as store:
            counts.append(store.counts()["player"])
    return counts


@pytest.mark.both_stores
async def test_the_last_few_are_kept_through_restarts(start_server, folder, autojump_clock):
    others = ["mine.db", "tableside-20990101T000000Z.db"]
    for name in others:
        (folder / name).touch()
    server = await start_server(backup_dir=folder, backup_hours=1, backups_kept=3)
    for _ in range(10):
        await server.guest()
        await serve_for(server, HOUR / 2)
    assert players_in_each(folder) == [5, 7, 9]
    assert all((folder / name).exists() for name in others)


@pytest.mark.logs_errors
async def test_a_full_disk_keeps_the_older_ones(
    start_server, folder, autojump_clock, monkeypatch, caplog
):
    server = await start_server(backup_dir=folder, backup_hours=1, backups_kept=1)
    await server.guest()
    await serve_for(server, 2 * MINUTE)
    await server.guest()
    with monkeypatch.context() as patch:
        full = shutil.disk_usage(folder)._replace(free=1_000_000)
        patch.setattr(shutil, "disk_usage", lambda path: full)
        await serve_for(server, 2 * HOUR)
    assert players_in_each(folder) == [1] and "too little room" in caplog.text
    await serve_for(server, 2 * MINUTE)
    assert players_in_each(folder) == [2]
