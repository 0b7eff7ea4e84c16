import gc
from contextlib import suppress
from ipaddress import ip_network
from itertools import product
from random import Random

import pytest
import trio

from realtime.api.routing import MAX_BODY_BYTES
from realtime.transport import http, http_stream, listener, socket_loop
from tests.support.raw import UPGRADE, Remote, encode_request
from tests.support.tables import chip_table, spades_table, waiting_table


async def test_any_origin_may_call(live_server):
    async with live_server() as live:
        remote = Remote(live.url)
        preflight = await remote.request("OPTIONS", "/api/tables")
        refusal = await remote.get("/api/tables")
    assert (preflight.status, refusal.status) == (204, 401)
    assert refusal.headers["access-control-allow-origin"] == "*"
    for header in ("Content-Type", "x-session-id", "x-player-id", "x-table-id", "Authorization"):
        assert header in preflight.headers["access-control-allow-headers"]


async def test_a_body_is_bounded_and_may_be_empty_or_have_a_bom(live_server):
    async with live_server() as live:
        remote = Remote(live.url)
        user = await remote.guest()
        for body in (b"", b'\xef\xbb\xbf{"name": "x"}\r\n', b"{}".ljust(MAX_BODY_BYTES)):
            assert (await user.post("/api/tables", body)).status == 201
        assert (await user.post("/api/tables", b"{}".ljust(MAX_BODY_BYTES + 1))).status == 413
        huge = await user.post("/api/tables", b"{}".ljust(10_000_000))
        assert (huge.status, huge.headers["connection"]) == (413, "close")
        wire = await remote.dial()
        head = b"POST /api/tables HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n"
        await wire.send(head + (b"8000\r\n" + b" " * 0x8000 + b"\r\n") * 3)
        assert (await wire.answer()).status == 413
        wire.close()


MALFORMED = [
    b"\x00\xff garbage\r\n\r\n",
    b"GET /healthz HTTP/1.1\r\n\r\n",
    b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + b"\xff" * 64,
    encode_request("GET", "*"),
    encode_request("GET", "http://[/"),
    encode_request("CONNECT", "localhost:1"),
    encode_request("GET", "//healthz"),
    encode_request("GET", "/%ff%00/../%2e%2e"),
    encode_request("GET", "/api/tables/%00%ff/state?%ff=%00&&=="),
    encode_request("GET", "/" + "a" * 100_000),
    *(
        encode_request("GET", "/healthz", {"Host": host})
        for host in ("", "a/b", "\xe9", "[", "xn--a", "a:99999", "a..b", "[:]")
    ),
    encode_request("GET", "/api/tables", {"x-session-id": "\xff", "x-player-id": "\xfe"}),
    encode_request("GET", "/api/tables", {"Authorization": "Bearer \xff.\xfe.\xfd"}),
    encode_request("GET", "/", {"Range": "bytes=x", "If-None-Match": "\xff", "Cookie": "=;\xff"}),
    encode_request("POST", "/api/auth/guest", {"Content-Length": "-1"}),
    encode_request("POST", "/api/auth/guest", {"Content-Length": "9" * 19}),
    encode_request("POST", "/api/auth/guest", {"Content-Type": "multipart/form-data"}, b"--"),
    encode_request("POST", "/api/auth/guest", {}, b"[" * 60_000),
    encode_request("POST", "/api/auth/guest", {}, b'{"x":' + b"[" * 60_000),
    encode_request("GET", "/", UPGRADE | {"Sec-WebSocket-Protocol": "\xff"}),
    encode_request("GET", "/", UPGRADE | {"Sec-WebSocket-Extensions": "\xff"}),
    encode_request("GET", "/", UPGRADE | {"Sec-WebSocket-Key": "\xff"}),
    encode_request("GET", "/", UPGRADE | {"Sec-WebSocket-Version": "7"}),
    encode_request("GET", "/nowhere", UPGRADE),
    encode_request("GET", "/?sessionId=nobody", UPGRADE),
]


async def test_no_malformed_request_is_a_500_or_disturbs_another_client(live_server):
    async with live_server() as live:
        remote = Remote(live.url)
        bystander = await remote.dial()
        for request in MALFORMED:
            wire = await remote.dial()
            with suppress(trio.BrokenResourceError):
                await wire.send(request)
            answer = await wire.answer()
            assert answer is None or answer.status < 500, request[:200]
            wire.close()
            await bystander.send(encode_request("GET", "/healthz"))
            assert (await bystander.answer()).json == {"ok": True}
        bystander.close()


VALUES = [None, True, 0, -1, 2**64, 1e308, 0.5, "", " ", "east", "\x00", "x" * 300, [], [[]], {}]
FIELDS = [
    "seat",
    "playerId",
    "visibility",
    "joinPolicy",
    "name",
    "spectating",
    "level",
    "token",
    "bid",
    "card",
    "cards",
    "turn",
    "action",
    "tableId",
    "gameType",
    "settings",
    "amount",
    "turnTimeSec",
]


async def test_no_body_on_any_route_is_a_500(start_server):
    server, rng = await start_server(rate_limits=False), Random(3)
    tables = [
        await waiting_table(server),
        await spades_table(server),
        await chip_table(server, players=2),
    ]
    routes = [r for r in server.core.api.routes if r.method == "POST" and "/tables" in r.path]
    paths = [r.path for r in routes if r.path[-5:] not in ("inate", "leave")] + ["/api/deposit"]
    for _ in range(2500):
        table = rng.choice(tables)
        user = rng.choice([table.host, *table.users])
        values = [*VALUES, table.id, "poker", {"type": rng.choice(VALUES)}]
        body = {field: rng.choice(values) for field in rng.sample(FIELDS, rng.randint(0, 12))}
        path = rng.choice(paths).replace("<table_id>", table.id)
        assert (await user.post(path, body)).status < 500, (path, body)


