import compileall
import gc
import itertools
import logging
import math
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

import pytest
import trio

from realtime.config import Config
from realtime.runtime.place import DatabaseUrl
from realtime.server import open_server
from tests.support.inline import InlineServer

pytest_plugins = ["tests.support.databases"]

ROOT = Path(__file__).parents[1]
# Workers take files in this order, and the rest after them, so that none ends on a long file.
LONGEST_FIRST = (
    "tests/operations/test_schemathesis.py",
    "tests/sim/test_kills.py",
    "tests/web/test_evenings.py",
    "tests/web/",
    "tests/javascript/",
    "tests/sim/",
)


def pytest_configure():
    # Where Python is told to write no byte-code, each server would compile the source anew.
    for package in ("realtime", "sim"):
        compileall.compile_dir(ROOT / package, quiet=2)
    # By default the collector would walk every imported module many times a second.
    gc.set_threshold(50_000)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(start) for start in LONGEST_FIRST])


def pytest_addoption(parser):
    parser.addoption("--both-stores", action="store_true", help="Mark every test `both_stores`.")


def pytest_generate_tests(metafunc):
    is_marked = metafunc.definition.get_closest_marker("both_stores")
    if "store" in metafunc.fixturenames and (is_marked or metafunc.config.option.both_stores):
        metafunc.parametrize("store", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def store(request, monkeypatch):
    """Gives the settings that put a new server's data in this test's kind of store."""
    if getattr(request, "param", "sqlite") == "sqlite":
        return dict
    # Or a mock clock's every day would take 172,800 renewals.
    for name in ("RENEW_SECONDS", "STALL_SECONDS"):
        monkeypatch.setattr(f"realtime.runtime.shared.fenced_journal.{name}", math.inf)
    new_database = request.getfixturevalue("new_database")
    return lambda: {"database_url": DatabaseUrl(new_database())}


@pytest.fixture
def start_server(nursery, tmp_path, store):
    """Starts cores with no network, for a test that may also ask for `autojump_clock`."""
    numbers = itertools.count()

    async def start(**settings):
        server = InlineServer(nursery, tmp_path / f"data{next(numbers)}", **store() | settings)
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
