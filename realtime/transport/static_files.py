"""One folder's files as responses. The disk is read in a thread, and text is compressed once."""

import gzip
import hashlib
from functools import lru_cache
from mimetypes import MimeTypes
from pathlib import Path
from typing import NamedTuple

import trio
from quart import Response, send_file
from werkzeug.http import parse_accept_header, parse_etags

from realtime.runtime.wire import Request

# A larger file is streamed as it is, so the cache stays small.
MAX_CACHED_BYTES = 2 * 1024 * 1024
MAX_CACHED_FILES = 256
_TEXT_ENDINGS = ("javascript", "json", "xml")


class _Text(NamedTuple):
    plain: bytes
    compressed: bytes
    etag: str


class _File(NamedTuple):
    path: Path
    media_type: str
    text: _Text | None


class StaticFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        # Python's own table: a system's may call JavaScript plain text, which browsers refuse.
        self._types = MimeTypes()
        self._text = lru_cache(MAX_CACHED_FILES)(_read_text)
        # Threads of its own, so that a flood of page requests cannot delay a commit.
        self._threads = trio.CapacityLimiter(2)

    async def respond(self, name: str, request: Request) -> Response | None:
        """The file of that relative name. Hidden files and those outside the folder are absent."""
        file = await trio.to_thread.run_sync(self._find, name, limiter=self._threads)
        if file is None:
            return None
        if file.text is None:
            return await send_file(file.path, file.media_type, conditional=True)
        if parse_etags(request.headers.get("if-none-match")).contains_weak(file.text.etag):
            response = Response(b"", 304, mimetype=file.media_type)
        elif parse_accept_header(request.headers.get("accept-encoding"))["gzip"]:
            response = Response(file.text.compressed, mimetype=file.media_type)
            response.headers["Content-Encoding"] = "gzip"
        else:
            response = Response(file.text.plain, mimetype=file.media_type)
        response.set_etag(file.text.etag, weak=True)
        response.headers["Vary"] = "Accept-Encoding"
        return response

    def _find(self, name: str) -> _File | None:
        if any(part.startswith(".") for part in name.split("/")):
            return None
        try:
            root = self._root.resolve()
            path = (root / name).resolve()
            if path.is_dir():
                path = (path / "index.html").resolve()
            if not (path.is_relative_to(root) and path.is_file()):
                return None
            media_type = self._types.guess_type(path.name)[0] or "application/octet-stream"
            stat = path.stat()
            is_text = media_type.startswith("text/") or media_type.endswith(_TEXT_ENDINGS)
            if is_text and stat.st_size <= MAX_CACHED_BYTES:
                return _File(path, media_type, self._text(path, (stat.st_mtime_ns, stat.st_size)))
            return _File(path, media_type, None)
        # A name that is too long or holds a NUL, an unreadable file, or a loop of links.
        except (OSError, ValueError, RuntimeError):
            return None


def _read_text(path: Path, version: object) -> _Text:
    """`version` only keys the cache, so that an edited file is read again."""
    plain = path.read_bytes()
    return _Text(plain, gzip.compress(plain, mtime=0), hashlib.sha256(plain).hexdigest()[:20])
