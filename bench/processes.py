"""The programs that a benchmark starts, and what they cost."""

import contextlib
import os
import select
import signal
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import psutil

ROOT = Path(__file__).parent.parent
OUT = ROOT / "bench" / "out"
ANSWER_SECONDS = 180


class BenchError(click.ClickException):
    """A measurement could not be made."""


class Child:
    """A process that speaks in lines."""

    def __init__(self, name: str, popen: "subprocess.Popen[bytes]") -> None:
        assert popen.stdin and popen.stdout
        self.name = name
        self._popen, self._input, self._output = popen, popen.stdin, popen.stdout
        self._process = psutil.Process(popen.pid)

    def write_line(self, line: bytes) -> None:
        try:
            self._input.write(line + b"\n")
            self._input.flush()
        except BrokenPipeError:
            raise self._ended() from None

    def read_line(self) -> bytes:
        if not select.select([self._output], [], [], ANSWER_SECONDS)[0]:
            raise BenchError(f"{self.name} said nothing for {ANSWER_SECONDS} s.")
        if line := self._output.readline():
            return line
        raise self._ended()

    def cpu_seconds(self) -> float:
        """User and system time of all its threads and descendants, living or dead."""
        times = [process.cpu_times() for process in self._family()]
        return sum(t.user + t.system + t.children_user + t.children_system for t in times)

    def resident_bytes(self) -> int:
        return sum(process.memory_info().rss for process in self._family())

    def stop(self) -> None:
        self._popen.terminate()
        self._popen.wait(ANSWER_SECONDS)

    def kill(self) -> None:
        self._popen.kill()
        self._popen.wait()

    def _family(self) -> list[psutil.Process]:
        if self._popen.poll() is not None:
            raise self._ended()
        return [self._process, *self._process.children(recursive=True)]

    def _ended(self) -> BenchError:
        return BenchError(f"{self.name} ended with status {self._popen.wait()}.")


def clean_up_on_signals() -> None:
    """Treat `kill` and a closed terminal as Ctrl-C, so that no server or data folder is left."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Under `nohup`, SIGHUP is ignored and must stay so.
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


@contextlib.contextmanager
def spawn(name: str, command: Sequence[str | Path], *, quiet: bool = False) -> Iterator[Child]:
    # A bare environment, so that no variable of the caller's changes a server's settings.
    environment = {"PATH": os.environ["PATH"], "NODE_ENV": "production"}
    pipe = subprocess.PIPE
    errors = subprocess.DEVNULL if quiet else None
    popen = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=errors, cwd=ROOT, env=environment
    )
    try:
        yield Child(name, popen)
    finally:
        with contextlib.suppress(BrokenPipeError), popen:
            popen.kill()
