"""Copying the database out while a server runs, and putting a copy back while none does."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from realtime.runtime.data_folder import database_path, own_data_folder
from realtime.runtime.private_files import draft_in, replacing
from realtime.runtime.refusal import OperatorError
from realtime.runtime.store import FORMAT_VERSION


def back_up(folder: Path, target: Path, *, overwrite: bool) -> None:
    """The copy holds every commit up to one instant. The server goes on committing meanwhile."""
    with _explaining(f"Cannot back {folder} up to {target}"):
        database = _database_in(folder)
        if target.resolve() in _files_of(database.resolve()):
            raise OperatorError(f"{target} is part of the database. Choose another name.")
        if target.exists() and not target.is_file():
            raise OperatorError(f"{target} is not an ordinary file.")
        if target.exists() and not overwrite:
            raise OperatorError(f"{target} exists. Choose another name, or add --force.")
        # A read-only connection would leave its -wal and -shm files in a stopped server's folder.
        with _opened(database, "rw") as source, replacing(target.resolve()) as draft:
            _copy(source, draft)


def back_up_to_stream(folder: Path, stream: IO[bytes]) -> None:
    """Nothing is written until the copy has been made and checked."""
    with _explaining(f"Cannot back {folder} up"):
        with _opened(_database_in(folder), "rw") as source, draft_in(folder) as draft:
            _copy(source, draft)
            with draft.open("rb") as copy:
                shutil.copyfileobj(copy, stream)
        stream.flush()


def restore_from_stream(stream: IO[bytes], folder: Path, *, overwrite: bool) -> Path | None:
    with _explaining(f"Cannot restore to {folder}"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with draft_in(folder) as draft:
            with draft.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            return restore(draft, folder, overwrite=overwrite)


def restore(backup: Path, folder: Path, *, overwrite: bool) -> Path | None:
    """Nothing is deleted. Returns the folder to which the data that was there has been moved."""
    with _explaining(f"Cannot restore {backup}"), _opened(backup, "ro") as source:
        with own_data_folder(folder) as database:
            if database.stat().st_size and not overwrite:
                raise OperatorError(f"{folder} has data in it. Add --force to move that aside.")
            with replacing(database) as draft:
                _copy(source, draft)
                moved_to = _move_aside(database)
        return moved_to


def _database_in(folder: Path) -> Path:
    if not database_path(folder).is_file():
        raise OperatorError(f"There is no data in {folder}. Name another with --data-dir.")
    return database_path(folder)


@contextmanager
def _explaining(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise OperatorError(f"{what}: {getattr(error, 'strerror', error)}.") from error


@contextmanager
def _opened(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    address = f"{path.resolve().as_uri()}?mode={mode}"
    with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as db:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        if version > FORMAT_VERSION:
            raise OperatorError(f"{path} was written by a newer Tableside. Upgrade to open it.")
        if not (version and {"records", "log"} <= tables):
            raise OperatorError(f"{path} is not a Tableside database.")
        # SQLite would read zeros in place of the end of its last page.
        if path.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
            raise OperatorError(f"{path} has been cut short.")
        yield db


def _copy(source: sqlite3.Connection, draft: Path) -> None:
    # One read transaction, which also leaves behind the free pages and what was deleted in them.
    source.execute("VACUUM INTO ?", (str(draft.resolve()),))
    with _opened(draft, "ro") as copy:
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(f"the database is damaged ({verdict})")


def _move_aside(database: Path) -> Path | None:
    """With its -wal file, whose pages SQLite would otherwise write over the restored ones."""
    files = [file for file in _files_of(database) if file.exists() and file.stat().st_size]
    if not files:
        return None
    prefix = time.strftime("replaced-%Y%m%dT%H%M%SZ-", time.gmtime())
    aside = Path(tempfile.mkdtemp(prefix=prefix, dir=database.parent))
    for file in files:
        file.rename(aside / file.name)
    return aside


def _files_of(database: Path) -> list[Path]:
    return [Path(f"{database}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]
