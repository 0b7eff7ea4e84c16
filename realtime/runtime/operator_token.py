"""The operator's token, and the note from which `tableside admin` makes its link."""

import logging
import re
import secrets
from pathlib import Path
from typing import Protocol

import msgspec

from realtime.runtime.place import Place, open_postgres
from realtime.runtime.private_files import replacing
from realtime.runtime.refusal import OperatorError

log = logging.getLogger(__name__)

ADVISED_LENGTH = 16

_TOKEN_NOTE = "admin-token"
_START_NOTE = "last-start.json"
_FITS_A_HEADER = re.compile(r"[!-~]{1,512}")


class LastStart(msgspec.Struct):
    url: str
    token: str


class Notes(Protocol):
    """Kept beside the data, and left out of its backups."""

    def read_note(self, name: str) -> bytes | None: ...

    def write_note(self, name: str, body: bytes) -> None: ...


class FolderNotes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read_note(self, name: str) -> bytes | None:
        try:
            return (self._folder / name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise OperatorError(f"Cannot read {self._folder / name}: {error}.") from error

    def write_note(self, name: str, body: bytes) -> None:
        try:
            with replacing(self._folder / name) as draft:
                draft.write_bytes(body)
        except OSError as error:
            message = f"Cannot keep the operator's token in {self._folder}: {error}."
            raise OperatorError(message) from error


def settle_token(notes: Notes, given: str | None) -> str:
    """The token that a starting server will take."""
    token = (given or "").strip() or _kept_token(notes)
    if not _FITS_A_HEADER.fullmatch(token):
        raise OperatorError(
            f"The operator's token (--admin-token, or else {_TOKEN_NOTE} beside the data) must be "
            "1 to 512 ASCII characters, with no spaces."
        )
    if len(token) < ADVISED_LENGTH:
        log.warning("The operator's token is short. Use %d characters or more.", ADVISED_LENGTH)
    return token


def note_start(notes: Notes, url: str, token: str) -> None:
    notes.write_note(_START_NOTE, msgspec.json.encode(LastStart(url, token)))


def last_start(place: Place) -> LastStart:
    if isinstance(place, Path):
        note = FolderNotes(place).read_note(_START_NOTE)
        absent = f"the data folder {place}. Name another with --data-dir"
    else:
        with open_postgres(place) as database:
            note, absent = database.read_note(_START_NOTE), "that database"
    if note is None:
        raise OperatorError(f"No server has started on {absent}.")
    try:
        return msgspec.json.decode(note, type=LastStart)
    except msgspec.DecodeError as error:
        raise OperatorError(f"Cannot read {_START_NOTE} in {place}: {error}.") from error


def _kept_token(notes: Notes) -> str:
    if (kept := notes.read_note(_TOKEN_NOTE)) is None:
        notes.write_note(_TOKEN_NOTE, f"{secrets.token_urlsafe(32)}\n".encode())
        # A standby that starts at the same moment may have had the last word.
        kept = notes.read_note(_TOKEN_NOTE) or b""
    return kept.decode("utf-8-sig", errors="replace").strip()
