"""Node and the peers, from npm, at the versions in js/package.json."""

import json
import shutil
import subprocess
from pathlib import Path

import click

from bench.processes import ROOT, BenchError

JS = ROOT / "bench" / "js"
_MANIFEST = JS / "package.json"
_INSTALLED = JS / "node_modules" / ".installed.json"


def install() -> None:
    wanted = _MANIFEST.read_bytes()
    if _INSTALLED.exists() and _INSTALLED.read_bytes() == wanted:
        return
    npm = shutil.which("npm")
    if npm is None:
        raise BenchError("The benchmarks need npm, to install Node and the peers.")
    click.echo("Installing Node and the peers from npm", err=True)
    command = [npm, "install", "--no-package-lock", "--no-audit", "--no-fund"]
    done = subprocess.run(command, cwd=JS, capture_output=True, text=True)
    if done.returncode:
        raise BenchError(f"npm install failed:\n{done.stderr}")
    _INSTALLED.write_bytes(wanted)


def versions() -> dict[str, str]:
    pinned: dict[str, str] = json.loads(_MANIFEST.read_bytes())["dependencies"]
    return pinned


def node_command(script: str, *args: str) -> list[str | Path]:
    # Without Node's own WebSocket, the Colyseus client uses `ws`, as the other clients do.
    return [JS / "node_modules/.bin/node", "--no-experimental-websocket", JS / script, *args]
