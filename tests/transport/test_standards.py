"""What the RFCs for HTTP/1.1 and WebSocket ask of a server."""

import pytest
from websockets.frames import Opcode

from tests.support.raw import UPGRADE, Remote, encode_request, frame
from tests.support.tables import waiting_table


@pytest.fixture
async def remote(live_server):
    async with live_server() as live:
        yield Remote(live.url)


async def test_an_offer_of_http_2_is_ignored(remote):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    wire = await remote.dial()
    for _ in range(2):
        await wire.send(encode_request("GET", "/healthz", offer))
        assert (await wire.answer()).json == {"ok": True}
    wire.close()


async def test_http_2_unannounced_is_refused(remote):
    wire = await remote.dial()
    await wire.send(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
    assert await wire.stream.receive_some(12) in (b"HTTP/1.1 400", b"")
    wire.close()


async def test_a_target_may_be_a_whole_address(remote):
    table = await waiting_table(remote)
    made = (await table.host.post(f"HTTP://cards.test:81{table.path}/join-link?a=b")).ok()
    assert made["joinUrl"].startswith("http://cards.test:81/join/")
    assert b"<title>" in (await remote.get("http://cards.test")).body
    (await remote.socket(table.host, "http://cards.test/")).close()
    assert (await remote.get("http://user@cards.test/healthz")).status == 400
    assert (await remote.request("OPTIONS", "*")).status == 204


async def test_a_body_with_two_lengths_is_refused(remote):
    chunked = {"Transfer-Encoding": "chunked"}
    answer = await remote.post("/api/auth/guest", b"0\r\n\r\n", headers=chunked)
    assert (answer.status, answer.headers["connection"]) == (400, "close")


async def test_another_websocket_version_is_told_ours(remote):
    user = await remote.guest()
    answer = await user.get("/", headers=UPGRADE | {"Sec-WebSocket-Version": "8"})
    assert (answer.status, answer.headers["sec-websocket-version"]) == (426, "13")


@pytest.mark.parametrize(
    "data",
    [
        frame(b'{"type":"PING","x":"\xff"}'),
        frame(b'"\xed\xa0', fin=False) + frame(b'\x80"', Opcode.CONT),
        frame(b"\x03\xe8\xff", Opcode.CLOSE),
    ],
    ids=["whole", "a surrogate in pieces", "a reason for closing"],
)
async def test_text_that_is_not_utf_8_closes_with_1007(remote, data):
    wire = await remote.socket(await remote.guest())
    await wire.send(data + frame({"type": "PING"}))
    assert (await wire.frame()).data[:2] == (1007).to_bytes(2)
    wire.close()


async def test_a_letter_may_be_split_between_frames(remote):
    wire = await remote.socket(await remote.guest())
    await wire.send(frame(b'{"type":"PING","x":"\xc3', fin=False) + frame(b'\xa9"}', Opcode.CONT))
    assert (await wire.message())["type"] == "PONG"
    wire.close()
