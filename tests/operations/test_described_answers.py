"""Every route succeeds once, and its answer holds to /openapi.json.

Made-up requests seldom get past a route's refusals, so these are written out. A new route fails
the test until it is called here.
"""

import base64
import json
from collections import defaultdict
from random import Random

from realtime.api.openapi.operations import openapi_path
from tests.competitions.kit import organise
from tests.operations.described import daring, validator
from tests.players.people import PASSWORD, log_in, register
from tests.support.tables import POKER, befriend, chip_table, spades_table, waiting_table
from tests.tabletop.kit import duel, join

SPADES_ROUTES = {"reveal": "reveal-hand", "exchange": "blind-nil-exchange"}


async def read(caller, *paths):
    for path in paths:
        (await caller.get(path)).ok()


async def use_an_account(server):
    guest = await server.guest()
    (await guest.post("/api/auth/guest-name", {"username": "Annie"})).ok()
    await register(guest, "Ann")
    (await log_in(server, "Ann")).ok()
    await read(guest, "/api/auth/me", "/.well-known/jwks.json")
    bot = (await guest.post("/api/auth/keys", {"name": "Ada"})).ok()
    await read(guest, "/api/auth/keys", f"/api/profile/{bot['playerId']}")
    (await guest.delete(f"/api/auth/keys/{bot['playerId']}")).ok()
    await server.get("/api/auth/verify-email?token=none")
    for action in ("token", "resend-verification", "forgot-password", "logout"):
        (await guest.post(f"/api/auth/{action}", {"email": "ann@example.org"})).ok()
    players = server.core.players
    reset = {"token": players.resets.issue(players.find(guest.id)), "newPassword": PASSWORD}
    (await server.post("/api/auth/reset-password", reset)).ok()


async def close_an_account(server):
    user = await register(server, "Dee")
    change = {"password": PASSWORD, "newPassword": PASSWORD, "email": "other@example.org"}
    for action in ("change-password", "change-email"):
        (await user.post(f"/api/auth/{action}", change)).ok()
    await server.get("/api/auth/confirm-email?token=none")
    await read(user, "/api/auth/me/account")
    (await user.delete("/api/auth/me")).ok()


async def make_friends(server):
    me, friend, pest = await server.guests(3)
    await befriend(me, friend)
    await waiting_table(server, friend)
    (await pest.post("/api/friends/request", {"playerId": me.id})).ok()
    await read(me, "/api/friends", f"/api/friends/{friend.id}/table")
    (await me.post(f"/api/friends/{friend.id}/go-to-table")).ok()
    (await me.post("/api/friends/decline", {"playerId": pest.id})).ok()
    (await me.post(f"/api/players/{pest.id}/block")).ok()
    await read(me, "/api/players/blocked", "/api/players/search?username=Guest")
    (await me.delete(f"/api/players/{pest.id}/block")).ok()
    (await me.delete(f"/api/friends/{friend.id}")).ok()


async def host_a_table(server):
    table, (ann, bob, cat) = await waiting_table(server), await server.guests(3)
    host = table.host
    for kind, user in (("join", ann), ("spectator", cat)):
        path = f"/api/tables/{kind}-link/{await table.link(kind)}"
        await read(server, path)
        (await user.post(path, {"seat": "east"})).ok()
    invite = (await table.do(host, "invite", playerId=bob.id)).ok()
    await read(bob, "/api/invites", "/api/tables", "/api/lobby/tables")
    (await bob.post(f"/api/invites/{invite['inviteId']}/decline")).ok()
    await read(host, "/api/player/table", "/api/player/tables", f"{table.path}/state")
    for user, action, body in [
        (bob, "join", {}),
        (bob, "sit", {"seat": "south"}),
        (bob, "change-seat", {"seat": "west"}),
        (host, "assign-seat", {"playerId": bob.id, "seat": "south"}),
        (bob, "stand", {}),
        (bob, "leave", {}),
        (bob, "arrive", {}),
        (host, "add-bot", {"seat": "west"}),
        (host, "kick", {"playerId": bob.id}),
        (host, "visibility", {"visibility": "private"}),
        (host, "transfer-host", {"playerId": ann.id}),
        (ann, "terminate", {}),
    ]:
        (await table.do(user, action, **body)).ok()


