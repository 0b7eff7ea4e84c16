"""Backups that the server makes by itself, of which it keeps the last few."""

import logging
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

import trio

from realtime.config import Config
from realtime.runtime.backup import copy_store
from realtime.runtime.context import Runtime
from realtime.runtime.instants import HOUR, MINUTE
from realtime.runtime.pool import MIB
from realtime.runtime.private_files import draft_in
from realtime.runtime.refusal import OperatorError

log = logging.getLogger(__name__)

# Players come back first, after a start.
FIRST_WAIT_SECONDS = MINUTE
RETRY_SECONDS = HOUR
# The folder may be on the server's own disk, and a full disk stops the server.
SPARE_BYTES = 256 * MIB

_NAME = "tableside-%Y%m%dT%H%M%SZ.db"
_NAME_PATTERN = re.compile(r"tableside-\d{8}T\d{6}Z\.db")


def prepare_backup_folder(config: Config) -> None:
    """Fail at the start, and not when the first backup is due."""
    if folder := config.backup_dir:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with draft_in(folder):
                pass
        except OSError as error:
            raise OperatorError(
                f"Cannot write to the backup folder {folder}: {error.strerror}."
            ) from error


async def back_up_forever(runtime: Runtime) -> None:
    """The files' names say when the last one was made, so a restart does not put the next off."""
    config, source = runtime.config, runtime.journal.store.path
    if config.backup_dir is None or source is None:
        return
    await trio.sleep(FIRST_WAIT_SECONDS)
    while True:
        try:
            # A stop does not wait for it. The next backup removes what it leaves.
            wait = await trio.to_thread.run_sync(
                _back_up_if_due, source, config, runtime.clock.now(), abandon_on_cancel=True
            )
        except (OperatorError, OSError, ValueError) as error:
            log.error("A scheduled backup failed, and the older ones are kept. %s", error)
            wait = min(RETRY_SECONDS, config.backup_hours * HOUR)
        await trio.sleep(wait)


def _back_up_if_due(source: Path, config: Config, now: float) -> float:
    """Returns the seconds until the next is due."""
    folder, interval = config.backup_dir, config.backup_hours * HOUR
    assert folder is not None
    target = folder / datetime.fromtimestamp(now, UTC).strftime(_NAME)
    # A file from the future, after the clock was wrong, must not stop backups or push them out.
    earlier = sorted(
        file for file in folder.iterdir() if _NAME_PATTERN.fullmatch(file.name) and file <= target
    )
    if earlier and (wait := _made_at(earlier[-1]) + interval - now) > 0:
        return wait
    if shutil.disk_usage(folder).free < source.stat().st_size + SPARE_BYTES:
        raise OperatorError(f"There is too little room in {folder}.")
    copy_store(source, target)
    log.info("Backed up to %s.", target)
    for file in [*earlier, target][: -config.backups_kept]:
        file.unlink(missing_ok=True)
    return interval


def _made_at(file: Path) -> float:
    return datetime.strptime(file.name, _NAME).replace(tzinfo=UTC).timestamp()
