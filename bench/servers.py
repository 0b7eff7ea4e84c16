"""Starting each server, on a free port of the loopback interface."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bench.node import bun_command, node_command
from bench.processes import OUT, Child, spawn

TABLESIDE = "tableside"
TITLES = {
    TABLESIDE: "Tableside",
    "colyseusSchema": "Colyseus, schema",
    "colyseusMessages": "Colyseus, messages",
    "colyseusBun": "Colyseus, Bun",
    "boardgameio": "boardgame.io",
}
PEERS = {
    "colyseusSchema": node_command("peers/colyseus-server.js", "schema"),
    "colyseusMessages": node_command("peers/colyseus-server.js", "messages"),
    "colyseusBun": bun_command("server.js"),
    "boardgameio": node_command("peers/boardgameio-server.js"),
}


class Server(NamedTuple):
    process: Child
    url: str


@contextmanager
def data_folder() -> Iterator[Path]:
    """In the checkout, since the system's temporary folder may be in memory."""
    OUT.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix="data-", dir=OUT) as folder:
        yield Path(folder)


@contextmanager
def tableside(
    folder: Path, options: Sequence[str] = (), *, limited: bool = False
) -> Iterator[Server]:
    limits = [] if limited else ["--no-rate-limits"]
    serve = ["serve", "--port=0", f"--data-dir={folder}", *limits, *options]
    with spawn(TITLES[TABLESIDE], [sys.executable, "-m", "realtime", *serve]) as process:
        yield _once_ready(process)


@contextmanager
def peer(name: str, *, quiet: bool = False) -> Iterator[Server]:
    with spawn(TITLES[name], PEERS[name], quiet=quiet) as process:
        yield _once_ready(process)


@contextmanager
def fresh_server(name: str, serve_options: Sequence[str] = ()) -> Iterator[Server]:
    if name == TABLESIDE:
        with data_folder() as folder, tableside(folder, serve_options) as server:
            yield server
    else:
        with peer(name) as server:
            yield server


def _once_ready(process: Child) -> Server:
    """Each server's first line ends with its address."""
    return Server(process, process.read_line().split()[-1].decode())