async def play_spades(server):
    table = await spades_table(server)
    while (due := await table.due()) and due[1]["handNumber"] < 3:
        user, view = due
        action = dict(daring(view, Random(0)))
        type = action.pop("type")
        (await table.do(user, SPADES_ROUTES.get(type, type), **action)).ok()
    await table.play()
    await read(table.host, f"/api/profile/{table.host.id}", f"{table.path}/hands")
    (await table.do(table.host, "play-again")).ok()
    (await table.do(table.host, "rematch")).ok()


async def play_for_chips(server):
    table = await chip_table(server, players=2)
    player = table.users[0]
    assert await table.step(lambda view, rng: {"type": "fold"})
    await read(player, "/api/wallet", f"{table.path}/hands/1", f"{table.path}/hands/1.phh")
    await read(player, f"{table.path}/hands.jsonl", f"{table.path}/hands.phhs")
    await read(player, f"{table.path}/buy-in", "/api/auth/me/export")
    (await table.do(player, "buy-in", amount=50)).ok()
    (await player.post("/api/games/poker/tables", {"settings": POKER})).ok()
    for action in ("sit-out", "sit-in", "post-blind", "stay"):
        (await table.do(player, action)).ok()
    frozen = await chip_table(server, players=2, id="frozen")
    for user in frozen.users:
        await (await frozen.watch(user)).close()
    due, _ = await frozen.due()
    (await frozen.do(next(u for u in frozen.users if u is not due), "call-clock")).ok()
    server.core.players.wallets.withdraw(player.id, 9500)
    (await player.post("/api/wallet/refill")).ok()
    return table


async def run_an_evening(server):
    table = await chip_table(server, players=2, id="evening", options={"autoStart": False})
    host, link = table.host, (await table.do(table.host, "join-link", uses=5)).ok()
    await read(host, f"{table.path}/links")
    (await host.delete(f"{table.path}/links/{link['linkId']}")).ok()
    (await table.do(host, "swap-seats", seats=[0, 1])).ok()
    (await table.do(host, "settings", bigBlind=2)).ok()
    for action in ("shuffle-seats", "start", "pause"):
        (await table.do(host, action)).ok()
    user, view = await table.due()
    await table.step(lambda view, rng: {"type": "fold"})
    (await table.do(user, "show", cards=view["places"][view["mySeat"]]["cards"])).ok()
    (await table.do(host, "resume")).ok()
    await read(host, f"{table.path}/ledger", f"{table.path}/ledger.csv")
    token = (await user.post("/api/auth/device-link")).ok()["token"]
    (await server.post(f"/api/auth/device-link/{token}")).ok()


async def lay_out_a_tabletop(server):
    (await server.post("/v1/lobbies/validate", duel())).ok()
    name = (await server.post("/v1/lobbies", duel())).ok()["lobby"]
    file = {"name": "duel.json", "content": base64.b64encode(json.dumps(duel()).encode()).decode()}
    (await server.post("/v1/drafts", {"files": [file]})).ok()
    await join(server, name, "ann")
    await read(server, f"/v1/lobbies/{name}/scenario", "/v1/layouts")
    await read(server, "/llms.txt", "/pack.schema.json")


async def operate(operator, table):
    await read(operator, "/healthz", "/api/build-info", "/metrics")
    await read(operator, "/api/admin/status", "/api/admin/tables", "/api/admin/lobbies")
    (await operator.post(f"/api/admin/tables/{table.id}/terminate")).ok()


DOWNLOADS = {"jsonl": "application/x-ndjson", "phhs": "text/plain"}


