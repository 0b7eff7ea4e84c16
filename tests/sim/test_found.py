"""Faults in the server that the simulator found."""

import gc

import quart

from realtime.client import Server, Session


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
