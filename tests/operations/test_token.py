"""Who gets into the operator's routes."""

import re
from urllib.parse import unquote

import pytest
import trio

from realtime.api.native.admin import GROUPS
from realtime.api.native.admin.auth import WRONG_TOKENS_PER_ADDRESS
from realtime.runtime.refusal import OperatorError
from tests.support.inline import Caller
from tests.support.raw import Remote
from tests.support.tables import spades_table

STATUS = "/api/admin/status"


def bearer(token):
    return {"authorization": f"Bearer {token}"}


async def test_every_route_is_closed_to_all_but_the_operator(start_server):
    server = await start_server(admin_token="right", rate_limits=False)
    table = await spades_table(server)
    players_token = (await table.host.post("/api/auth/token")).ok()["token"]
    wrong = ("", "righ", "right2", "RIGHT", "rïght", players_token)
    strangers = [{}, table.host.headers, {"authorization": "Basic right"}, *map(bearer, wrong)]
    for route in (route for group in GROUPS for route in group.routes):
        path = route.path.replace("<table_id>", table.id)
        for headers in strangers:
            answer = await server.request(route.method, f"{path}?token=right", headers=headers)
            assert (answer.status, answer.json["code"]) == (401, "UNAUTHORIZED"), (path, headers)
        assert (await server.request(route.method, path, headers=bearer(" right "))).status == 200


async def test_a_core_with_no_token_lets_nobody_in(start_server):
    server = await start_server()
    for token in ("", " ", "None"):
        assert (await server.get(STATUS, headers=bearer(token))).status == 401


async def test_a_guesser_learns_nothing_past_the_limit(server, operator, autojump_clock):
    tries, seconds = WRONG_TOKENS_PER_ADDRESS
    guesser = Caller(server, address="192.0.2.7")
    for number in range(tries):
        assert (await guesser.get(STATUS, headers=bearer(number))).status == 401
    assert (await guesser.get(STATUS, headers=operator.headers)).status == 429
    for _ in range(2 * tries):
        (await operator.get(STATUS)).ok()
    await trio.sleep(seconds / tries)
    (await guesser.get(STATUS, headers=operator.headers)).ok()


async def test_a_token_is_made_once_and_a_given_one_replaces_it(live_server, tableside, tmp_path):
    folder = tmp_path / "live"

    def link(*flags):
        printed = tableside("admin", "--data-dir", folder, *flags).stdout
        url, token = re.fullmatch(r"(\S+)/admin#token=([\w%-]+)\n", printed).groups()
        return url, unquote(token)

    async def opens(live, token):
        return (await Remote(live.url).get(STATUS, headers=bearer(token))).status == 200

    async with live_server() as live:
        url, made = link()
        assert url == live.url and len(made) >= 43 and await opens(live, made)
    assert link("--url", "https://cards.example/") == ("https://cards.example", made)
    assert tableside("admin", "--data-dir", folder, "--token").stdout == f"{made}\n"

    given = "a+b/c=&d#e%20-of-some-length"
    async with live_server(admin_token=f" {given}\r\n", public_url="https://a.example") as live:
        assert link() == ("https://a.example", given)
        assert await opens(live, given) and not await opens(live, made)

    # As an editor might save it.
    (folder / "admin-token").write_bytes(f"\ufeff{made}\r\n".encode())
    async with live_server() as live:
        assert await opens(live, made) and not await opens(live, given)
    assert all(file.stat().st_mode & 0o077 == 0 for file in folder.iterdir())


async def test_a_token_that_no_header_can_carry_stops_the_start(live_server):
    with pytest.raises(OperatorError, match="--admin-token") as caught:
        async with live_server(admin_token="two wörds"):
            pass
    assert "wörds" not in str(caught.value)


def test_a_mistyped_folder_gets_no_link(tableside, tmp_path):
    result = tableside("admin", "--data-dir", tmp_path / "typo")
    assert result.exit_code == 1 and "No server has started" in result.stderr
    assert not (tmp_path / "typo").exists()
