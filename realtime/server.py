"""A real server: the core on a data folder and a port, until it is told to stop."""

import os
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from random import SystemRandom
from typing import NamedTuple
from urllib.parse import urlsplit

import trio

from realtime.config import Config
from realtime.core import Core
from realtime.games.catalogue import load_games
from realtime.reloading import GameFiles
from realtime.runtime.clock import Clock
from realtime.runtime.collector import collect_forever, take_over_collector
from realtime.runtime.context import Runtime
from realtime.runtime.data_folder import own_data_folder
from realtime.runtime.loop_lag import watch_loop
from realtime.runtime.open_files import raise_open_file_limit
from realtime.runtime.operator_token import settle_token
from realtime.runtime.refusal import OperatorError
from realtime.runtime.store import Store
from realtime.runtime.tracing import open_tracer
from realtime.runtime.wire import Request
from realtime.runtime.workers import Workers
from realtime.transport.listener import Listener, open_port


class Server(NamedTuple):
    url: str
    core: Core
    listener: Listener


@asynccontextmanager
async def open_server(config: Config, *, warm: bool = False) -> AsyncIterator[Server]:
    """Serve for the length of the block, then stop cleanly."""
    with ExitStack() as cleanup:
        database = cleanup.enter_context(own_data_folder(config.data_dir))
        ports = await open_port(config)
        for port in ports:
            cleanup.callback(port.socket.close)
        url = _local_url(ports[0])
        token = settle_token(config.data_dir, config.admin_token, config.public_url or url)
        config = replace(config, admin_token=token)
        store = Store(database)
        cleanup.callback(store.close)
        workers = Workers(prepare=partial(load_games, config.game_files))
        cleanup.callback(workers.close)
        tracer = cleanup.enter_context(open_tracer(os.environ))
        core = Core(Runtime(config, store, workers, Clock(), SystemRandom(), tracer))
        if warm:
            # Its first answer takes long to make, and every table would wait for that.
            await core.api.find("GET", "/openapi.json").run(Request("GET", "/openapi.json"))
        listener = Listener(ports, core.api, core.runtime)
        core.runtime.metrics.open_sockets = listener.sockets.__len__
        cleanup.enter_context(watch_loop(core.runtime.metrics.loop_lag_seconds))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(core.run)
            nursery.start_soon(listener.run)
            yield Server(url, core, listener)
            await core.stop()
            await listener.stop()
            await core.runtime.journal.committed()
            nursery.cancel_scope.cancel()


def serve(config: Config, announce: Callable[[str], object]) -> None:
    """Run until SIGTERM or Ctrl-C. `announce` gets the address once it is ready."""
    raise_open_file_limit()
    take_over_collector()
    try:
        trio.run(_serve_until_signal, config, announce)
    except* OperatorError as group:
        error: BaseException = group
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        failure = error
    else:
        return
    raise failure


async def _serve_until_signal(config: Config, announce: Callable[[str], object]) -> None:
    with trio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
        watched, is_stopping = GameFiles(config.game_files) if config.dev else None, False
        while not is_stopping:
            async with open_server(config, warm=True) as server, trio.open_nursery() as nursery:
                nursery.start_soon(collect_forever, server.core.runtime.metrics.open_sockets)
                if watched:
                    nursery.start_soon(_cancel_on_reload, watched, nursery.cancel_scope)
                announce(server.url)
                # A restart must come back on the port that "any free port" turned out to be.
                config = replace(config, port=urlsplit(server.url).port or config.port)
                await anext(signals)
                is_stopping = True
                nursery.cancel_scope.cancel()


async def _cancel_on_reload(watched: GameFiles, scope: trio.CancelScope) -> None:
    await watched.reloaded()
    scope.cancel()


def _local_url(port: trio.SocketListener) -> str:
    host, number = port.socket.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = "localhost"
    return f"http://[{host}]:{number}" if ":" in host else f"http://{host}:{number}"
