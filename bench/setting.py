"""Where and on what a run was made."""

import os
import platform
import subprocess

import msgspec
import psutil

from bench.processes import ROOT


class Setting(msgspec.Struct, rename="camel", kw_only=True):
    commit: str
    uncommitted_changes: bool
    machine: str

    def sentence(self) -> str:
        changes = " with uncommitted changes" if self.uncommitted_changes else ""
        return f"Commit {self.commit[:7]}{changes}; {self.machine}."


def current_setting() -> Setting:
    memory = psutil.virtual_memory().total / 2**30
    return Setting(
        commit=_git("rev-parse", "HEAD") or "unknown",
        uncommitted_changes=bool(_git("status", "--porcelain", "realtime", "bench")),
        machine=(
            f"{os.cpu_count()}-core {platform.machine()}, {memory:.0f} GiB, "
            f"{platform.system()}, Python {platform.python_version()}"
        ),
    )


def _git(*args: str) -> str:
    return subprocess.run(["git", *args], cwd=ROOT, capture_output=True, text=True).stdout.strip()
