import time
from functools import partial

import httpx
import pytest
import trio
from click.testing import CliRunner

from realtime.cli import main
from tests.players.people import form, log_in, register, store_account


def reset_password(data_dir, *arguments, **options):
    command = ["reset-password", "--data-dir", str(data_dir), *arguments]
    return CliRunner().invoke(main, command, catch_exceptions=False, **options)


@pytest.mark.parametrize("running", [True, False])
@pytest.mark.parametrize("player", [" ANN@example.org", "Ann "])
async def test_the_operator_gets_a_link_that_works_once(server, player, running):
    server.clock.offset += time.time() - server.clock.now()
    await register(server, "Ann")
    await register(server, "ann@example.org", email="impostor@example.org")
    if not running:
        await server.crash()
    printed = reset_password(server.config.data_dir, player, "--url", "https://cards.example/")
    if not running:
        await server.start()
    page, _, token = printed.stdout.partition("?token=")
    assert page == "https://cards.example/#/reset-password"
    body = {"token": token, "newPassword": "a new password"}
    assert (await server.post("/api/auth/reset-password", body)).status == 200
    assert (await server.post("/api/auth/reset-password", body)).status == 400
    assert (await log_in(server, "Ann", "a new password")).status == 200


async def test_the_operator_sets_a_password_on_a_real_server(live_server, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    async with live_server() as live, httpx.AsyncClient(base_url=live.url, timeout=60) as http:
        assert (await http.post("/api/auth/register", json=form("Ann"))).status_code == 201
        run = partial(reset_password, tmp_path / "live", "Ann", "--set", "--url", live.url)
        short = await trio.to_thread.run_sync(partial(run, input="short\n" * 2))
        assert (short.exit_code, "8 to 1024" in short.output) == (1, True)
        done = await trio.to_thread.run_sync(partial(run, input="a new password\n" * 2))
        assert done.exit_code == 0
        login = await http.post("/api/auth/login", json=form("Ann", password="a new password"))
        assert login.status_code == 200


async def test_mistakes_get_one_line(server, tmp_path):
    await server.guest("Sam")
    unknown = reset_password(server.config.data_dir, "Sam")
    assert (unknown.exit_code, "No account" in unknown.output) == (1, True)
    missing = reset_password(tmp_path, "Sam")
    assert (missing.exit_code, "--data-dir" in missing.output) == (1, True)
    assert not (tmp_path / "tableside.db").exists()


async def test_the_link_names_the_port_that_the_server_has(live_server, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("APP_URL", raising=False)
    async with live_server() as live, httpx.AsyncClient(base_url=live.url, timeout=60) as http:
        assert (await http.post("/api/auth/register", json=form("Ann"))).status_code == 201
    assert reset_password(tmp_path / "live", "Ann").stdout.startswith(f"{live.url}/#/")


async def test_look_alike_accounts_are_told_apart(server):
    await store_account(server, "Heron", "big@example.org")
    await store_account(server, "heron", "small@example.org")
    run = partial(reset_password, server.config.data_dir, "--url", "https://cards.example")
    assert "small@example.org" in run("heron").stderr
    unclear = run("HERON")
    assert (unclear.exit_code, "Give the email address" in unclear.output) == (1, True)
