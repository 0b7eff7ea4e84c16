"""Progress while a run lasts, and its summary."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import click
from rich.console import Console
from rich.text import Text

from sim.report import Report
from sim.report.page import as_page

ShowProgress = Callable[[str], None]


@contextmanager
def live_progress() -> Iterator[ShowProgress]:
    """One line on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda line: None
        return
    with Console(stderr=True).status("Starting") as status:
        yield lambda line: status.update(Text(line))


def conclude(report: Report, as_json: bool, page: Path | None) -> NoReturn:
    if as_json:
        click.echo(json.dumps(report.as_json()))
    else:
        _summarise(report)
    if page is not None:
        try:
            page.write_text(as_page(report), encoding="utf-8")
        except OSError as error:
            raise click.FileError(str(page), error.strerror) from None
    sys.exit(0 if report.findings.ok else 1)


def _summarise(report: Report) -> None:
    if report.last_steps:
        click.echo("\n".join(["The last steps:", *report.last_steps, ""]))
    click.secho(report.verdict, fg="green" if report.findings.ok else "red", bold=True)
    rows = report.rows()
    width = max(len(label) for label, _ in rows)
    for label, value in rows:
        click.echo(f"  {label:<{width}}  {value}")
    for line in [*report.problems(), *report.notes]:
        click.echo(line)
