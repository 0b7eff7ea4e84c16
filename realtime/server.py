"""A real server: the core on a store and a port."""

import os
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing, nullcontext
from dataclasses import replace
from functools import partial
from random import SystemRandom
from typing import NamedTuple

import trio

from realtime.config import Config
from realtime.core import Core
from realtime.games.catalogue import load_games
from realtime.runtime.backup_schedule import back_up_forever
from realtime.runtime.clock import Clock
from realtime.runtime.context import Runtime
from realtime.runtime.data_folder import own_data_folder
from realtime.runtime.loop_lag import watch_loop
from realtime.runtime.operator_token import FolderNotes, note_start, settle_token
from realtime.runtime.shared.local_copy import LocalCopy
from realtime.runtime.shared.standby import renewing
from realtime.runtime.store import Store
from realtime.runtime.tracing import open_tracer
from realtime.runtime.wire import Request
from realtime.runtime.workers import Workers
from realtime.transport.listener import Listener
from realtime.transport.ports import Ports, open_ports

# For a standby to load the tables, and a proxy to notice.
SUCCESSOR_SECONDS = 1.0


class Server(NamedTuple):
    url: str
    core: Core
    listener: Listener


@asynccontextmanager
async def open_server(config: Config, *, warm: bool = False) -> AsyncIterator[Server]:
    """Serve from the data folder for the length of the block, then stop cleanly."""
    with ExitStack() as cleanup:
        database = cleanup.enter_context(own_data_folder(config.data_dir))
        ports = cleanup.enter_context(closing(await open_ports(config)))
        notes = FolderNotes(config.data_dir)
        token = settle_token(notes, config.admin_token)
        note_start(notes, config.public_url or ports.url, token)
        store = cleanup.enter_context(closing(Store(database)))
        async with serve_store(replace(config, admin_token=token), store, ports) as server:
            if warm:
                # Its first answer takes long to make, and every table would wait for that.
                request = Request("GET", "/openapi.json")
                await server.core.api.find(request.method, request.path).run(request)
            yield server


@asynccontextmanager
async def serve_store(config: Config, store: Store, ports: Ports) -> AsyncIterator[Server]:
    """Load the tables, serve for the length of the block, then stop cleanly and close `ports`."""
    copy = store if isinstance(store, LocalCopy) else None
    with ExitStack() as cleanup:
        cleanup.callback(ports.close)
        workers = Workers(prepare=partial(load_games, config.game_files))
        cleanup.callback(workers.close)
        tracer = cleanup.enter_context(open_tracer(os.environ))
        with renewing(copy) if copy else nullcontext():
            core = Core(Runtime(config, store, workers, Clock(), SystemRandom(), tracer))
            listener = Listener(ports, core.api, core.runtime)
        core.runtime.metrics.open_sockets = listener.sockets.__len__
        cleanup.enter_context(watch_loop(core.runtime.metrics.loop_lag_seconds))
        async with trio.open_nursery() as network:
            network.start_soon(listener.run)
            async with trio.open_nursery() as nursery:
                nursery.start_soon(core.run)
                nursery.start_soon(back_up_forever, core.runtime)
                yield Server(ports.url, core, listener)
                # Most of the saving is done while play goes on, so that players wait less.
                await core.tables.engine.checkpoint()
                await core.stop()
                if copy is None:
                    await listener.stop()
                    await core.runtime.journal.committed()
                nursery.cancel_scope.cancel()
            if copy:
                # The sockets close last, so that their first try to come back finds a server.
                await workers.in_thread(copy.release)
                await trio.sleep(SUCCESSOR_SECONDS if len(listener.sockets) else 0)
                await listener.stop()
            network.cancel_scope.cancel()
