"""The files of bots and games, on their way to a cluster's machines."""

import ast
import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from realtime.runtime.refusal import OperatorError

MAX_MEGABYTES = 256


@dataclass(frozen=True)
class Parcel:
    """It is unpacked with its folders as they were, so that relative paths still hold."""

    working_path: Path
    # Each name as it was typed, and its absolute path.
    named: dict[str, Path]
    contents: dict[Path, bytes]

    @classmethod
    def of(cls, files: Iterable[str | Path]) -> "Parcel":
        """Names that are no file, such as those of built-in bots, are left out."""
        named = {str(file): Path(file).resolve() for file in files if os.path.isfile(file)}
        contents: dict[Path, bytes] = {}
        room = MAX_MEGABYTES * 2**20
        waiting = [(path, path.parent) for path in named.values()]
        while waiting:
            path, home = waiting.pop()
            if path in contents:
                continue
            if (room := room - path.stat().st_size) < 0:
                raise OperatorError(
                    f"With {path}, the files to send to the cluster are over {MAX_MEGABYTES} MB."
                )
            try:
                contents[path] = path.read_bytes()
            except OSError as error:
                raise OperatorError(f"Cannot read {path}: {error.strerror}.") from None
            if path.suffix == ".py" or path in named.values():
                waiting += [(used, home) for used in _used_by(path, contents[path], home)]
        return cls(Path.cwd(), named, contents)

    def unpack(self, root: Path) -> None:
        self.working_folder(root).mkdir(parents=True, exist_ok=True)
        for path, content in self.contents.items():
            _under(root, path).parent.mkdir(parents=True, exist_ok=True)
            _under(root, path).write_bytes(content)

    def working_folder(self, root: Path) -> Path:
        return _under(root, self.working_path)

    def paths(self, root: Path) -> dict[str, str]:
        return {name: str(_under(root, path)) for name, path in self.named.items()}


def _under(root: Path, path: Path) -> Path:
    return root.joinpath(*path.parts[1:])


def _used_by(path: Path, source: bytes, home: Path) -> Iterator[Path]:
    """The files in or below `home` that the source imports, or names in a string."""
    # The job reports a file that is not Python, when it loads it.
    with contextlib.suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield from _module(home, alias.name)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield from _module(home, node.module)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                for folder in (path.parent, Path.cwd()):
                    file = Path(os.path.normpath(folder / node.value))
                    if file.is_relative_to(home) and os.path.isfile(file):
                        yield file


def _module(home: Path, dotted_name: str) -> Iterator[Path]:
    top = home / dotted_name.partition(".")[0]
    if top.with_suffix(".py").is_file():
        yield top.with_suffix(".py")
    yield from top.glob("**/*.py")
