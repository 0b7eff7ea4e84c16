"""The server's log. Nothing writes a request's path, query or body to it."""

import logging
import sqlite3
import traceback
from typing import Any

from realtime.runtime.instants import iso
from realtime.runtime.refusal import OperatorError
from realtime.runtime.wire import encode_json


class _Formatter(logging.Formatter):
    quotes_errors = False

    def formatException(self, ei: Any) -> str:
        """Where it failed, and how. An exception's own text can quote a card or a secret."""
        if self.quotes_errors:
            return super().formatException(ei)
        return _describe(ei[1]) if ei[1] else ""


def _describe(error: BaseException) -> str:
    if isinstance(error, OperatorError):
        return str(error)
    frames = "".join(traceback.format_tb(error.__traceback__))
    detail = f": {error}" if isinstance(error, OSError | sqlite3.Error) else ""
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    return "\n".join([f"{frames}{type(error).__name__}{detail}", *map(_describe, inner)])


class _JsonFormatter(_Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": iso(record.created),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return encode_json(line).decode()


def configure_logs(*, as_json: bool, quote_errors: bool = False) -> None:
    handler = logging.StreamHandler()
    text = _Formatter("%(asctime)s %(levelname)s %(message)s")
    formatter = _JsonFormatter() if as_json else text
    formatter.quotes_errors = quote_errors
    handler.setFormatter(formatter)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("realtime").setLevel(logging.INFO)
