"""Writing files that hold secrets: readable by their owner alone, and whole or absent."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DRAFTS = "tableside-unfinished-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty file to fill. It takes the place of `path` only if the block succeeds."""
    with draft_in(path.parent) as draft:
        yield draft
        _sync(draft)
        draft.replace(path)
    _sync(path.parent)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Yield an empty file that lasts for the block or, after a kill, until the next draft here."""
    _remove_abandoned_drafts(folder)
    with (
        tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=folder) as name,
        Path(name, "lock").open("w") as lock,
    ):
        fcntl.flock(lock, fcntl.LOCK_EX)
        draft = Path(name, "draft")
        draft.touch(mode=0o600)
        yield draft


def _remove_abandoned_drafts(folder: Path) -> None:
    for draft in list(folder.glob(f"{_DRAFTS}*/draft")):
        with suppress(OSError), draft.with_name("lock").open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(draft.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
        # On macOS, that leaves the data in the drive's cache. Not every file system can empty it.
        if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
            with suppress(OSError):
                fcntl.fcntl(descriptor, full_sync)
    finally:
        os.close(descriptor)
