"""The operator's token, and the note from which `tableside admin` makes its link."""

import logging
import re
import secrets
from pathlib import Path

import msgspec

from realtime.runtime.private_files import replacing
from realtime.runtime.refusal import OperatorError

log = logging.getLogger(__name__)

ADVISED_LENGTH = 16

_TOKEN_FILE = "admin-token"
_NOTE_FILE = "last-start.json"
_FITS_A_HEADER = re.compile(r"[!-~]{1,512}")


class LastStart(msgspec.Struct):
    url: str
    token: str


def settle_token(folder: Path, given: str | None, url: str) -> str:
    """Return the token that a starting server will take, and note it with the server's address."""
    try:
        token = (given or "").strip() or _kept_token(folder / _TOKEN_FILE)
        if not _FITS_A_HEADER.fullmatch(token):
            raise OperatorError(
                f"The operator's token (--admin-token, or else {folder / _TOKEN_FILE}) must be "
                "1 to 512 ASCII characters, with no spaces."
            )
        with replacing(folder / _NOTE_FILE) as draft:
            draft.write_bytes(msgspec.json.encode(LastStart(url, token)))
    except OSError as error:
        raise OperatorError(f"Cannot keep the operator's token in {folder}: {error}.") from error
    if len(token) < ADVISED_LENGTH:
        log.warning("The operator's token is short. Use %d characters or more.", ADVISED_LENGTH)
    return token


def last_start(folder: Path) -> LastStart:
    try:
        return msgspec.json.decode((folder / _NOTE_FILE).read_bytes(), type=LastStart)
    except FileNotFoundError:
        raise OperatorError(
            f"No server has started on the data folder {folder}. Name another with --data-dir."
        ) from None
    except (OSError, msgspec.DecodeError) as error:
        raise OperatorError(f"Cannot read {folder / _NOTE_FILE}: {error}.") from error


def _kept_token(path: Path) -> str:
    if not path.exists():
        with replacing(path) as draft:
            draft.write_text(secrets.token_urlsafe(32) + "\n")
    return path.read_text("utf-8-sig", errors="replace").strip()
