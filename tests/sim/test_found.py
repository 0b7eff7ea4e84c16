"""Faults in the server that the simulator found."""

import gc

import quart
import trio

from realtime.client import Server, Session
from realtime.tabletop.contests import Contests


async def test_a_lobby_with_no_contest_does_not_poll(server, autojump_clock, monkeypatch):
    looks, settle = [], Contests.settle
    monkeypatch.setattr(Contests, "settle", lambda *args: looks.append(1) or settle(*args))
    socket = await server.connect("/ws?lobby=quiet&player=ann")
    socket.send_raw({"type": "update", "value": {"cards": {"a": {"position": [1, 0, 1]}}}})
    await trio.sleep(60)
    assert len(looks) == 1


async def test_a_request_is_freed_without_the_collector(live_server):
    """Those that a collection met in flight stayed until a full one, so memory grew for hours."""

    def requests_in_memory():
        return sum(issubclass(type(thing), quart.Request) for thing in gc.get_objects())

    async with live_server() as live, Server(live.url) as server:
        gc.disable()
        try:
            before = requests_in_memory()
            for _ in range(20):
                await Session(server).get("/healthz")
            assert requests_in_memory() - before <= 1
        finally:
            gc.enable()
