"""Real servers on one database: standing by, taking over, and moving the data in and out."""

import json
import os
import signal
import sqlite3
import tarfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psycopg
import pytest
import trio
from click.testing import CliRunner

from realtime.cli import main
from realtime.runtime.refusal import OperatorError
from realtime.runtime.shared.local_copy import LocalCopy
from realtime.runtime.shared.postgres import Postgres
from realtime.runtime.shared.standby import stand_by
from realtime.runtime.workers import Workers
from sim.server_process import ServerProcess
from tests.fairness.test_format_1 import HEARTS, as_before
from tests.support.inline import User
from tests.support.raw import Remote, encode_request
from tests.support.tables import TableHandle, spades_table


@pytest.fixture
def start(database_url):
    with ExitStack() as cleanup:

        def start_process(*flags, **variables):
            environment = {"DATABASE_URL": database_url, "ADMIN_TOKEN": "", **variables}
            return cleanup.enter_context(ServerProcess(flags, environment))

        yield start_process


def tableside(*words, **environment):
    return CliRunner(env=environment).invoke(main, list(map(str, words)), catch_exceptions=False)


async def health(process):
    """200, or the refusal's code. None if it hangs up, as it may while it changes its role."""
    with suppress(trio.BrokenResourceError):
        if answer := await Remote(process.url).get("/healthz"):
            return answer.json.get("code", answer.status)
    return None


async def until_health(process, wanted):
    while await health(process) != wanted:
        await trio.sleep(0.05)


async def move_to(process, table):
    """As a load balancer would."""
    await until_health(process, 200)
    table.host.server.port = process.port


async def test_a_game_goes_on_through_a_deploy_a_freeze_and_a_kill(start, postgres, database_url):
    first = start()
    await until_health(first, 200)
    table = await spades_table(Remote(first.url))
    await table.play(7)
    seen, socket = await table.state(), await table.host.server.socket(table.host)

    second = start("--take-over")
    assert await socket.close_code() == 1012
    await move_to(second, table)
    assert await table.state() == seen
    await until_health(first, "STANDING_BY")
    assert (await Remote(first.url).get("/healthz")).status == 503

    await table.play(3)
    # Asked before the freeze is over, of a process that believes that it still serves.
    late = await Remote(second.url).dial()
    os.kill(second.pid, signal.SIGSTOP)
    try:
        await late.send(encode_request("GET", f"{table.path}/state", table.host.headers))
        with psycopg.connect(database_url, autocommit=True) as db:
            while await health(first) != 200:
                db.execute("UPDATE tableside_lease SET renewed = renewed - interval '1 s'")
                await trio.sleep(0.02)
        await move_to(first, table)
        await table.play(3)
    finally:
        os.kill(second.pid, signal.SIGCONT)
    answer = await late.answer()
    assert answer is None or answer.status == 503
    await until_health(second, "STANDING_BY")

    seen = await table.state()
    first.kill()
    await move_to(second, table)
    assert await table.state() == seen
    await table.play(3)

    token = tableside("admin", "--token", DATABASE_URL=database_url).stdout.strip()
    headers = {"authorization": f"Bearer {token}"}
    assert (await Remote(second.url).get("/api/admin/status", headers=headers)).status == 200
    account = {"email": "ann@example.org", "username": "Ann", "password": "the first password"}
    (await Remote(second.url).post("/api/auth/register", account)).ok()
    link = tableside("reset-password", "ann", DATABASE_URL=database_url).stdout.strip()
    reset = {"token": link.rpartition("=")[2], "newPassword": "the second password"}
    (await Remote(second.url).post("/api/auth/reset-password", reset)).ok()
    assert second.stop() == 0
    assert not first.logged_errors() + second.logged_errors()
    assert "No longer serving. The database has given the lease" in second.log()
    assert postgres.password not in first.log() + second.log()


async def test_a_stop_does_not_wait_for_a_database_that_is_down(start, link):
    process = start(DATABASE_URL=link.url)
    await until_health(process, 200)
    link.fault = "down"
    assert process.stop() == 0
    assert "Stopped without waiting for the database." in process.log()


async def test_a_standby_with_no_room_for_its_copy_says_so(database_url):
    with closing(Postgres(database_url)) as database:
        database.create_tables()
        with database.locked_for_restore():
            database.replace_all([("kind", "key", bytes(100_000), None, None)], [])
        with closing(LocalCopy(None, database)) as copy:
            copy._writer.execute("PRAGMA max_page_count = 1")
            with pytest.raises(OperatorError, match=r"disk is full\. Set TMPDIR"):
                await stand_by(copy, Workers(), ask=False)


