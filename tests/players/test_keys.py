import pytest
import trio

from realtime.players import keys
from realtime.runtime.hub import SIGNED_OUT
from realtime.runtime.instants import DAY
from tests.competitions.kit import organise, payloads
from tests.support.bots import keyed_bot
from tests.support.inline import Refused
from tests.support.tables import POKER


async def listed(owner):
    return (await owner.get("/api/auth/keys")).ok()["keys"]


async def test_a_key_lasts_and_is_kept_only_as_a_hash(server, autojump_clock):
    owner = await server.guest()
    bot = await keyed_bot(owner)
    await server.restart(down_for=20 * DAY)
    me = (await bot.get("/api/auth/me")).ok()
    assert me == {"playerId": bot.id, "username": "Ada (bot)", "isGuest": False, "isBot": True}
    await server.connect(f"/?token={bot.key}")
    [row] = await listed(owner)
    assert (row["playerId"], row["online"]) == (bot.id, True)
    stored = b"".join(file.read_bytes() for file in server.config.data_dir.glob("tableside.db*"))
    assert bot.id.encode() in stored and bot.key[4:].encode() not in stored


async def test_a_withdrawn_key_is_shut_out_and_its_bot_can_have_another(server, autojump_clock):
    owner, stranger = await server.guests(2)
    bot = await keyed_bot(owner)
    socket = await bot.connect()
    (await bot.post("/api/queue", {"gameType": "arena"})).ok()
    assert (await owner.post("/api/auth/keys", {"name": "ADA"})).json["code"] == "NAME_TAKEN"
    assert (await stranger.delete(f"/api/auth/keys/{bot.id}")).status == 404
    for _ in range(2):
        (await owner.delete(f"/api/auth/keys/{bot.id}")).ok()
    assert socket.close_code == SIGNED_OUT and not server.core.competitions.queue.tickets
    assert (await bot.get("/api/auth/me")).status == 401
    await server.restart()
    assert await listed(owner) == []
    assert (await keyed_bot(owner, " ada  (bot)")).id == bot.id
    with pytest.raises(Refused, match="withdrawn"):
        await bot.connect()


async def test_a_key_makes_no_keys_and_changes_no_account(server):
    bot = await keyed_bot(await server.guest())
    for method, path, status in [
        ("POST", "keys", 403),
        ("GET", "keys", 403),
        ("DELETE", f"keys/{bot.id}", 403),
        ("POST", "guest-name", 409),
        ("POST", "token", 401),
        ("POST", "device-link", 401),
    ]:
        body = {"name": "Bob", "username": "Bob"}
        assert (await bot.request(method, f"/api/auth/{path}", body)).status == status
    account = {"email": "bob@example.org", "username": "Bob", "password": "long enough words"}
    assert (await bot.post("/api/auth/register", account)).ok()["playerId"] != bot.id


@pytest.mark.parametrize("name", ["", " ", "a\nb", "x" * 51, 7, None])
async def test_a_bad_name_makes_no_bot(server, name):
    owner = await server.guest()
    assert (await owner.post("/api/auth/keys", {"name": name})).status == 400
    assert await listed(owner) == []


async def test_past_the_limit_a_bot_with_no_key_makes_way(server, monkeypatch):
    monkeypatch.setattr(keys, "BOTS_PER_OWNER", 2)
    owner = await server.guest()
    first, _ = await keyed_bot(owner, "One"), await keyed_bot(owner, "Two")
    assert (await owner.post("/api/auth/keys", {"name": "Three"})).status == 429
    (await owner.delete(f"/api/auth/keys/{first.id}")).ok()
    await keyed_bot(owner, "Three")
    assert [row["name"] for row in await listed(owner)] == ["Three", "Two"]
    assert (await owner.get(f"/api/profile/{first.id}")).status == 404


async def test_a_guests_bots_go_with_the_guest(server, autojump_clock):
    owner = await server.guest()
    bot = await keyed_bot(owner)
    socket = await bot.connect()
    (await owner.post("/api/auth/logout")).ok()
    await trio.sleep(1)
    assert socket.close_code == SIGNED_OUT and len(server.core.players.roster) == 0


async def test_a_bot_is_marked_wherever_it_is_shown(server, autojump_clock):
    owner, host = await server.guest("Olga"), await server.guest()
    bot = await keyed_bot(owner)
    (await host.post("/api/games/poker/tables", {"tableId": "T", "settings": POKER})).ok()
    (await bot.post("/api/tables/T/buy-in", {"amount": 100})).ok()
    event = await organise(server, "round-robin", "arena")
    (await event.do("enter", bot)).ok()
    profile = (await host.get(f"/api/profile/{bot.id}")).ok()
    for shown in (
        (await host.get("/api/tables/T/state")).ok()["seats"][0],
        (await host.get("/api/lobby/tables?gameType=poker")).ok()["tables"][0]["seats"][0],
        (await host.get("/api/tables/T/ledger")).ok()["rows"][0],
        (await event.rows())[bot.id],
        profile,
    ):
        assert (shown["username"], shown["isBot"]) == ("Ada (bot)", True)
    assert profile["owner"] == {"playerId": owner.id, "username": "Olga"}
    socket = await bot.connect("/?tableId=T")
    await socket.take()
    [update] = payloads(await socket.send("CHAT", tableId="T", text="Hello"), "UPDATE")
    assert "Ada (bot)" in str(update["events"])
