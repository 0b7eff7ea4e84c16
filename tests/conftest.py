import itertools
import logging
from contextlib import asynccontextmanager
from random import Random

import pytest
import trio

from realtime.config import Config
from realtime.server import open_server
from tests.support.inline import InlineServer


@pytest.fixture
def start_server(nursery, tmp_path):
    """Starts cores with no network, for a test that may also ask for `autojump_clock`."""
    numbers = itertools.count()

    async def start(**settings):
        server = InlineServer(nursery, tmp_path / f"data{next(numbers)}", **settings)
        await server.start()
        return server

    return start


@pytest.fixture
async def server(start_server):
    return await start_server()


@pytest.fixture
def live_server(tmp_path, monkeypatch):
    """Opens servers in this process, on real sockets, threads and time, but with seeded deals."""
    seeds = itertools.count()
    monkeypatch.setattr("realtime.server.SystemRandom", lambda: Random(next(seeds)))

    @asynccontextmanager
    async def open_live(**settings):
        config = Config(**{"port": 0, "data_dir": tmp_path / "live", **settings})
        async with open_server(config) as live:
            yield live
            await trio.lowlevel.checkpoint()

    return open_live


@pytest.fixture(autouse=True)
def no_unexpected_errors(request, caplog):
    """The server contains a fault by logging it, so a logged error fails the test."""
    yield
    if not request.node.get_closest_marker("logs_errors"):
        records = caplog.get_records("call")
        ours = [r for r in records if r.levelno >= logging.ERROR and r.name.startswith("realtime")]
        assert not ours, "\n".join(logging.Formatter().format(record) for record in ours)
