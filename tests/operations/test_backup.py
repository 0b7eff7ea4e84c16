"""`tableside backup` and `tableside restore`."""

import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest
from click.testing import CliRunner

from realtime.cli import main
from realtime.runtime.data_folder import database_path, own_data_folder
from realtime.runtime.store import Changes, Row, Store
from sim.server_process import ServerProcess
from tests.support.inline import Caller
from tests.support.raw import Remote
from tests.support.tables import chip_table, spades_table


def write(store, value, keys=("a",)):
    store.write(Changes(0, {("kind", key): Row(value, None) for key in keys}))


def stored(database):
    with closing(Store(database)) as store:
        return {body for _, body in store.items("kind")}


@pytest.fixture
def folder(tmp_path):
    made = tmp_path / "data ?#%é"
    with own_data_folder(made) as database, closing(Store(database)) as store:
        write(store, b"old" * 10_000)
    return made


def refused(result):
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    return line


async def test_play_goes_on_from_a_backup_restored_over_a_killed_server(tableside, tmp_path):
    file, folder = tmp_path / "backup.db", tmp_path / "data"
    with ServerProcess(data_dir=folder) as process:
        remote = Remote(process.url)
        spades, poker = await spades_table(remote), await chip_table(remote, players=2)
        await spades.play(9)
        before = await spades.state(), await poker.state(poker.users[0])
        assert tableside("backup", file, "--data-dir", folder).exit_code == 0
        await spades.play(9)
        latecomer = await remote.guest()
        assert "Another server" in refused(
            tableside("restore", file, "--data-dir", folder, "--force")
        )
        process.kill()
        # It holds the later moves, and SQLite would apply it to any file of the old name.
        assert (folder / "tableside.db-wal").stat().st_size
        assert tableside("restore", file, "--data-dir", folder, "--force").exit_code == 0
        process.start()
        assert (await spades.state(), await poker.state(poker.users[0])) == before
        assert (await latecomer.get("/api/auth/me")).status == 401
        assert await spades.step()
        operator = Caller(remote, {"authorization": f"Bearer {process.admin_token}"})
        assert (await operator.get("/api/admin/status")).ok()["chips"]["unaccounted"] == 0
    [aside] = folder.glob("replaced-*")
    with closing(Store(database_path(aside))) as store:
        assert store.get("player", latecomer.id)
    assert file.stat().st_mode & 0o777 == database_path(folder).stat().st_mode & 0o777 == 0o600


def test_a_backup_holds_whole_commits_while_more_are_made(tableside, folder, tmp_path):
    keys, done, commits = ["a", *map(str, range(200))], threading.Event(), [0]

    def commit_until_done():
        with closing(Store(database_path(folder))) as store:
            while not done.is_set():
                write(store, b"%08d" % (commits[0] + 1) * 250, keys)
                commits[0] += 1

    writer = threading.Thread(target=commit_until_done)
    writer.start()
    try:
        seen = set()
        while len(seen) < 5 and writer.is_alive():
            acknowledged = commits[0]
            file = tmp_path / f"{len(seen)}-{acknowledged}.db"
            assert tableside("backup", file, "--data-dir", folder, "--force").exit_code == 0
            [value] = stored(file)
            assert not acknowledged or int(value[:8]) >= acknowledged
            seen.add(value)
        assert writer.is_alive()
    finally:
        done.set()
        writer.join()


def test_nothing_is_replaced_unasked(tableside, folder, tmp_path):
    file, database = tmp_path / "backup.db", database_path(folder)
    file.write_text("last week's")
    assert "--force" in refused(tableside("backup", file, "--data-dir", folder))
    assert file.read_text() == "last week's"
    assert "part of the database" in refused(
        tableside("backup", database, "--data-dir", folder, "--force")
    )
    assert tableside("backup", file, "--data-dir", folder, "--force").exit_code == 0
    with closing(Store(database)) as store:
        write(store, b"new")
    assert "--force" in refused(tableside("restore", file, "--data-dir", folder))
    assert stored(database) == {b"new"}
    assert tableside("restore", file, "--data-dir", tmp_path / "fresh").exit_code == 0
    assert stored(database_path(tmp_path / "fresh")) == {b"old" * 10_000}


def test_a_backup_that_fails_leaves_the_last_one(tableside, folder, tmp_path):
    file, database = tmp_path / "kept" / "backup.db", database_path(folder)
    assert "No such file" in refused(tableside("backup", file, "--data-dir", folder))
    file.parent.mkdir()
    file.write_text("last week's")
    assert "no data" in refused(tableside("backup", file, "--data-dir", tmp_path, "--force"))
    sound = database.read_bytes()
    database.write_bytes(sound[:4096].ljust(len(sound), b"\xff"))
    assert "malformed" in refused(tableside("backup", file, "--data-dir", folder, "--force"))
    assert [path.read_text() for path in file.parent.iterdir()] == ["last week's"]


def change_with(sql):
    def change(file):
        with closing(sqlite3.connect(file)) as db:
            db.execute(sql)

    return change


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.write_bytes(b""), "not a Tableside database"),
        (lambda file: file.write_text("words " * 100), "not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:-5000]), "malformed"),
        (lambda file: file.write_bytes(file.read_bytes()[:-100]), "cut short"),
        (change_with("DROP TABLE log"), "not a Tableside database"),
        (change_with("PRAGMA user_version = 99"), "newer Tableside"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(tableside, folder, tmp_path, spoil, cause):
    file = tmp_path / "backup.db"
    tableside("backup", file, "--data-dir", folder)
    spoil(file)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert cause in refused(tableside("restore", file, "--data-dir", folder, "--force"))
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_backup_replaces_a_database_that_cannot_be_opened(tableside, folder, tmp_path):
    tableside("backup", tmp_path / "backup.db", "--data-dir", folder)
    database_path(folder).write_text("ruined " * 100)
    assert (
        tableside("restore", tmp_path / "backup.db", "--data-dir", folder, "--force").exit_code == 0
    )
    assert stored(database_path(folder)) == {b"old" * 10_000}


def test_a_dash_is_standard_output_or_input(tableside, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy = tableside("backup", "-", "--data-dir", folder).stdout_bytes
    assert list(tmp_path.iterdir()) == [folder]
    restored = CliRunner().invoke(main, ["restore", "-", "--data-dir", "fresh"], input=copy)
    assert restored.exit_code == 0
    assert stored(database_path(tmp_path / "fresh")) == {b"old" * 10_000}


# The command, halted where its copy is complete and has not yet been given its name.
HALTING = """
import sys
from realtime.cli import main
from realtime.runtime import backup
copy = backup._copy
backup._copy = lambda *files: (copy(*files), print(flush=True), sys.stdin.read())
main()
"""


@pytest.mark.parametrize("kill", [signal.SIGTERM, signal.SIGKILL])
def test_a_backup_that_is_killed_leaves_nothing_for_long(tableside, folder, tmp_path, kill):
    kept = tmp_path / "kept"
    kept.mkdir()
    command = [sys.executable, "-c", HALTING, "backup", kept / "monday.db", "--data-dir", folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        [unfinished] = kept.iterdir()
        assert tableside("backup", kept / "tuesday.db", "--data-dir", folder).exit_code == 0
        assert unfinished.exists()
        process.send_signal(kill)
        process.wait()
    if kill == signal.SIGKILL:
        tableside("backup", kept / "tuesday.db", "--data-dir", folder, "--force")
    assert [path.name for path in kept.iterdir()] == ["tuesday.db"]
