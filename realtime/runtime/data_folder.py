"""The folder that holds a server's data, and the lock that keeps a second server out of it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from realtime.runtime.refusal import OperatorError


def database_path(folder: Path) -> Path:
    return folder / "tableside.db"


def holds_data(folder: Path) -> bool:
    database = database_path(folder)
    return database.is_file() and database.stat().st_size > 0


@contextmanager
def own_data_folder(folder: Path) -> Iterator[Path]:
    """Create and lock the folder, and yield its database's path. A kill frees the lock."""
    database = database_path(folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # It holds keys and hidden cards. SQLite gives its other files this one's mode.
        database.touch(mode=0o600)
        lock = os.open(folder / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise OperatorError(
            f"Cannot write to the data folder {folder}: {error.strerror}. "
            "Choose another with --data-dir."
        ) from error
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OperatorError(f"Another server is using the data folder {folder}.") from None
        yield database
    finally:
        os.close(lock)
