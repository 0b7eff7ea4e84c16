"""`tableside new`: a working start for a game or a bot, with its test."""

import importlib.util
import keyword
import sys
from importlib.resources import files
from pathlib import Path
from string import Template

import click

from realtime.games.catalogue import GAME_NAME, TAKEN_NAMES

_NEXT_STEPS = {
    "game": "tableside serve --dev --game $module.py",
    "bot": "tableside sim duel $module.py basic",
}


@click.command()
@click.argument("kind", type=click.Choice(list(_NEXT_STEPS), case_sensitive=False))
@click.argument("name")
def new(kind: str, name: str) -> None:
    """Write a game or a bot called NAME, and its test, into this folder."""
    name = "-".join(name.lower().removesuffix(".py").split())
    module = name.replace("-", "_")
    if not GAME_NAME.fullmatch(name):
        raise click.UsageError("A name is a letter, then up to 31 letters, digits, - or _.")
    paths = {Path(f"{module}.py"): kind, Path(f"test_{module}.py"): f"test_{kind}"}
    for path in paths:
        if path.exists():
            raise click.ClickException(f"{path} already exists. Nothing was written.")
    if kind == "game" and name in TAKEN_NAMES:
        raise click.UsageError(f"Tableside itself uses the name {name!r}. Choose another.")
    if keyword.iskeyword(module) or module in sys.modules or importlib.util.find_spec(module):
        raise click.UsageError(f"Python already uses the name {module!r}. Choose another.")
    title = module.title().replace("_", "")
    # The suffix keeps the class apart from those that the file imports, such as Event.
    words = {"name": name, "module": module, "Class": f"{title}Game"}
    for path, template in paths.items():
        text = files("realtime.commands").joinpath(f"templates/{template}.txt").read_text("utf-8")
        try:
            path.write_text(Template(text).substitute(words), "utf-8")
        except OSError as error:
            raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
        click.echo(f"Wrote {path}")
    click.echo(f"Try it:  {Template(_NEXT_STEPS[kind]).substitute(words)}")
    click.echo(f"Test it: pytest test_{module}.py")
