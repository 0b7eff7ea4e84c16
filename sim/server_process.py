"""A real server in a process of its own, to start, kill and start again."""

import contextlib
import os
import re
import secrets
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from realtime.commands.serve import serve
from realtime.runtime.refusal import OperatorError
from sim.launching import python_command

START_SECONDS = 120
STOP_SECONDS = 30
LOOK_SECONDS = 0.01

_READY = re.compile(r"Tableside is (?:ready|standing by) at (http://\S+:(\d+))\s")
_LOGGED_ERROR = re.compile(r"^.*\b(?:ERROR|CRITICAL)\b.*$|^Error: .*$", re.MULTILINE)


class ServerProcess:
    """Serves on a free loopback port for the length of a `with` block. Its methods block.

    It has default settings, but for `arguments` to `tableside serve` and `environment`. With no
    `data_dir` its data is temporary. If this process dies, it ends and tidies up by itself.
    """

    def __init__(
        self,
        arguments: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        data_dir: Path | None = None,
    ) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="tableside-")
        self._log = Path(self._scratch.name, "log")
        # Not a pipe, which a plug-in that prints would fill.
        self._output = Path(self._scratch.name, "output")
        self.data_dir = data_dir or Path(self._scratch.name, "data")
        self._arguments = arguments
        settings = {parameter.envvar for parameter in serve.params}
        self._environment = {
            **{name: value for name, value in os.environ.items() if name not in settings},
            "ADMIN_TOKEN": secrets.token_hex(16),
            **(environment or {}),
        }
        self.admin_token = self._environment["ADMIN_TOKEN"]
        self.url = ""
        self.port = 0
        # A sentence for each time that it had ended before it was told to.
        self.crashes: list[str] = []
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.kill()
            self._scratch.cleanup()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._scratch.cleanup()

    @property
    def pid(self) -> int:
        assert self._process is not None
        return self._process.pid

    def start(self, *flags_this_time: str) -> None:
        """Return once it is ready or stands by. A later start takes the same port and data."""
        assert self._process is None
        flags = ["--port", str(self.port), *flags_this_time]
        if "DATABASE_URL" not in self._environment:
            flags += ["--data-dir", str(self.data_dir)]
        with self._log.open("a") as log, self._output.open("w") as output:
            process = self._process = subprocess.Popen(
                python_command(
                    "sim.tethered", self._scratch.name, "serve", *flags, *self._arguments
                ),
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=log,
                # Ctrl-C is for the parent, which stops the server once it has finished with it.
                start_new_session=True,
            )
        deadline = time.monotonic() + START_SECONDS
        while not (ready := _READY.search(self._output.read_text(errors="replace"))):
            if process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise OperatorError(f"The server did not start. {self.log()[-2000:]}".strip())
            time.sleep(LOOK_SECONDS)
        self.url, self.port = ready[1], int(ready[2])

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def restart(self) -> None:
        """SIGKILL, and start again."""
        self.kill()
        self.start()

    def stop(self) -> int | None:
        """SIGTERM, and SIGKILL if need be. Returns the exit status, or None if it had ended."""
        return self._end(signal.SIGTERM)

    def log(self) -> str:
        """All that it has written to standard error, over every start."""
        return self._log.read_text(errors="replace")

    def logged_errors(self) -> list[str]:
        return _LOGGED_ERROR.findall(self.log())

    def _end(self, how: signal.Signals) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        with process:
            if (status := process.poll()) is not None:
                crash = f"The server ended by itself, with status {status}."
                last_line = self.log().strip().rpartition("\n")[2]
                self.crashes.append(f"{crash} Its log ends: {last_line}" if last_line else crash)
                return None
            try:
                process.send_signal(how)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(STOP_SECONDS)
            finally:
                process.kill()
            return process.wait()
