"""`tableside admin` and its subcommands, against a running server."""

import json
import re
import unicodedata
from random import Random

import httpx
import pytest
import trio
from click.testing import CliRunner

from realtime.cli import main
from realtime.commands.admin.terminal import as_text
from tests.tabletop.kit import duel

HOSTILE = "\x1b[2J\x1b]0;owned\x07\r\n\x9b31m\u202egone"


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("ADMIN_TOKEN", raising=False)

    async def run_(*words, command="admin", fails=False, **env):
        def invoke():
            words_ = [command, *map(str, words)]
            return CliRunner().invoke(main, words_, env=env, color=True, catch_exceptions=False)

        result = await trio.to_thread.run_sync(invoke)
        assert bool(result.exit_code) == fails, result.output
        return result.output

    return run_


async def test_an_operator_runs_a_community_from_the_terminal(live_server, tmp_path, run):
    async with live_server() as live, httpx.AsyncClient(base_url=live.url) as http:

        async def admin(*words, **options):
            return await run("--data-dir", tmp_path / "live", *words, **options)

        async def guest(name):
            made = (await http.post("/api/auth/guest", json={"username": name})).json()
            return made["playerId"], {
                "x-session-id": made["sessionId"],
                "x-player-id": made["playerId"],
            }

        (pest, _), (twin, twins) = await guest("Sam"), await guest("sam")
        live.core.community.chat.add(pest, "", "T1", HOSTILE, [twin])
        filed = await http.post("/api/reports", json={"playerId": pest}, headers=twins)
        printed = await admin("reports")
        assert r"Sam: \x1b[2J\x1b]0;owned\x07\r\n\x9b31m\u202egone" in printed
        await admin("close-report", filed.json()["reportId"])

        ambiguous = await admin("ban", "Sam", fails=True)
        assert pest in ambiguous and twin in ambiguous
        await admin("rename", pest, "Pat")
        await admin("mute", " pat ", "--reason", "Rude")
        assert "the server's own machine" in await admin("ban", "Pat")
        assert "muted, banned, was Sam" in await admin("players", "--sanctioned")
        for undoing in ("unmute", "unban", "restore-name"):
            await admin(undoing, "Pat")
        assert "not banned" in await admin("unban", pest, fails=True)

        league = {"format": "league", "gameType": "arena"}
        await http.post("/api/competitions", json=league, headers=twins)
        await http.post("/api/tables", headers=twins)
        for kind in ("competition", "table"):
            await admin(f"end-{kind}", (await admin(f"{kind}s")).splitlines()[1].split()[0])
        assert "There are none" in await admin("tabletops")
        assert "no such tabletop" in await admin("end-tabletop", "a?b", fails=True)

        await admin("notice", "Back soon")
        await admin("close", "Server")
        assert re.search("uninvited: server\nNotice until .*: Back soon", await admin("status"))
        token, request = (await admin("--token")).strip(), tmp_path / "duel.json"
        request.write_text(json.dumps(duel()))
        lay_out = ("--url", live.url, request, "--name", "ours")
        assert "invited players only" in await run(*lay_out, command="lobby", fails=True)
        await run(*lay_out, "--as-operator", command="lobby", ADMIN_TOKEN=token)
        await admin("end-tabletop", "ours")
        code = (await admin("invite", "--note", "For Ann")).strip().rpartition("/")[2]
        assert (await http.post("/api/auth/guest", headers={"x-invitation": code})).is_success
        await admin("withdraw", (await admin("invitations")).splitlines()[1].split()[0])
        await admin("open")
        await admin("clear-notice")

        far = ("log", "--url", live.url, "--data-dir", tmp_path / "none")
        log = await run(*far, ADMIN_TOKEN=token)
        assert " ".join(line.split()[2] for line in reversed(log.splitlines()[1:])) == (
            "close-report rename mute ban unmute unban restore-name end-competition end-table "
            "notice close end-tabletop invite withdraw-invitation open clear-notice"
        )
        assert "another token" in await run(*far, ADMIN_TOKEN="wrong", fails=True)
    assert "Cannot reach the server" in await admin("log", fails=True)


def test_no_text_can_command_a_terminal():
    rng = Random(1)
    for _ in range(200):
        text = "".join(chr(rng.randrange(rng.choice([0xA0, 0x2100, 0xE000]))) for _ in range(30))
        assert not {unicodedata.category(each) for each in as_text(text)} & {"Cc", "Cs", "Zl"}
    assert as_text("Zoë 👩‍🚀 سلام") == "Zoë 👩‍🚀 سلام"
