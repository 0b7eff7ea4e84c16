"""Who takes part: built-in bots by name, files, and the bots in a folder."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from realtime.games.game import Game, built_in_bots
from sim.apart.messages import printable
from sim.duel.plan import Entrant

MAX_BOTS = 200
_NOT_BOTS = ("_*", ".*", "test_*", "*_test.py", "conftest.py")
_DEFINES_ACT = re.compile(rb"\bdef act\b|^act\b|\bimport\b.*\bact\b", re.MULTILINE)


def find_entrants(kind: type[Game], given: Sequence[str]) -> list[Entrant]:
    try:
        entrants = [entrant for name in given for entrant in _named_by(kind, name)]
    except OSError as error:
        raise click.UsageError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not 2 <= len(entrants) <= MAX_BOTS:
        raise click.UsageError(f"A duel takes 2 to {MAX_BOTS} bots, not {len(entrants)}.")
    return entrants


def told_apart(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Number those that share a name."""
    seen: Counter[str] = Counter()
    renamed = []
    for entrant in entrants:
        seen[entrant.name] += 1
        number = seen[entrant.name]
        renamed.append(replace(entrant, name=entrant.name + f" #{number}" * (number > 1)))
    return renamed


def _named_by(kind: type[Game], name: str) -> list[Entrant]:
    names = built_in_bots(kind)
    for known in names:
        if known.lower() == name.lower():
            return [Entrant(known, known, built_in=True)]
    path = Path(name)
    if path.is_file():
        return [Entrant(printable(name), name)]
    if not name or not path.is_dir():
        raise click.UsageError(
            f"{name!r} is no file or folder, and no bot of {kind.name}: {', '.join(names)}."
        )
    files = list(_bots_in(path))
    if not files:
        raise click.UsageError(f"The folder {name} holds no FILE.py and no NAME/bot.py.")
    return [Entrant(printable(str(file.relative_to(path))), str(file)) for file in files]


def _bots_in(folder: Path) -> Iterator[Path]:
    """A file that is broken still counts, so that its author is told."""
    entries = _entries_of(folder)
    sources = {
        path: path.read_bytes().removeprefix(BOM_UTF8) for path in entries if _is_python(path)
    }
    for path in entries:
        if path in sources and not _is_helper(path, sources):
            yield path
        # Whatever a classmate imports, a folder with a bot.py is somebody's entry.
        elif path.is_dir() and (_main_file(path) or not _is_imported(path, sources)):
            bots = _bots_of_one_author(path)
            if not bots:
                click.echo(f"Warning: no bot was found in {printable(str(path))}.", err=True)
            yield from bots


def _bots_of_one_author(folder: Path) -> list[Path]:
    if main := _main_file(folder):
        return [main]
    entries = _entries_of(folder)
    files = list(filter(_is_python, entries))
    # Unpacking an archive often adds a folder.
    if not files and len(inner := [e for e in entries if e.is_dir() and not e.is_symlink()]) == 1:
        return _bots_of_one_author(inner[0])
    return [path for path in files if _DEFINES_ACT.search(path.read_bytes())] or files[:1]


def _entries_of(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not any(map(path.match, _NOT_BOTS)))


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def _main_file(folder: Path) -> Path | None:
    named = (path for path in _entries_of(folder) if path.name.lower() == "bot.py")
    return next(filter(Path.is_file, named), None)


def _is_helper(path: Path, sources: dict[Path, bytes]) -> bool:
    return not _DEFINES_ACT.search(sources[path]) and _is_imported(path, sources)


def _is_imported(path: Path, sources: dict[Path, bytes]) -> bool:
    module = re.escape(bytes(Path(path.stem)))
    statement = re.compile(rb"(?m)^[ \t]*(from|import( .*,)?) +" + module + rb"\b")
    return any(statement.search(source) for other, source in sources.items() if other != path)
