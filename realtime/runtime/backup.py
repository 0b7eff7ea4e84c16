"""Copying the data out while a server runs, and putting a copy back while none does."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import IO

from realtime.runtime.data_folder import database_path, holds_data, own_data_folder
from realtime.runtime.place import DatabaseUrl, Place, open_postgres
from realtime.runtime.private_files import draft_in, replacing
from realtime.runtime.refusal import OperatorError
from realtime.runtime.shared.local_copy import LocalCopy
from realtime.runtime.store import FORMAT_VERSION, Store

_REPLACED = "replaced-%Y%m%dT%H%M%SZ"


def back_up(place: Place, target: Path, *, overwrite: bool) -> None:
    """The copy holds every commit up to one instant. The server goes on committing meanwhile."""
    with _explaining(f"Cannot back {place} up to {target}"):
        if isinstance(place, Path) and target.resolve() in _files_of(_file_in(place).resolve()):
            raise OperatorError(f"{target} is part of the database. Choose another name.")
        if target.exists() and not target.is_file():
            raise OperatorError(f"{target} is not an ordinary file.")
        if target.exists() and not overwrite:
            raise OperatorError(f"{target} exists. Choose another name, or add --force.")
        with file_of(place) as source:
            copy_store(source, target)


def copy_store(source: Path, target: Path) -> None:
    # A read-only connection would leave its -wal and -shm files in a stopped server's folder.
    with (
        _explaining(f"Cannot write {target}"),
        _opened(source, "rw") as db,
        replacing(target.resolve()) as draft,
    ):
        _copy(db, draft)


def back_up_to_stream(place: Place, stream: IO[bytes]) -> None:
    """Nothing is written until the copy has been made and checked."""
    with _explaining(f"Cannot back {place} up"), file_of(place) as source:
        with _opened(source, "rw") as db, _draft_for(place) as draft:
            _copy(db, draft)
            with draft.open("rb") as copy:
                shutil.copyfileobj(copy, stream)
        stream.flush()


def restore_from_stream(stream: IO[bytes], place: Place, *, overwrite: bool) -> Path | None:
    with _explaining(f"Cannot restore to {place}"):
        if isinstance(place, Path):
            place.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _draft_for(place) as draft:
            with draft.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            try:
                return restore(draft, place, overwrite=overwrite)
            except OperatorError as error:
                raise OperatorError(str(error).replace(str(draft), "standard input")) from error


def restore(backup: Path, place: Place, *, overwrite: bool) -> Path | None:
    """Nothing is deleted. Returns where the data that was there has been put."""
    with _explaining(f"Cannot restore {backup}"), _opened(backup, "ro") as source:
        if isinstance(place, Path):
            return _restore_to_folder(source, place, overwrite)
        return _restore_to_database(source, place, overwrite)


@contextmanager
def file_of(place: Place) -> Iterator[Path]:
    """The data as a SQLite file: a folder's own, or a passing copy of a database's."""
    if isinstance(place, Path):
        yield _file_in(place)
        return
    with _draft_for(place) as draft:
        with open_postgres(place) as database, closing(LocalCopy(draft, database)) as copy:
            copy.catch_up(with_log=True)
        yield draft


def _restore_to_folder(source: sqlite3.Connection, folder: Path, overwrite: bool) -> Path | None:
    with own_data_folder(folder) as database:
        if holds_data(folder) and not overwrite:
            raise OperatorError(f"{folder} has data in it. Add --force to move that aside.")
        with replacing(database) as draft:
            _copy(source, draft)
            return _move_aside(database)


def _restore_to_database(
    source: sqlite3.Connection, url: DatabaseUrl, overwrite: bool
) -> Path | None:
    with _draft_for(url) as draft, open_postgres(url) as database:
        _copy(source, draft)
        database.create_tables()
        # Opening the draft as a store brings its tables up to the present format.
        with closing(Store(draft)) as store, database.locked_for_restore() as had_data:
            aside = Path(time.strftime(f"{_REPLACED}.db", time.gmtime())) if had_data else None
            if aside and not overwrite:
                raise OperatorError("The database has data in it. Add --force to move that aside.")
            if aside:
                back_up(url, aside, overwrite=False)
            database.replace_all(store.all_records(), store.whole_log())
    return aside


def _draft_for(place: Place) -> AbstractContextManager[Path]:
    return draft_in(place if isinstance(place, Path) else Path(tempfile.gettempdir()))


def _file_in(folder: Path) -> Path:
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
    prefix = time.strftime(f"{_REPLACED}-", time.gmtime())
    aside = Path(tempfile.mkdtemp(prefix=prefix, dir=database.parent))
    for file in files:
        file.rename(aside / file.name)
    return aside


def _files_of(database: Path) -> list[Path]:
    return [Path(f"{database}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]
