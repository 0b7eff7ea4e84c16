"""A real HAProxy on loopback: in front of the servers, or as a cable that can be cut."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from realtime.runtime.refusal import OperatorError

START_SECONDS = 30
LOOK_SECONDS = 0.01
# A link to the file that operators use.
SHIPPED = Path(__file__).with_name("haproxy.cfg")
# Becomes the command, beside a watcher that ends it when our input closes, however we end.
_TETHERED = 'exec 3<&0; (read -r _ <&3; kill -KILL 0) & exec "$@"'


def haproxy_program() -> str | None:
    return shutil.which("haproxy", path=f"{os.environ['PATH']}:/usr/sbin")


def pair_configuration(port: int, servers: Sequence[int], certificate: Path | None = None) -> str:
    """The shipped file, moved to loopback ports. With no certificate it has no TLS."""
    tls = f" ssl crt {certificate}" if certificate else ""
    text = SHIPPED.read_text()
    for old, new in {
        "    user haproxy\n    group haproxy\n": "",
        ":443 ssl crt /etc/ssl/cards.example/site.pem": f"127.0.0.1:{port}{tls}",
        "192.0.2.11:3000": f"127.0.0.1:{servers[0]}",
        "192.0.2.12:3000": f"127.0.0.1:{servers[1]}",
    }.items():
        assert old in text, old
        text = text.replace(old, new)
    return text


def cable_configuration(ports: Mapping[int, int]) -> str:
    """Carries bytes from each port to its target. When it is killed, both ends get a reset."""
    defaults = ("mode tcp", "option nolinger", "retries 0", "maxconn 100", "timeout connect 2s")
    lines = [
        "global",
        "maxconn 200",
        "defaults",
        *defaults,
        "timeout client 1d",
        "timeout server 1d",
    ]
    for port, target in ports.items():
        lines += [f"listen to{target}", f"bind 127.0.0.1:{port}", f"server it 127.0.0.1:{target}"]
    return "\n".join([*lines, ""])


class HaproxyProcess:
    """Runs for the length of a `with` block, listening on `port` at least. Its methods block."""

    def __init__(self, configuration: str, port: int) -> None:
        if (program := haproxy_program()) is None:
            raise OperatorError("This needs HAProxy, as the program haproxy on PATH.")
        self._program, self._configuration, self.port = program, configuration, port

    def __enter__(self) -> Self:
        self._scratch = tempfile.TemporaryDirectory(prefix="tableside-haproxy-")
        self._log = Path(self._scratch.name, "log")
        self._start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._kill()
        self._scratch.cleanup()

    def restart(self) -> None:
        self._kill()
        self._start()

    def freeze(self) -> None:
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self._process.send_signal(signal.SIGCONT)

    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def _start(self) -> None:
        file = Path(self._scratch.name, "haproxy.cfg")
        file.write_text(self._configuration)
        with self._log.open("a") as log:
            self._process = subprocess.Popen(
                ["sh", "-c", _TETHERED, "sh", self._program, "-db", "-f", file],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                # So that the watcher's `kill 0` reaches these two alone.
                start_new_session=True,
            )
        deadline = time.monotonic() + START_SECONDS
        while not self._is_listening():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self._kill()
                raise OperatorError(f"HAProxy did not start. {self.log()[-2000:]}")
            time.sleep(LOOK_SECONDS)

    def _is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _kill(self) -> None:
        with self._process:
            self._process.kill()