@pytest.mark.parametrize("already_served", [False, True])
async def test_a_slow_head_is_cut_off(live_server, monkeypatch, already_served):
    async with live_server() as live:
        wire = await Remote(live.url).dial()
        if already_served:
            await wire.send(encode_request("GET", "/healthz"))
            await wire.answer()
            await trio.testing.wait_all_tasks_blocked()
        monkeypatch.setattr(http_stream, "HEAD_SECONDS", 0.2)
        if not already_served:
            wire.close()
            wire = await Remote(live.url).dial()
        with trio.fail_after(5), pytest.raises(trio.BrokenResourceError):
            await wire.send(b"GET /healthz HTTP/1.1\r\nX: ")
            while True:
                await wire.send(b"a")
                await trio.sleep(0.05)
        wire.close()


async def test_a_closed_connection_is_let_go_at_once(live_server):
    async with live_server() as live:
        remote = Remote(live.url)
        (await remote.socket(await remote.guest())).close()
        with trio.fail_after(5):
            while live.listener._streams or len(live.listener.sockets):
                await trio.sleep(0.01)


async def test_no_mix_of_pipelined_requests_holds_a_connection_for_ever(live_server, monkeypatch):
    async with live_server() as live:
        remote = Remote(live.url)
        parts = [
            encode_request("GET", "/", UPGRADE | (await remote.guest()).headers),
            encode_request("GET", "/", UPGRADE),
            encode_request("GET", "/healthz"),
            encode_request("POST", "/api/auth/guest", {"Expect": "100-continue"}, {}),
            encode_request("GET", "/healthz", {"Upgrade": "h2c", "HTTP2-Settings": ""}),
            b"junk\r\n\r\n",
        ]
        monkeypatch.setattr(http_stream, "KEEP_ALIVE_SECONDS", 0.2)
        monkeypatch.setattr(http_stream, "HEAD_SECONDS", 0.2)
        for first, second in product(parts, repeat=2):
            wire = await remote.dial()
            await wire.send(first + second)
            await trio.testing.wait_all_tasks_blocked()
            wire.close()
        with trio.fail_after(20):
            while live.listener._streams or len(live.listener.sockets):
                await trio.sleep(0.05)


async def test_a_client_that_leaves_before_its_answer_is_no_fault(live_server):
    async with live_server() as live:
        remote = Remote(live.url)
        for turns in range(60):
            wire = await remote.dial()
            await wire.send(encode_request("GET", "/" if turns % 2 else "/healthz"))
            for _ in range(turns):
                await trio.lowlevel.checkpoint()
            wire.close()
        assert (await remote.get("/healthz")).status == 200


async def test_a_slow_body_is_cut_off(live_server, monkeypatch):
    monkeypatch.setattr(http, "BODY_SECONDS", 0.1)
    async with live_server() as live:
        wire = await Remote(live.url).dial()
        await wire.send(encode_request("POST", "/api/auth/guest", {"Content-Length": 50}, b"{"))
        assert (await wire.answer()).status == 408
        wire.close()


async def test_connections_and_sockets_are_limited_per_address(live_server, monkeypatch):
    monkeypatch.setattr(listener, "CONNECTIONS_PER_ADDRESS", 3)
    monkeypatch.setattr(socket_loop, "SOCKETS_PER_ADDRESS", 2)
    async with live_server() as live:
        remote = Remote(live.url)
        user = await remote.guest()
        wires = [await remote.socket(user) for _ in range(2)]
        refused = await user.get("/", headers=UPGRADE)
        assert (refused.status, refused.headers["connection"]) == (429, "close")
        await trio.testing.wait_all_tasks_blocked(0.05)
        wires += [await remote.dial() for _ in range(4)]
        assert (await wires[-1].answer()).json["code"] == "LIMIT_REACHED"
        for wire in wires:
            wire.close()


async def test_an_unknown_path_is_answered_in_the_shape_of_its_neighbours(server):
    assert (await server.get("/api/nothing")).json["code"] == "NOT_FOUND"
    assert (await server.get("/v2/lobbies")).json["error"] == "not_found"


@pytest.mark.parametrize(
    ("settings", "base"),
    [
        ({}, "http://cards.test:81"),
        ({"trusted_proxies": (ip_network("127.0.0.0/8"),)}, "https://cards.test:81"),
        ({"public_url": "https://other.test"}, "https://other.test"),
    ],
)
async def test_links_use_the_public_address_or_the_callers(live_server, settings, base):
    async with live_server(**settings) as live:
        table = await waiting_table(Remote(live.url))
        headers = {"Host": "cards.test:81", "X-Forwarded-Proto": "https"}
        made = (await table.host.post(f"{table.path}/join-link", headers=headers)).ok()
    assert made["joinUrl"] == f"{base}/join/{made['token']}"


@pytest.mark.parametrize("target", ["/healthz", "/", "/api/tables"])
async def test_a_connection_is_freed_without_the_collector(live_server, target):
    """It outlives the young collections, and full ones are rare."""
    async with live_server() as live:
        gc.freeze()
        gc.disable()
        try:
            wire = await Remote(live.url).dial()
            await wire.send(encode_request("GET", target))
            assert (await wire.answer()).status in (200, 401)
            wire.close()
            await live.listener.stop()
            kinds = {type(thing).__name__ for thing in gc.get_objects()}
        finally:
            gc.enable()
            gc.unfreeze()
    assert kinds & {"Wire", "Http1Server", "_Http1Protocol", "HTTPStream", "Request"} == {"Wire"}
