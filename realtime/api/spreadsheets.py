"""Rows as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

from realtime.api.routing import Text


def as_csv(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> Text:
    # The byte-order mark tells Excel that the names are UTF-8.
    text = io.StringIO("\ufeff")
    text.seek(1)
    writer = csv.writer(text)
    writer.writerow(heading)
    for row in rows:
        writer.writerow([_as_plain_text(cell) if isinstance(cell, str) else cell for cell in row])
    return Text(text.getvalue(), "text/csv; charset=utf-8")


def _as_plain_text(name: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some split cells at a semicolon."""
    pieces = name.split(";")
    is_formula = (piece.lstrip(' "')[:1] in tuple("=+-@＝＋－＠") for piece in pieces)  # noqa: RUF001
    return ";".join("'" * risky + piece for risky, piece in zip(is_formula, pieces, strict=True))
