"""Bans: who is shut out, what they leave behind, and which addresses go with them."""

from ipaddress import ip_network

import pytest
import trio

from realtime.config import Config
from realtime.runtime.hub import SHUT_OUT
from realtime.transport.requests import request_from
from tests.community.kit import (
    ELSEWHERE,
    HOME,
    TOKEN,
    Operator,
    bot_of,
    refusal,
    relay,
    socket_refusal,
)
from tests.competitions.kit import balance, organise, shove
from tests.players.people import PASSWORD, form, log_in, register
from tests.support.inline import Caller
from tests.support.tables import chip_table, spades_table
from tests.tabletop.kit import provision

BANNED = (403, "BANNED")


async def test_a_ban_closes_every_socket_and_way_in_until_it_is_lifted(server, operator):
    pest = await register(server, "Pest")
    bot, lobby = await bot_of(pest), await provision(server)
    sockets = [await pest.connect(), await bot.connect(), await pest.connect(relay(lobby))]
    bystander = await server.connect(relay(lobby, "bystander"))
    await operator.ban(pest, reason="Spam")
    assert [socket.close_code for socket in sockets] == [SHUT_OUT] * 3
    assert bystander.close_code is None
    await server.restart()
    for caller in (pest, bot):
        assert refusal(await caller.post("/api/tables")) == BANNED
        assert await socket_refusal(caller) == BANNED
        assert await socket_refusal(caller, relay(lobby)) == (403, "banned")
    assert refusal(await pest.post("/api/auth/token")) == BANNED
    assert (await log_in(server, "Pest")).json["error"].endswith("The reason: Spam")
    await operator.undo(f"players/{pest.id}/ban")
    for caller in (pest, bot):
        (await caller.post("/api/games/spades/tables")).ok()
    assert await operator.acts() == ["ban", "unban"]


async def test_a_ban_in_mid_hand_pays_the_player_and_holds_nobody_up(
    server, operator, autojump_clock
):
    table = await chip_table(server, players=3)
    for _ in range(3):
        await table.step(lambda view, rng: view["prompt"]["legal"][1])
    pest, view = await table.due()
    table.users.remove(pest)
    await operator.ban(pest)
    await operator.ban(table.host)
    assert await table.due()
    await table.play(moves=8, choose=lambda view, rng: view["prompt"]["legal"][1])
    assert server.core.tables.engine.index.get(table.id).host_id in {u.id for u in table.users}
    assert not server.core.tables.engine.index.of(pest.id)
    await server.restart()
    assert (await operator.chips())["unaccounted"] == 0
    await operator.undo(f"players/{pest.id}/ban")
    # Checked down, a leaver may yet win the pot.
    assert await balance(pest) >= 9_900 + view["places"][view["mySeat"]]["stack"]


async def test_a_match_plays_on_without_its_banned_host(server, operator, autojump_clock):
    table = await spades_table(server)
    await operator.ban(table.users.pop(0))
    started = trio.current_time()
    await table.play(moves=12)
    assert await table.due()
    assert trio.current_time() == started


async def test_competitions_and_the_queue_let_a_banned_player_go(server, operator, autojump_clock):
    running = await organise(
        server, "freezeout", "poker", 3, start=True, buyIn=100, startingChips=200
    )
    waiting = await organise(server, "freezeout", "poker", buyIn=50)
    pest = running.users.pop()
    (await waiting.do("enter", pest, token=waiting.token)).ok()
    await operator.ban(pest)
    assert not await waiting.rows()

    def is_over_without_waiting(view):
        for table in server.core.tables.engine.index.of(pest.id):
            assert table.seat_of(pest.id) not in table.prompts
        return view["status"] == "finished"

    await running.play_until(is_over_without_waiting, choose=shove)
    assert (await operator.chips())["unaccounted"] == 0
    assert not server.core.tables.engine.index.of(pest.id)
    queued = await server.guest()
    (await queued.post("/api/queue", {"gameType": "arena"})).ok()
    await operator.ban(queued)
    assert not server.core.competitions.queue.tickets


