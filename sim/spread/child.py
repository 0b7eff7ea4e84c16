"""One child process, as its parent sees it."""

import contextlib
import mmap
import multiprocessing
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.launching import python_command
from sim.spread.inside import BLAME, NOBODY, Kind

POLL_SECONDS = 0.1
STANDARD_ERROR = 2


@dataclass(frozen=True)
class Lost:
    """Stands in for the result of a job that gave none."""

    # Reads on from "The job ...".
    reason: str
    # What the job last gave to `inside.blame`.
    blamed: int | None = None
    stalled: bool = False
    died: bool = False


class Child:
    def __init__(self, folder: Path | None = None, paths: Mapping[str, str] = {}) -> None:
        self.usable = True
        self._sending = threading.Lock()
        self._line, far_end = multiprocessing.Pipe()
        with far_end, tempfile.TemporaryFile() as shared:
            shared.truncate(BLAME.size)
            self._blame = mmap.mmap(shared.fileno(), BLAME.size)
            passed = far_end.fileno(), shared.fileno()
            self._process = subprocess.Popen(
                python_command("sim.spread", *map(str, passed)),
                stdin=subprocess.DEVNULL,
                # What a bot or a plug-in prints must not spoil the report.
                stdout=STANDARD_ERROR,
                cwd=folder,
                # A bot that walks through a set must do so alike in every process.
                env={"PYTHONHASHSEED": "0", **os.environ, "PYTHONUNBUFFERED": "1"},
                pass_fds=passed,
                # Ctrl-C is for the parent, which then ends its children in good order.
                start_new_session=True,
            )
        self._send(Kind.PATHS, dict(paths))

    def run(
        self,
        function: Callable[[Any], Any],
        job: Any,
        on_message: Callable[[Any], object],
        wanted: Callable[[], bool],
    ) -> Any:
        BLAME.pack_into(self._blame, 0, NOBODY, 0, 0)
        self.usable = False
        self._send(Kind.JOB, (function, job))
        hung_up = False
        while True:
            if not hung_up and not wanted():
                hung_up = True
                self._send(Kind.HANG_UP, None)
            try:
                kind, value = self._receive()
            except (EOFError, OSError):
                return Lost("ended its process", self._blamed(), died=True)
            if kind is Kind.RESULT:
                self.usable = not hung_up
                return value
            if kind is Kind.RAISED:
                return Lost(f"raised {value}", self._blamed())
            if kind is Kind.MESSAGE:
                on_message(value)
            now = time.monotonic()
            who, seconds, deadline = BLAME.unpack(self._blame)
            if who != NOBODY and 0 < deadline < now:
                return Lost(f"stalled: no answer in {seconds:g} s", who, stalled=True)

    def tell(self, word: str) -> None:
        self._send(Kind.WORD, word)

    def kill(self) -> None:
        """Whatever the job has started goes too."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._line.close()
        self._blame.close()

    def _receive(self) -> tuple[Kind | None, Any]:
        if self._line.poll(POLL_SECONDS):
            received: tuple[Kind, Any] = self._line.recv()
            return received
        # A process that the job forked may be keeping the line open.
        if self._process.poll() is not None and not self._line.poll():
            raise EOFError
        return None, None

    def _blamed(self) -> int | None:
        who: int = BLAME.unpack(self._blame)[0]
        return None if who == NOBODY else who

    def _send(self, kind: Kind, value: object) -> None:
        # `run` finds out that the child has died.
        with self._sending, contextlib.suppress(OSError):
            self._line.send((kind, value))
