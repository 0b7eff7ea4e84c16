"""`tableside backup` and `tableside restore`."""

from pathlib import Path

import click

from realtime.commands.options import data_dir_option
from realtime.runtime import backup as copies


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_dir_option
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, data_dir: Path, force: bool) -> None:
    """Copy a server's data to FILE. The server may be running or not.

    FILE holds keys and hidden cards, so only you may read it.
    """
    copies.back_up(data_dir, file, overwrite=force)
    click.echo(f"Backed up {data_dir} to {file} ({file.stat().st_size:,} bytes).")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_dir_option
@click.option("--force", is_flag=True, help="Move aside any data that the folder has.")
def restore(file: Path, data_dir: Path, force: bool) -> None:
    """Put the backup in FILE into a data folder. Stop the server first."""
    moved_to = copies.restore(file, data_dir, overwrite=force)
    click.echo(f"Restored {file} to {data_dir}.")
    if moved_to:
        click.echo(f"The data that was there is in {moved_to}.")
