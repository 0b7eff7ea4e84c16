"""Node, Bun and the peers, from npm, at the versions in each package.json."""

import json
import shutil
import subprocess
from pathlib import Path

import click

from bench.processes import ROOT, BenchError

JS = ROOT / "bench" / "js"
BUN = JS / "bun"


def install() -> None:
    for folder in (JS, BUN):
        wanted = (folder / "package.json").read_bytes()
        installed = folder / "node_modules" / ".installed.json"
        if not (installed.exists() and installed.read_bytes() == wanted):
            _npm_install(folder)
            installed.write_bytes(wanted)


def _npm_install(folder: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise BenchError("The benchmarks need npm, to install Node, Bun and the peers.")
    click.echo(f"Installing the packages of {folder.relative_to(ROOT)} from npm", err=True)
    command = [npm, "install", "--no-package-lock", "--no-audit", "--no-fund"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise BenchError(f"npm install failed:\n{done.stderr}")


def versions() -> dict[str, str]:
    on_bun = {f"{name} (Bun set-up)": version for name, version in _pinned(BUN).items()}
    return _pinned(JS) | on_bun


def _pinned(folder: Path) -> dict[str, str]:
    pinned: dict[str, str] = json.loads((folder / "package.json").read_bytes())["dependencies"]
    return pinned


def bun_command(script: str) -> list[str | Path]:
    return [BUN / "node_modules/.bin/bun", BUN / script]


def node_command(script: str, *args: str) -> list[str | Path]:
    # Without Node's own WebSocket, the Colyseus client uses `ws`, as the other clients do.
    return [JS / "node_modules/.bin/node", "--no-experimental-websocket", JS / script, *args]
