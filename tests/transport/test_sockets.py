import json
import socket
from random import Random

import pytest
import trio
from websockets.frames import Opcode
from websockets.protocol import Protocol, Side

from realtime.api.native.tables.socket import MESSAGE_BYTES
from realtime.transport import socket_loop
from realtime.transport.peer import _lone_text
from tests.support.raw import UPGRADE, Remote, encode_request, frame
from tests.support.tables import waiting_table

PING = {"type": "PING"}


@pytest.fixture
async def live(live_server):
    async with live_server() as live:
        yield live


async def test_a_frame_sent_as_the_socket_opens_is_never_lost(live):
    remote = Remote(live.url)
    table = await waiting_table(remote)
    for _ in range(15):
        wire = await remote.socket(remote, f"/?sessionId={table.host.session_id}")
        await wire.send(frame({"type": "JOIN", "payload": {"tableId": table.id}}))
        assert (await wire.message())["type"] == "JOINED"
        wire.close()


async def test_an_upgrade_may_follow_a_request_and_come_in_pieces(live):
    remote = Remote(live.url)
    user, wire = await remote.guest(), await remote.dial()
    await wire.send(encode_request("GET", "/healthz"))
    await wire.answer()
    offer = {"Sec-WebSocket-Extensions": "permessage-deflate"}
    for byte in encode_request("GET", "/", UPGRADE | user.headers | offer):
        await wire.send(bytes([byte]))
    answer = await wire.answer()
    assert answer.headers["sec-websocket-accept"] == "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="
    assert "sec-websocket-extensions" not in answer.headers
    pieces = (
        frame(b'{"type":', fin=False),
        frame(b"hi", Opcode.PING),
        frame(b'"PING"}', Opcode.CONT),
    )
    await wire.send(b"".join(pieces))
    assert {bytes((await wire.frame()).data)[:14] for _ in range(2)} == {b"hi", b'{"type":"PONG"'}
    await wire.send(frame((1000).to_bytes(2), Opcode.CLOSE))
    assert (await wire.close_code(), await wire.frame()) == (1000, None)
    wire.close()


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (frame(b" " * (MESSAGE_BYTES + 1)), 1009),
        (frame(b" " * 5000, fin=False) + frame(b" " * 5000, Opcode.CONT), 1009),
        (b"\x81\xff" + b"\x7f" * 12, 1009),
        (b"\x81\x02hi", 1002),
        (b"\xff" * 64, 1002),
        (frame(b"x", Opcode.CONT), 1002),
    ],
    ids=["large", "large in pieces", "huge length", "unmasked", "noise", "stray continuation"],
)
async def test_a_bad_frame_closes_its_own_socket_only(live, data, code):
    remote = Remote(live.url)
    user = await remote.guest()
    bystander, wire = await remote.socket(user), await remote.socket(user)
    await wire.send(data)
    assert await wire.close_code() == code
    await bystander.send(frame(PING))
    assert (await bystander.message())["type"] == "PONG"
    wire.close()
    bystander.close()


def test_the_short_way_to_read_a_frame_agrees_with_the_library():
    rng = Random(1)
    for size in (*range(300), 4000, 65_535):
        data = frame(rng.randbytes(size))
        damaged = bytearray(data)
        damaged[rng.randrange(4)] = rng.randrange(256)
        assert _lone_text(data) is not None
        for candidate in (data, data[:-1], data + b"x", data * 2, bytes(damaged)):
            codec = Protocol(Side.SERVER)
            codec.receive_data(candidate)
            if (lone := _lone_text(candidate)) is not None:
                [read] = codec.events_received()
                assert (read.opcode, read.fin, read.data) == (Opcode.TEXT, True, lone)
                assert len(read.serialize(mask=True)) == len(candidate)


async def test_a_flood_is_answered_whole_and_in_order(live):
    remote = Remote(live.url)
    wire = await remote.socket(await remote.guest())
    leave = [frame({"type": "LEAVE", "payload": {"tableId": str(n)}}) for n in range(300)]
    await wire.send(b"".join(leave))
    answers = [await wire.frame() for _ in range(300)]
    left = [json.loads(each.data)["payload"] for each in answers if each.opcode is Opcode.TEXT]
    assert left == [{"tableId": str(n)} for n in range(300)]
    wire.close()


class Quiet:
    message_bytes = MESSAGE_BYTES
    gone = False

    def opened(self, connection):
        pass

    def closed(self):
        self.gone = True


async def test_a_socket_is_pinged_every_30_seconds_and_dropped_10_after_silence(
    nursery, mock_clock, server
):
    loop, handler = socket_loop.SocketLoop(server.core.runtime), Quiet()
    nursery.start_soon(loop.run)
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    loop.adopt(theirs, "here", b"", handler)

    async def after(seconds):
        for _ in range(seconds):
            mock_clock.jump(1)
            await trio.testing.wait_all_tasks_blocked()
        try:
            return ours.recv(100)
        except BlockingIOError:
            return None

    with ours:
        assert [await after(29), await after(1)] == [None, b"\x89\x00"]
        ours.send(frame(b"", Opcode.PONG))
        assert [await after(29), await after(1)] == [None, b"\x89\x00"]
        assert [await after(9), handler.gone] == [None, False]
        assert [await after(1), handler.gone, len(loop)] == [b"", True, 0]


class Listener(Quiet):
    def __init__(self):
        self.heard = []

    def received(self, message):
        self.heard.append(message)


@pytest.mark.parametrize("cut", range(0, 23, 2))
async def test_a_socket_keeps_a_codec_only_if_a_read_ends_within_a_frame(nursery, server, cut):
    loop, handler = socket_loop.SocketLoop(server.core.runtime), Listener()
    ours, theirs = socket.socketpair()
    loop.adopt(theirs, "here", b"", handler)
    [peer] = loop._peers
    data = frame(b"", Opcode.PONG) + frame(b"ab") + frame(b"cd")
    with ours, theirs:
        for piece in filter(None, (data[:cut], data[cut:])):
            ours.send(piece)
            peer.read()
    assert handler.heard == [b"ab", b"cd"]
    assert (peer._codec is None) == (cut in (0, 6, 14, 22))


async def test_the_tick_follows_the_rate_of_reads_and_not_the_number_of_sockets(server):
    loop = socket_loop.SocketLoop(server.core.runtime)
    loop._tick_sockets = 4000
    assert loop.tick_at(0) == 0
    assert loop.tick_at(500) < 0.005
    assert loop.tick_at(2500) == server.config.tick_seconds