def dump(file):
    with closing(sqlite3.connect(file)) as db:
        records = db.execute("SELECT kind, key, body, expires FROM records").fetchall()
        return sorted(records), db.execute("SELECT * FROM log ORDER BY rowid").fetchall()


async def test_data_of_format_1_is_played_on_in_postgres_and_comes_back_whole(
    start, database_url, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    with tarfile.open(Path(__file__).parents[1] / "fairness" / "format-1.tar.xz") as archive:
        archive.extractall("old", filter="data")
    seen = json.loads(Path("old/seen.json").read_text())
    database = ("--database-url", database_url)
    with pytest.raises(OperatorError, match="The database is empty, but old has data"):
        start(DATA_DIR="old")
    assert tableside("backup", "old.db", "--data-dir", "old").exit_code == 0
    assert tableside("restore", "old.db", *database).exit_code == 0
    assert "--force" in tableside("restore", "old.db", *database).stderr
    assert tableside("restore", "old.db", *database, "--force").exit_code == 0
    [replaced] = Path().glob("replaced-*.db")
    assert dump(replaced) == dump("old.db") and all(dump("old.db"))

    # Its sessions have since expired by the real clock, so it is set to the day of the kill.
    Path("then.py").write_text(
        "import time, realtime.runtime.clock as c\n"
        f"c.Clock.now = lambda self, since=time.time(): time.time() - since + {seen['killedAt']}\n"
        + HEARTS.read_text()
    )
    games = ("--game", str(tmp_path / "then.py"))
    process = start(*games)
    await until_health(process, 200)
    remote, tables = Remote(process.url), {}
    for name in ("poker", "arena", "hearts", "spades"):
        players = seen["tables"][name]
        users = [User(remote, player["session"], None) for player in players]
        table = tables[name] = TableHandle(players[0]["view"]["tableId"], users[0])
        table.users, view = users, await table.state()
        if name != "spades":
            assert as_before(view, players[0]["view"]) == players[0]["view"]
        await table.play(2)
        assert (await table.state())["seq"] > view["seq"]
    assert "A server is using" in tableside("restore", "old.db", *database, "--force").stderr

    assert process.stop() == 0
    assert tableside("backup", "new.db", *database).exit_code == 0
    assert tableside("restore", "new.db", "--data-dir", "new").exit_code == 0
    with psycopg.connect(database_url) as db:
        live = "SELECT kind, convert_from(key, 'UTF8'), body, expires FROM tableside_records"
        assert dump("new/tableside.db")[0] == sorted(db.execute(f"{live} WHERE body IS NOT NULL"))
    with ServerProcess(games, data_dir=tmp_path / "new") as home:
        remote.port = home.port
        for name, table in tables.items():
            before = seen["tables"][name][0]
            assert (await table.state())["seq"] >= before["view"]["seq"] + 2
            for number in before["hands"]:
                assert (await table.host.get(f"{table.path}/hands/{number}")).ok()["events"]
        operator = {"authorization": f"Bearer {home.admin_token}"}
        status = (await remote.get("/api/admin/status", headers=operator)).ok()
        assert status["chips"]["unaccounted"] == status["counts"]["tables_set_aside"] == 0


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://tableside:hunter2@127.0.0.1:{port}/postgres", "password authentication"),
        ("postgresql://tableside:hunter2/x@127.0.0.1:{port}/postgres", "%2F"),
        ("postgresql://tableside:x@hunter2@127.0.0.1:{port}/postgres", "%40"),
        ("postgresql://tableside:hunter2%zz@127.0.0.1:{port}/postgres", "not an address"),
        ("mysql://tableside:hunter2@127.0.0.1:{port}/postgres", "not an address"),
        (" postgres://tableside:{password}@127.0.0.1:{port}/postgres\r\n", "no Tableside data"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(postgres, tmp_path, url, cause):
    url = url.format(port=postgres.port, password=postgres.password)
    result = tableside("backup", tmp_path / "file", DATABASE_URL=url)
    assert result.exit_code == 1 and cause in result.stderr
    assert "hunter2" not in result.output and postgres.password not in result.output


def test_a_restore_from_an_empty_pipe_names_the_pipe(database_url):
    result = tableside("restore", "-", DATABASE_URL=database_url)
    assert result.stderr == "Error: standard input is not a Tableside database.\n"