async def run_a_community(server, operator):
    reporter, pest = await server.guests(2)
    filed = (await reporter.post("/api/reports", {"playerId": pest.id, "reason": "Rude"})).ok()
    made = (await operator.post("/api/admin/invitations")).ok()
    (await reporter.post("/api/auth/invitation", headers={"x-invitation": made["code"]})).ok()
    undone = {f"players/{pest.id}/{act}": {"username": "Pest"} for act in ("mute", "name", "ban")}
    undone["notice"] = {"text": "Hello"}
    for path, body in (undone | {f"players/{pest.id}/invite": {}}).items():
        (await operator.post(f"/api/admin/{path}", body)).ok()
    account = {"email": "lost@example.org", "username": "Lost", "password": "long forgotten"}
    lost = (await server.post("/api/auth/register", account)).ok()["playerId"]
    (await operator.post(f"/api/admin/players/{lost}/password-reset")).ok()
    lists = ("players?sanctioned=true", "reports", "invitations", "log")
    await read(operator, "/api/community", *(f"/api/admin/{path}" for path in lists))
    for path in (*undone, f"invitations/{made['invitationId']}"):
        (await operator.delete(f"/api/admin/{path}")).ok()
    lobby = (await server.post("/v1/lobbies", duel())).ok()["lobby"]
    for path in (f"reports/{filed['reportId']}/close", f"lobbies/{lobby}/terminate", "access"):
        (await operator.post(f"/api/admin/{path}", {"closed": "nothing"})).ok()


def record_successes(server):
    """Bodies from now on, by method, path, status and media type."""
    seen, exchange = defaultdict(list), server.exchange

    async def recording(method, target, *rest):
        answer = await exchange(method, target, *rest)
        if answer.status < 400:
            path = openapi_path(server.core.api.find(method, target.partition("?")[0]).route)
            media = "text/*" if answer.json is None else "application/json"
            media = DOWNLOADS.get(path.rpartition(".")[2], media)
            body = answer.body.decode() if answer.json is None else answer.json
            seen[method.lower(), path, str(answer.status), media].append(body)
        return answer

    server.exchange = recording
    return seen


async def compete(server, operator):
    event = await organise(server, "freezeout", "poker", 3, buyIn=0)
    one, other, third = event.users
    level = {"minutes": 1, "smallBlind": 1, "bigBlind": 2}
    (await event.do("withdraw", one)).ok()
    (await event.do("remove", playerId=other.id)).ok()
    (await event.do("levels", levels=[level])).ok()
    for action in ("join-link", "add-bot", "start", "pause", "resume"):
        (await event.do(action)).ok()
    await read(third, "/api/competitions", event.path, f"{event.path}/standings.csv")
    await read(third, f"{event.path}/hands.jsonl", f"{event.path}/hands.phhs")
    await read(operator, "/api/admin/competitions")
    (await event.do("cancel")).ok()
    event = await organise(server, "round-robin", "spades", 4, start=True)
    (await operator.post(f"/api/admin/competitions/{event.id}/cancel")).ok()
    event = await organise(server, "league", "arena", 1)
    (await event.do("play", event.users[0])).ok()
    (await event.do("finish")).ok()
    for user in (one, other, third):
        (await user.post("/api/queue", {"gameType": "arena"})).ok()
    (await third.delete("/api/queue")).ok()
    table_id = (await one.post("/api/queue/bots")).ok()["tableId"]
    await read(one, "/api/queue", "/api/queue/games", f"/api/tables/{table_id}/state")
    (await one.post(f"/api/tables/{table_id}/leave")).ok()
    await read(one, "/api/leaderboard?gameType=arena", f"/api/profile/{one.id}/ratings")


def described_successes(document):
    return {
        (method, path, status, media): content["schema"]
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
        for status, response in operation["responses"].items()
        for media, content in response["content"].items()
        # HTML is where a redirect leads, and not the route's own answer.
        if int(status) < 400 and media != "text/html"
    }


async def test_every_route_succeeds_as_it_is_described(server, operator):
    seen = record_successes(server)
    await use_an_account(server)
    await close_an_account(server)
    await make_friends(server)
    await host_a_table(server)
    await run_an_evening(server)
    await play_spades(server)
    await lay_out_a_tabletop(server)
    await compete(server, operator)
    await run_a_community(server, operator)
    await read(server, "/api/games")
    await operate(operator, await play_for_chips(server))
    document = (await server.get("/openapi.json")).ok()
    schemas = described_successes(document)
    assert seen.keys() == schemas.keys()
    for key, bodies in seen.items():
        check = validator(document, schemas[key])
        for body in bodies:
            assert not [error.message for error in check.iter_errors(body)], key
