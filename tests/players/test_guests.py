import pytest
import trio

from realtime.players import roster
from realtime.players.results import Result
from realtime.runtime.instants import DAY, HOUR
from tests.players.people import (
    at_once,
    bearer,
    form,
    holdings,
    log_in,
    pass_time,
    register,
    signed_in,
    token_of,
)
from tests.support.inline import Caller
from tests.support.tables import befriend


async def name_of(user):
    return (await user.get("/api/auth/me")).ok()["username"]


@pytest.mark.parametrize("body", [None, {}, {"username": None}, {"username": "  "}])
async def test_a_guest_needs_no_name(server, body):
    answer = await server.post("/api/auth/guest", body)
    assert answer.status == 201
    assert set(answer.json) == {"sessionId", "playerId", "username"}
    assert answer.json["username"].startswith("Guest ")


async def test_two_guests_may_share_a_name(server):
    one, other = await server.guest("Sam"), await server.guest("\ufeff Sam\r\n")
    assert one.name == other.name == "Sam"
    assert one.id != other.id


@pytest.mark.parametrize(
    "name", ["Sam Lee", "sAM lee", "Sam  Lee", "Sam\u200b Lee\u3164", "\uff33am Lee", "Bot", "BOT"]
)
async def test_a_guest_cannot_pose_as_a_registered_player_or_a_bot(server, name):
    await register(server, "Sam Lee", email="sam@example.org")
    assert (await server.guest(name)).name.endswith(" (guest)")


async def test_a_guest_is_marked_once_somebody_registers_its_name(server):
    name = "s" * 50
    guest, bystander = await server.guest(name), await server.guest(name[:-1])
    owner = await register(server, name.upper())
    await server.restart()
    assert await name_of(guest) == "s" * 42 + " (guest)"
    assert await name_of(bystander) == name[:-1]
    assert await name_of(owner) == name.upper()


@pytest.mark.parametrize("name", ["x" * 51, "a\nb", "a\0", "\u202emaS", "\u200b", 7, ["Sam"]])
async def test_a_bad_name_is_refused(server, name):
    before = await holdings(server)
    answer = await server.post("/api/auth/guest", {"username": name})
    assert answer.status == 400
    assert "username" in answer.json["error"]
    assert await holdings(server) == before


@pytest.mark.parametrize("restart", [False, True])
async def test_an_unused_guest_goes_after_30_days_with_all_that_it_had(
    server, autojump_clock, restart
):
    before = await holdings(server)
    guest, friend, asked, blocked = await server.guests(4)
    await befriend(guest, friend)
    (await guest.post("/api/friends/request", {"playerId": asked.id})).ok()
    (await guest.post(f"/api/players/{blocked.id}/block")).ok()
    server.core.players.wallets.withdraw(guest.id, 1)
    server.core.players.results.record(guest.id, Result("g", "spades", 0, "north", won=True))

    await pass_time(server, 30 * DAY - 1, restart)
    assert (await server.get(f"/api/profile/{guest.id}")).status == 200
    await pass_time(server, 2, restart)
    assert await holdings(server) == before
    assert not await signed_in(guest)


async def test_use_renews_a_guest_with_one_write_an_hour(server, autojump_clock):
    guest = await server.guest()
    versions = set()
    for _ in range(120):
        await trio.sleep(60)
        assert await signed_in(guest)
        versions.add(server.store.get("player", guest.id))
    assert len(versions) == 3
    await server.restart(down_for=30 * DAY - 1)
    assert await signed_in(guest)


@pytest.mark.parametrize("by_token", [False, True])
async def test_an_open_socket_counts_as_use_up_to_a_crash(server, autojump_clock, by_token):
    guest = await server.guest()
    socket = await (bearer(server, await token_of(guest)) if by_token else guest).connect()
    await trio.sleep(45 * DAY + 1)
    assert socket.close_code is None
    await server.restart(down_for=29 * DAY)
    assert server.core.players.find(guest.id)
    await trio.sleep(DAY + HOUR)
    assert not server.core.players.find(guest.id)


async def test_a_guest_who_is_needed_outlasts_its_session(server, autojump_clock):
    before = await holdings(server)
    guest = await server.guest()
    needed = {guest.id}
    server.core.players.keep_if.append(needed.__contains__)
    (await guest.post("/api/auth/logout")).ok()
    await trio.sleep(DAY)
    assert server.core.players.find(f" {guest.id.upper()}\n").id == guest.id
    needed.clear()
    await trio.sleep(HOUR + 1)
    assert await holdings(server) == before


async def test_a_kept_guest_is_not_forgotten_by_a_restart(server):
    before = await holdings(server)
    guest = await server.guest()
    server.core.players.keep_if.append(lambda _: True)
    (await guest.post("/api/auth/logout")).ok()
    await server.restart()
    assert await holdings(server) == before


async def test_a_guest_who_registers_keeps_everything(server, autojump_clock):
    guest, friend = await server.guest("Sam"), await server.guest()
    await befriend(guest, friend)
    server.core.players.wallets.withdraw(guest.id, 250)
    socket = await guest.connect()

    sam = await register(guest, "Sam")

    assert sam.id == guest.id
    assert socket.close_code is None
    await server.restart()
    me = (await guest.get("/api/auth/me")).ok()
    assert me == {"playerId": sam.id, "username": "Sam", "isGuest": False}
    assert server.core.players.friends.are_friends(sam.id, friend.id)
    await trio.sleep(7 * DAY)
    assert not await signed_in(guest)
    await trio.sleep(30 * DAY)
    assert (await log_in(server, "Sam")).ok()["playerId"] == guest.id
    assert server.core.players.wallets.balance(sam.id) == 9750


async def test_a_guest_registers_once(server):
    guest = await server.guest()
    answers = await at_once(guest.post("/api/auth/register", form(name)) for name in "AB")
    assert sorted(answer.status for answer in answers) == [201, 409]


async def test_guests_per_address_are_limited(start_server, autojump_clock):
    server = await start_server()
    await server.guests(300)
    refused = await server.post("/api/auth/guest")
    assert refused.status == 429
    assert (await Caller(server, address="10.0.0.2").post("/api/auth/guest")).status == 201
    await trio.sleep(int(refused.headers["Retry-After"]))
    await server.guest()
    await server.restart(rate_limits=False)
    await server.guests(301)


async def test_a_full_server_says_so(server, monkeypatch):
    monkeypatch.setattr(roster, "MAX_PLAYERS", 1)
    guest = await server.guest()
    assert (await server.post("/api/auth/guest")).status == 503
    assert (await server.post("/api/auth/register", form("Ann"))).status == 503
    await register(guest, "Ann")


async def test_a_guest_can_change_name_but_not_pass_for_a_bot(server):
    guest = await server.guest()
    for typed, shown in [("Bot", "Bot (guest)"), (" Kim ", "Kim")]:
        (await guest.post("/api/auth/guest-name", {"username": typed})).ok()
        assert await name_of(guest) == shown
    assert (await guest.post("/api/auth/guest-name", {"username": " "})).status == 400
    member = await register(server, "Lee")
    assert (await member.post("/api/auth/guest-name", {"username": "Kim"})).status == 409
