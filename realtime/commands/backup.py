"""`tableside backup` and `tableside restore`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from realtime.commands.options import place_options
from realtime.runtime import backup as copies
from realtime.runtime.place import Place
from realtime.runtime.refusal import OperatorError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@place_options
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: str, place: Place, force: bool) -> None:
    """Copy a server's data to FILE, or with - to standard output. It may be running or not.

    FILE holds keys and hidden cards, so only you may read it.
    """
    with _tidying_up_if_stopped():
        if file != "-":
            copies.back_up(place, Path(file), overwrite=force)
            click.echo(f"Backed up {place} to {file} ({Path(file).stat().st_size:,} bytes).")
        elif sys.stdout.isatty():
            raise OperatorError("A backup is not text. Send it to a pipe, or name a file.")
        else:
            copies.back_up_to_stream(place, sys.stdout.buffer)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@place_options
@click.option("--force", is_flag=True, help="Move aside any data that is there.")
def restore(file: str, place: Place, force: bool) -> None:
    """Put the backup in FILE, or with - standard input, into a data folder or a database.

    Stop the server first.
    """
    with _tidying_up_if_stopped():
        if file == "-":
            moved_to = copies.restore_from_stream(sys.stdin.buffer, place, overwrite=force)
        else:
            moved_to = copies.restore(Path(file), place, overwrite=force)
    click.echo(f"Restored {file} to {place}.")
    if moved_to:
        click.echo(f"The data that was there is in {moved_to}.")


@contextmanager
def _tidying_up_if_stopped() -> Iterator[None]:
    """Treat SIGTERM as Ctrl-C, so that the unfinished copy is removed."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
