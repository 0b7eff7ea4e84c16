"""The life of a `tableside serve` process: it serves, restarts and stands by, until a signal."""

import gc
import logging
import signal
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import trio

from realtime.config import Config
from realtime.games.catalogue import load_games
from realtime.reloading import GameFiles
from realtime.runtime.backup_schedule import prepare_backup_folder
from realtime.runtime.collector import collect_forever, take_over_collector
from realtime.runtime.data_folder import holds_data
from realtime.runtime.open_files import raise_open_file_limit
from realtime.runtime.operator_token import note_start, settle_token
from realtime.runtime.place import DatabaseUrl, open_postgres
from realtime.runtime.private_files import draft_in
from realtime.runtime.refusal import OperatorError, Refusal
from realtime.runtime.shared.database import Deposed, Stopped, Unreachable
from realtime.runtime.shared.local_copy import LocalCopy
from realtime.runtime.shared.standby import (
    once_reachable,
    stand_by,
    until_asked_to_hand_over,
)
from realtime.runtime.workers import Workers
from realtime.server import Server, open_server, serve_store
from realtime.transport.ports import Ports, open_ports

if TYPE_CHECKING:
    from realtime.runtime.shared.postgres import Postgres

log = logging.getLogger(__name__)

Announce = Callable[[str, str], object]
Job = Callable[[], Awaitable[object]]


def serve(config: Config, announce: Announce) -> None:
    """Run until SIGTERM or Ctrl-C. `announce` gets "ready" or "standing by", and the address."""
    raise_open_file_limit()
    prepare_backup_folder(config)
    take_over_collector()
    try:
        trio.run(_Process(config, announce).run)
    except* OperatorError as group:
        failure = _first_in(group)
    else:
        return
    raise failure


class _Process:
    def __init__(self, config: Config, announce: Announce) -> None:
        self._config = config
        self._announce = announce
        self._stop = trio.Event()
        self._database: Postgres | None = None
        self._restarts: list[Job] = [GameFiles(config.game_files).reloaded] if config.dev else []
        # A standby that could not load them must find that out before it is needed.
        load_games(config.game_files)

    async def run(self) -> None:
        with trio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:

            async def stop_at_signal() -> None:
                await anext(signals)
                self._stop.set()
                if self._database is not None:
                    self._database.stop_waiting()

            async with trio.open_nursery() as nursery:
                nursery.start_soon(stop_at_signal)
                if self._config.database_url:
                    try:
                        await self._share_database(self._config.database_url)
                    except* Stopped:
                        log.info("Stopped without waiting for the database.")
                else:
                    await self._serve_folder()

    async def _serve_folder(self) -> None:
        while not self._stop.is_set():
            async with open_server(self._config, warm=True) as server:
                # A restart must come back on the port that "any free port" turned out to be.
                self._config = replace(self._config, port=urlsplit(server.url).port or 0)
                await self._until_interrupted(server)

    async def _share_database(self, url: DatabaseUrl) -> None:
        with ExitStack() as cleanup:
            database = self._database = cleanup.enter_context(open_postgres(url))
            ports = cleanup.enter_context(closing(await open_ports(self._config)))
            await once_reachable(partial(self._prepare, database, url.in_place_of))
            file = cleanup.enter_context(draft_in(Path(tempfile.gettempdir())))
            copy = cleanup.enter_context(closing(LocalCopy(file, database)))
            # Only once, or two such processes would pass the lease back and forth.
            ask = self._config.take_over
            while not self._stop.is_set():
                await self._stand_by(copy, ports, ask)
                ask = False
                try:
                    if not self._stop.is_set():
                        await self._serve_term(database, copy, ports)
                except* (Deposed, Unreachable) as group:
                    log.warning("No longer serving. %s", _first_in(group))
                gc.collect()
            await trio.to_thread.run_sync(copy.release)

    def _prepare(self, database: "Postgres", folder: Path) -> None:
        database.create_tables()
        if not database.has_data() and holds_data(folder):
            raise OperatorError(
                f"The database is empty, but {folder} has data. Move it with tableside backup and "
                f"tableside restore, or go on using it with --data-dir {folder}."
            )
        token = settle_token(database, self._config.admin_token)
        self._config = replace(self._config, admin_token=token)

    async def _stand_by(self, copy: LocalCopy, ports: Ports, ask: bool) -> None:
        self._announce("standing by", ports.url)
        refusal = Refusal(503, "STANDING_BY", "Another process is serving. Try again in a moment.")
        await _first_of(
            partial(stand_by, copy, Workers(), ask=ask),
            partial(ports.refuse_everybody, refusal),
            self._stop.wait,
        )

    async def _serve_term(self, database: "Postgres", copy: LocalCopy, ports: Ports) -> None:
        config = self._config
        assert config.admin_token is not None
        url = config.public_url or ports.url
        await trio.to_thread.run_sync(note_start, database, url, config.admin_token)
        async with serve_store(config, copy, ports.duplicate()) as server:
            await self._until_interrupted(server, partial(until_asked_to_hand_over, copy))

    async def _until_interrupted(self, server: Server, *interruptions: Job) -> None:
        self._announce("ready", server.url)
        collect = partial(collect_forever, server.core.runtime.metrics.open_sockets)
        await _first_of(collect, self._stop.wait, *self._restarts, *interruptions)


def _first_in(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


async def _first_of(*jobs: Job) -> None:
    """Run them all until one returns."""

    async def run(job: Job) -> None:
        await job()
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for job in jobs:
            nursery.start_soon(run, job)
