"""A data folder of stored format 1, as version 0.1.0 left it when it was killed in mid-hand.

`seen.json`, in the archive, has what each player had last been shown.
"""

import json
import tarfile
from pathlib import Path

import pytest
import trio

from realtime.runtime.clock import SimulatedClock
from tests.fairness.kit import OPERATOR, TOKEN, chips, standing
from tests.support.inline import InlineServer, User
from tests.support.tables import TableHandle, at_random

HEARTS = Path(__file__).parents[2] / "examples" / "hearts.py"


@pytest.fixture
async def stored(nursery, tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    seen = json.loads((tmp_path / "seen.json").read_text())
    server = InlineServer(nursery, tmp_path, game_files=(HEARTS,), admin_token=TOKEN)
    server.clock = SimulatedClock(seen["killedAt"] + 10 * 24 * 3600)
    tables = {}
    for name, players in seen["tables"].items():
        users = [User(server, player["session"]) for player in players]
        tables[name] = TableHandle(players[0]["view"]["tableId"], users[0])
        tables[name].users = users
    return server, seen, tables


def as_before(now, before):
    """`now` with only the keys that `before` has. Deadlines start afresh."""
    if isinstance(before, dict) and isinstance(now, dict):
        return {k: v if k == "deadline" else as_before(now.get(k), v) for k, v in before.items()}
    if isinstance(before, list) and isinstance(now, list) and len(now) == len(before):
        return [as_before(*pair) for pair in zip(now, before, strict=True)]
    return now


async def unaccounted(server):
    return (await server.get("/api/admin/status", headers=OPERATOR)).ok()["chips"]["unaccounted"]


@pytest.mark.parametrize("restarts", [0, 1])
async def test_every_table_opens_as_it_was_last_seen(stored, restarts):
    server, seen, tables = stored
    await server.start()
    for _ in range(restarts):
        await server.restart()
    for name, table in tables.items():
        for user, before in zip(table.users, seen["tables"][name], strict=True):
            if name == "spades":
                # Its observer came by a socket, and has gone with it. Its name is now cleaned.
                before["view"] |= {"observers": [], "seq": before["view"]["seq"] + 1}
                before["view"]["name"] = "Friday"
            assert as_before(await table.state(user), before["view"]) == before["view"]
            assert (await user.get("/api/wallet")).ok() == before["wallet"]
            assert (await user.get(f"/api/profile/{user.id}")).ok()["career"] == before["career"]
            for number in before["hands"]:
                assert (await user.get(f"{table.path}/hands/{number}")).ok()["events"]
    assert (await server.get(f"/api/tables/join-link/{seen['joinLink']}")).status == 200
    assert await unaccounted(server) == 0


async def test_every_game_can_be_played_to_its_end(stored, autojump_clock):
    server, _, tables = stored
    await server.start()
    for name in ("poker", "arena", "hearts", "spades"):
        hands = (await tables[name].state())["table"]["hands"]
        await tables[name].play(choose=None if name == "spades" else at_random)
        assert (await tables[name].state())["table"]["hands"] > hands
    for user in (*tables["spades"].users, tables["hearts"].host, tables["finished"].host):
        assert sum((await standing(user))[:2]) == 1
    assert await unaccounted(server) == 0


@pytest.mark.logs_errors
async def test_the_operator_can_pay_out_a_table_that_no_longer_loads(stored, monkeypatch):
    server, seen, tables = stored
    monkeypatch.setattr("realtime.games.arena.Arena.version", 2)
    await server.start()
    (await server.post("/api/admin/tables/ARENA/terminate", headers=OPERATOR)).ok()
    await trio.testing.wait_all_tasks_blocked()
    for user, before in zip(tables["arena"].users, seen["tables"]["arena"], strict=True):
        assert await chips(user) == (sum(before["wallet"].values()), 0)
    assert await unaccounted(server) == 0
