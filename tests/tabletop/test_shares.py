"""Lobbies take only their address's share of memory, disk and the hour's provisions."""

import json

import pytest
import trio

from realtime.runtime import context
from realtime.runtime.pool import KIB, MIB
from realtime.tabletop import limits
from tests.support.inline import Caller, Refused
from tests.tabletop.kit import duel, provision, update

FLOOD, OTHER = "192.0.2.1", "192.0.2.2"


def bulk(name, size):
    return update({"pieces": {name: {"kind": "token", "art": ["x" * size]}}})


async def connect(server, address, lobby, player="ann"):
    socket = await Caller(server, address=address).connect(f"/ws?lobby={lobby}&player={player}")
    await socket.take()
    return socket


async def status_of_joining(server, address, lobby):
    try:
        await connect(server, address, lobby, "visitor")
    except Refused as refusal:
        return refusal.answer.status
    return 101


async def is_taken(socket, message):
    socket.send_raw(message)
    return "error" not in await socket.types()


async def test_one_address_fills_its_share_of_memory_and_no_more(
    start_server, autojump_clock, monkeypatch
):
    monkeypatch.setattr(limits, "MEMORY_BYTES_PER_ADDRESS", 500 * KIB)
    server = await start_server()
    flood = await connect(server, FLOOD, "first")
    assert [await is_taken(flood, bulk(name, 100 * KIB)) for name in "abc"] == [True, True, False]
    assert await status_of_joining(server, FLOOD, "second") == 429
    assert await status_of_joining(server, FLOOD, "first") == 429
    assert await is_taken(await connect(server, OTHER, "theirs"), bulk("a", 100 * KIB))
    await flood.close()
    await trio.sleep(6)
    for name in ("second", "third", "fourth", "fifth"):
        assert await status_of_joining(server, FLOOD, name) == 101


async def test_one_address_fills_its_share_of_the_disk_and_no_more(
    start_server, autojump_clock, monkeypatch
):
    monkeypatch.setattr(limits, "DISK_BYTES_PER_ADDRESS", 100 * KIB)
    server = await start_server()
    flood = Caller(server, address=FLOOD)
    await provision(flood)
    await server.restart()
    assert (await flood.post("/v1/lobbies", duel())).status == 429
    assert await status_of_joining(server, FLOOD, "unknown") == 429
    await provision(Caller(server, address=OTHER))
    await trio.sleep(2 * 3600 + 1)
    await provision(flood)


async def test_one_address_gets_50_of_the_hours_lobbies(server, autojump_clock):
    flood, statuses = Caller(server, address=FLOOD), []
    for _ in range(250):
        answer = await flood.post("/v1/lobbies", duel())
        statuses.append(answer.status)
        await trio.sleep(2)
    assert statuses == [201] * 50 + [429] * 200
    await provision(Caller(server, address=OTHER))
    await trio.sleep(int(answer.headers["Retry-After"]) - 2)
    await provision(flood)


async def test_a_class_of_200_behind_one_address_gets_in(server):
    for number in range(200):
        await connect(server, FLOOD, f"table-{number // 4}", f"p{number}")


@pytest.mark.parametrize("asking", ["sync", "join"])
async def test_a_large_table_waits_for_room_in_the_buffers(server, autojump_clock, nursery, asking):
    socket, buffers = await connect(server, FLOOD, "den"), server.core.runtime.buffers
    assert await is_taken(socket, bulk("a", MIB - 1000))
    buffers.add(FLOOD, buffers.share)

    def syncs():
        return sum(m["type"] == "sync" for each in server.sockets for m in each.messages)

    if asking == "join":
        nursery.start_soon(connect, server, FLOOD, "den", "bob")
    for _ in range(100 if asking == "sync" else 0):
        socket.send_raw({"type": "sync"})
    await trio.sleep(1)
    assert syncs() == 1
    buffers.remove(FLOOD, buffers.share)
    await trio.sleep(1)
    assert syncs() == 2


async def test_messages_that_wait_for_a_worker_are_within_the_share(start_server, monkeypatch):
    monkeypatch.setattr(context, "BUFFER_BYTES_PER_ADDRESS", MIB)
    server = await start_server()
    flood, other = await connect(server, FLOOD, "one"), await connect(server, OTHER, "two")
    message = json.dumps(bulk("a", 300 * KIB)).encode()
    for socket in (flood, flood, flood, flood, other):
        socket.send_raw(message)
    await other.take()
    assert (flood.close_code, other.close_code) == (1013, None)
    assert server.core.runtime.buffers.used == 0
