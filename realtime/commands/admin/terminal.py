"""Printing what players have typed, so that a terminal shows it and obeys none of it."""

import unicodedata
from collections.abc import Iterable, Sequence

import click

# Controls, line breaks, and what is invisible or reorders the text after it.
_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")
# Emoji and some scripts need these.
_JOINERS = "\u200c\u200d"


def as_text(value: object) -> str:
    """On one line, with anything unsafe spelled as an escape such as \\x1b."""
    return "".join(
        ascii(each)[1:-1]
        if unicodedata.category(each) in _UNSAFE and each not in _JOINERS
        else each
        for each in str(value)
    )


def say(line: str, *, err: bool = False) -> None:
    click.echo(as_text(line), err=err)


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[as_text(cell) for cell in row] for row in rows]
    if cells:
        widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
        for row in (headings, *cells):
            click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def when(instant: str) -> str:
    """2027-01-15T08:00:00.000Z as 2027-01-15 08:00Z."""
    return f"{instant[:10]} {instant[11:16]}Z"