async def test_a_guests_address_admits_nobody_new_even_once_the_guest_is_deleted(server, operator):
    neighbour, pest = await server.guest("Nell", HOME), await server.guest("Pest", ELSEWHERE)
    pest.address, stranger = HOME, Caller(server, address=HOME)
    (await pest.get("/api/auth/me")).ok()
    lobby = await provision(server)
    nameless, named = await stranger.connect(relay(lobby)), await neighbour.connect(relay(lobby))
    assert HOME in await operator.ban(pest)
    assert (nameless.close_code, named.close_code) == (SHUT_OUT, None)
    (await pest.delete("/api/auth/me")).ok()
    await server.restart()
    assert refusal(await stranger.post("/api/auth/guest")) == BANNED
    assert refusal(await stranger.post("/api/auth/register", form("New"))) == BANNED
    assert await socket_refusal(stranger, relay(lobby)) == (403, "banned")
    (await neighbour.post("/api/tables")).ok()
    await server.guest(address=ELSEWHERE)
    (row,) = (await operator.read("players?sanctioned=true"))["players"]
    assert (row["username"], row["ban"]["address"]) == ("Former player", HOME)
    await operator.undo(f"players/{pest.id}/ban")
    await server.guest(address=HOME)
    assert not server.core.players.sanctions.by_player


@pytest.mark.parametrize(
    ("address", "may_insist"),
    [("127.0.0.1", False), ("::/64", False), (ELSEWHERE, False), ("10.0.0.7", True)],
)
async def test_what_may_be_a_proxy_is_not_banned_by_accident(start_server, address, may_insist):
    server = await start_server(admin_token=TOKEN, trusted_proxies=(ip_network(ELSEWHERE),))
    operator, pest = Operator(server), await server.guest(address=address)
    assert "address is not banned" in await operator.ban(pest)
    await server.guest(address=address)
    insisted = await operator.post(f"/api/admin/players/{pest.id}/ban", {"address": True})
    newcomer = await Caller(server, address=address).post("/api/auth/guest")
    assert (insisted.status, newcomer.status) == ((200, 403) if may_insist else (409, 201))


@pytest.mark.parametrize(
    ("peer", "chain", "is_banned"),
    [
        (HOME, "", True),
        ("127.0.0.1", f"{HOME}:4000", True),
        (HOME, ELSEWHERE, False),
        ("127.0.0.1", f"{ELSEWHERE}, {HOME}", False),
    ],
)
async def test_a_proxy_that_the_server_was_not_told_of_is_spared(
    server, operator, peer, chain, is_banned
):
    scope = {"method": "POST", "raw_path": b"/api/auth/guest", "query_string": b""}
    scope |= {"client": (peer, 1), "headers": [(b"x-forwarded-for", chain.encode())]}
    request = request_from(scope, Config(trusted_proxies=(ip_network("127.0.0.1"),)))
    await server.core.api.handle(request)
    (pest,) = server.core.players.roster
    await operator.ban(pest)
    assert (await server.core.api.handle(request)).status == (403 if is_banned else 201)


async def test_deleting_an_account_lifts_neither_a_ban_nor_a_mute(server, operator):
    pest, loud = await register(server, "Pest"), await register(server, "Loud")
    await operator.ban(pest)
    await operator.do(f"players/{loud.id}/mute")
    for user in (pest, loud):
        (await user.request("DELETE", "/api/auth/me", {"password": PASSWORD})).ok()
    await server.restart()
    assert refusal(await server.post("/api/auth/register", form("Pest"))) == BANNED
    again = await register(server, "Loud")
    assert (await operator.read(f"players?search={again.id}"))["players"][0]["mute"]


async def test_typing_a_banned_address_tells_a_stranger_no_reason(server, operator):
    pest, other = await register(server, "Pest"), await register(server, "Other")
    await operator.ban(pest, reason="Stalked Ann")
    (await pest.request("DELETE", "/api/auth/me", {"password": PASSWORD})).ok()
    signing_up = await server.post("/api/auth/register", form("Pest"))
    change = {"email": form("Pest")["email"], "password": PASSWORD}
    changing = await other.post("/api/auth/change-email", change)
    assert "Stalked" not in str([signing_up.json, changing.json])
    # BANNED would have the page shut out a player in good standing.
    assert refusal(changing) == (409, "EMAIL_BANNED")
