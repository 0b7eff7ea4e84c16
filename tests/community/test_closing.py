"""Closing the server to the uninvited, and ending a tabletop."""

import re

import pytest
import trio

from realtime.api.routing import SOCKET
from realtime.runtime.hub import SHUT_OUT
from realtime.runtime.instants import DAY
from realtime.tabletop.live_lobby import ENDED
from tests.community.kit import bot_of, refusal, relay, socket_refusal
from tests.players.people import at_once, form, log_in, register
from tests.support.inline import Caller, User
from tests.tabletop.kit import duel, provision

NOT_INVITED = (403, "NOT_INVITED")
# What says nothing of anybody, and what players need to sign in or to take their data away.
OPEN_TO_ALL = re.compile(
    r"/(healthz|openapi.json|llms.txt|pack.schema.json|v1/layouts|.well-known/.*"
    r"|api/(build-info|connection|community|games|games/<game>/board.js|queue/games)"
    r"|api/auth/(logout|verify-email|confirm-email|resend-verification|\w+-password"
    r"|device-link/<token>|me/account|me/export))"
)


def holder(server, invitation):
    return Caller(server, {"x-invitation": f" {invitation['code'].upper()} "})


async def test_a_closed_server_refuses_the_uninvited_on_every_route(server, operator):
    player = await register(server, "Ann")
    await operator.do("access", closed="server")
    for route in server.core.api.routes:
        is_deletion = (route.method, route.path) == ("DELETE", "/api/auth/me")
        if not route.documented or is_deletion or OPEN_TO_ALL.fullmatch(route.path):
            continue
        path = re.sub(r"<\w+>", player.id, route.path)
        for caller in (player, server):
            status, code = refusal(await caller.request(route.method, path, form("Ann")))
            assert code.upper() in ("NOT_INVITED", "UNAUTHORIZED"), (route.method, path, status)
    for route in server.core.api.routes:
        if route.method == SOCKET and not OPEN_TO_ALL.fullmatch(route.path):
            assert (await socket_refusal(player, route.path))[0] == 403


@pytest.mark.parametrize(
    ("closed", "open_ways"),
    [
        ("nothing", {"guest", "tabletop", "account", "bot", "old account", "old bot"}),
        ("sign-ups", {"guest", "tabletop", "old account", "old bot"}),
        ("newcomers", {"old account", "old bot"}),
        ("server", set()),
    ],
)
async def test_each_step_closes_more_ways_in(server, operator, closed, open_ways):
    ann = await register(server, "Ann")
    bot = await bot_of(ann)
    await operator.do("access", closed=closed)
    await server.restart()
    answers = {
        "guest": await server.post("/api/auth/guest"),
        "tabletop": await server.post("/v1/lobbies", duel()),
        "account": await server.post("/api/auth/register", form("Bob")),
        "bot": await ann.post("/api/auth/keys", {"name": "Another"}),
        "old account": await log_in(server, "Ann"),
        "old bot": await bot.get("/api/auth/me"),
    }
    assert {way for way, answer in answers.items() if answer.status < 300} == open_ways
    assert {answer.status for answer in answers.values()} <= {200, 201, 403}
    assert (await socket_refusal(server, relay("any")) is None) == ("tabletop" in open_ways)


async def test_the_invited_stay_until_their_invitation_is_withdrawn(server, operator):
    friend, stranger, lobby = await server.guest(), await server.guest(), await provision(server)
    bot = await bot_of(friend)
    await operator.do(f"players/{friend.id}/invite")
    invited = [await friend.connect(), await bot.connect(), await friend.connect(relay(lobby))]
    others = [await stranger.connect(), await server.connect(relay(lobby, "nameless"))]
    await operator.do("access", closed="server")
    assert [socket.close_code for socket in invited + others] == [None] * 3 + [SHUT_OUT] * 2
    for caller in (friend, operator):
        (await caller.post("/v1/lobbies", duel())).ok()
    (row,) = (await operator.read("invitations"))["invitations"]
    await operator.undo(f"invitations/{row['invitationId']}")
    assert [socket.close_code for socket in invited] == [SHUT_OUT] * 3
    await operator.do("access", closed="nothing")
    (await stranger.post("/api/tables")).ok()
    assert await operator.acts() == ["invite", "close", "withdraw-invitation", "open"]


async def test_a_link_admits_as_many_as_it_says_in_any_way(server, operator, autojump_clock):
    known = await server.guest()
    await operator.do("access", closed="server")
    link, late = await operator.do("invitations", uses=3), await operator.do("invitations", days=1)
    await server.restart()
    guest = User(server, (await holder(server, link).post("/api/auth/guest")).ok())
    account = await register(holder(server, link), "Ann")
    (await known.post("/api/auth/invitation", headers=holder(server, link).headers)).ok()
    await trio.sleep(DAY)
    for spent in (link, late):
        assert refusal(await holder(server, spent).post("/api/auth/guest")) == NOT_INVITED
    await server.restart()
    await register(guest, "Bob")
    for user in (guest, account, known):
        (await user.post("/api/tables")).ok()
    assert link["code"] not in str([await operator.read(each) for each in ("log", "invitations")])


async def test_sign_ups_that_race_spend_a_link_once(server, operator):
    await operator.do("access", closed="sign-ups")
    caller = holder(server, await operator.do("invitations"))
    answers = await at_once([caller.post("/api/auth/register", form(name)) for name in "ABC"])
    assert sorted(answer.status for answer in answers) == [201, 403, 403]


async def test_an_ended_tabletop_stays_ended(server, operator, autojump_clock):
    busy, unused = await provision(server), await provision(server)
    sockets = [await server.connect(relay(name)) for name in (busy, "made-up")]
    sockets.append(await server.connect(f"/ws?lobby={busy}&player=stock"))
    for name in (busy.upper(), unused, "made-up"):
        await operator.do(f"lobbies/{name}/terminate")
    assert [socket.close_code for socket in sockets] == [ENDED] * 3
    await trio.sleep(120)
    assert (await operator.read("lobbies"))["total"] == 0
    await server.restart()
    for name in (busy, unused, "made-up"):
        assert await socket_refusal(server, relay(name)) == (410, "expired")
        assert (await operator.post(f"/api/admin/lobbies/{name}/terminate")).status == 404
    assert await operator.acts() == ["end-tabletop"] * 3


async def test_an_unspent_link_is_no_pass_to_tabletops(server, operator):
    lobby = await provision(server)
    await operator.do("access", closed="newcomers")
    nameless = holder(server, await operator.do("invitations"))
    assert refusal(await nameless.post("/v1/lobbies", duel())) == (403, "not_invited")
    assert await socket_refusal(nameless, relay(lobby)) == (403, "not_invited")
    guest = User(server, (await nameless.post("/api/auth/guest")).ok())
    assert await socket_refusal(guest, relay(lobby)) is None
