"""One address's connections and sockets take only their share of memory and time."""

import socket
from contextlib import ExitStack
from ipaddress import ip_network

import pytest
import trio

from realtime.runtime import context
from realtime.runtime.pool import KIB, MIB
from realtime.transport import http_stream
from realtime.transport.socket_loop import SocketLoop
from tests.support.raw import Remote, encode_request, frame
from tests.support.tables import spades_table


class Listener:
    message_bytes = 8 * MIB
    gone = False

    def opened(self, connection):
        self.connection = connection

    def received(self, message):
        pass

    def closed(self):
        self.gone = True


@pytest.fixture(autouse=True)
def small_pool(monkeypatch):
    monkeypatch.setattr(context, "BUFFER_BYTES_PER_ADDRESS", MIB)
    monkeypatch.setattr(context, "BUFFER_BYTES", 5 * MIB // 2)


@pytest.fixture
async def connect(server, nursery):
    """Gives the handler of a new socket whose other end, `far`, reads nothing."""
    loop = SocketLoop(server.core.runtime)
    nursery.start_soon(loop.run)
    with ExitStack() as cleanup:

        def connect(address):
            handler = Listener()
            near, far = socket.socketpair()
            handler.far = cleanup.enter_context(trio.socket.from_stdlib_socket(far))
            loop.adopt(near, address, b"", handler)
            return handler

        yield connect


def fall_behind(handler, size):
    for _ in range(size // (10 * KIB)):
        handler.connection.send(b"x" * 10 * KIB)


async def test_past_its_share_an_address_loses_its_fullest_socket(server, connect):
    stalled, slow, other = connect("class"), connect("class"), connect("other")
    fall_behind(other, MIB)
    fall_behind(stalled, MIB)
    assert not (stalled.gone or other.gone)
    fall_behind(slow, 500 * KIB)
    assert (stalled.gone, slow.gone, other.gone) == (True, False, False)
    for handler in (stalled, slow, other):
        handler.connection.drop()
    assert (server.core.runtime.buffers.used, len(server.core.runtime.buffers)) == (0, 0)


async def test_past_the_total_the_largest_address_makes_way(connect):
    handlers = [connect(str(number)) for number in range(4)]
    for handler, size in zip(handlers, (800, 1100, 800, 700), strict=True):
        fall_behind(handler, size * KIB)
    assert [handler.gone for handler in handlers] == [False, True, False, False]


async def test_one_large_message_to_a_whole_room_counts_once(connect):
    handlers, text = [connect("class") for _ in range(20)], b"x" * 900 * KIB
    for handler in handlers:
        handler.connection.send(text)
    assert not any(handler.gone for handler in handlers)


async def test_messages_that_never_finish_arriving_count_too(server, connect):
    handlers = [connect("flood") for _ in range(5)]
    for handler in handlers:
        await trio.SocketStream(handler.far).send_all(frame(b"x" * 400 * KIB)[:-1])
    with trio.fail_after(20):
        while sum(handler.gone for handler in handlers) < 3:
            await trio.sleep(0.01)
    assert server.core.runtime.buffers.used <= MIB


async def test_bodies_that_never_finish_arriving_count_too(live_server):
    async with live_server() as live:
        remote, buffers = Remote(live.url), live.core.runtime.buffers
        request = encode_request("POST", "/v1/lobbies/validate", {}, b" " * 700 * KIB)
        first = await remote.dial()
        await first.send(request[:-1])
        while buffers.used < 699 * KIB:
            await trio.sleep(0.01)
        assert (await remote.post("/v1/lobbies/validate", b" " * 700 * KIB)).status == 429
        await first.send(b" ")
        assert (await first.answer()).status == 400
        first.close()
    assert buffers.used == 0


async def test_a_burst_of_chat_closes_nobodys_socket(live_server):
    async with live_server() as live:
        remote = Remote(live.url)
        table = await spades_table(remote)
        talker, hearer = [
            await remote.socket(user, f"/?tableId={table.id}") for user in table.users[:2]
        ]
        chat = {"type": "CHAT", "payload": {"tableId": table.id, "text": "x" + "\x01" * 499}}
        await talker.send(frame(chat) * 100)
        heard = 0
        while heard < 100:
            heard += (await hearer.frame()).data.count(b'"CHAT"')
        talker.close()
        hearer.close()


async def test_behind_a_proxy_time_is_charged_to_the_caller(live_server, monkeypatch):
    async with live_server(trusted_proxies=(ip_network("127.0.0.1"),)) as live:
        remote, time = Remote(live.url), live.core.runtime.time
        monkeypatch.setattr(http_stream, "WAITING_PER_ADDRESS", 1)
        monkeypatch.setattr(time, "waiting", lambda address: address == "192.0.2.1")
        statuses = [
            (await remote.get("/healthz", headers={"X-Forwarded-For": caller})).status
            for caller in ("192.0.2.1", "192.0.2.2")
        ]
        assert statuses == [429, 200]
