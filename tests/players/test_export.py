"""A player's download of their own data."""

import json

import trio

from realtime.runtime.instants import DAY
from realtime.transport.inline import inline_request
from tests.competitions.kit import organise
from tests.players.people import bearer, register
from tests.support.tables import befriend, chip_table, waiting_table

EXPORT = "/api/auth/me/export"


async def fold_hands(table, count):
    for _ in range(count):
        await trio.sleep(10)
        assert await table.step(lambda view, rng: {"type": "fold"})


async def test_it_holds_what_is_theirs_and_no_secret(server, autojump_clock):
    ann, bob = await register(server, "Ann"), await register(server, "Bob")
    pest, asked, blocker = await server.guests(3)
    await befriend(ann, bob)
    (await ann.post(f"/api/players/{pest.id}/block")).ok()
    (await blocker.post(f"/api/players/{ann.id}/block")).ok()
    (await ann.post("/api/friends/request", {"playerId": asked.id})).ok()
    key = (await ann.post("/api/auth/keys", {"name": "Robo"})).ok()["key"]
    invite = (await (await waiting_table(server, bob)).do(bob, "invite", playerId=ann.id)).ok()
    event = await organise(server, "freezeout", "poker", buyIn=50)
    (await event.do("enter", ann, token=event.token)).ok()
    table = await chip_table(server)
    table.users = [ann, bob]
    for user in table.users:
        (await table.deposit(user)).ok()
    await fold_hands(table, 2)
    (await table.do(ann, "leave")).ok()
    table.users = [bob, pest]
    (await table.deposit(pest)).ok()
    await fold_hands(table, 1)
    await server.restart()

    answer = await ann.get(EXPORT)
    data = answer.ok()
    assert "attachment" in answer.headers["Content-Disposition"]
    assert data["account"]["email"] == "ann@example.org"
    assert data["results"]["wallet"] == (await ann.get("/api/wallet")).ok()
    assert data["results"]["profile"] == (await ann.get(f"/api/profile/{ann.id}")).ok()
    for name, other in {"friends": bob, "blocked": pest, "requestsSent": asked}.items():
        assert [each["playerId"] for each in data[name]] == [other.id]
    assert [each["inviteId"] for each in data["invites"]] == [invite["inviteId"]]
    assert [bot["profile"]["username"] for bot in data["bots"]] == ["Robo (bot)"]
    assert [each["standing"]["playerId"] for each in data["competitions"]] == [ann.id]
    assert [(each["tableId"], each["chips"]["boughtIn"]) for each in data["tables"]] == [
        ("T1", 100)
    ]
    shown = [(await ann.get(f"{table.path}/hands/{number}")).ok() for number in (1, 2)]
    assert [each["hand"] for each in data["hands"]] == shown
    for hand in shown:
        assert [e["payload"]["seat"] for e in hand["events"] if e["type"] == "HOLE_CARDS"] == [0]
    stored = server.core.players.find(ann.id)
    secrets = [ann.session_id, stored.sessions[0].credential, "$argon2", key, event.token]
    for secret in (*secrets, "bob@example.org", blocker.id):
        assert secret not in answer.body.decode()
    assert (await bearer(server, key).get(EXPORT)).status == 403


async def test_a_strangers_table_with_a_reused_id_is_left_out(server, autojump_clock):
    old = await chip_table(server, players=2)
    await fold_hands(old, 1)
    (await old.do(old.host, "terminate")).ok()
    user = old.users[0]
    assert len((await user.get(EXPORT)).ok()["hands"]) == 1
    for _ in range(2):
        await server.restart(down_for=16 * DAY)
        (await user.get("/api/auth/me")).ok()
    await fold_hands(await chip_table(server, players=2), 1)
    data = (await user.get(EXPORT)).ok()
    assert data["tables"] == data["hands"] == []


async def test_play_goes_on_while_a_long_download_is_made(server, autojump_clock, monkeypatch):
    monkeypatch.setattr("realtime.api.downloads.PIECES_PER_CHUNK", 4)
    table = await chip_table(server, players=2)
    await fold_hands(table, 12)
    reply = await server.core.api.handle(inline_request("GET", EXPORT, table.users[0].headers))
    chunks = []
    async for chunk in reply.chunks:
        chunks.append(chunk)
        await fold_hands(table, 1)
    assert len(chunks) > 4
    numbers = [each["hand"]["number"] for each in json.loads(b"".join(chunks))["hands"]]
    assert len(numbers) >= 12 and numbers == list(range(1, len(numbers) + 1))
