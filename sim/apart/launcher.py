"""A process that forks one for each bot, since that is far quicker than starting Python.

It has never seen a card or a seed, so its copies hold none. When its referee goes, however
suddenly, it ends them all.
"""

import contextlib
import os
import pkgutil  # noqa: F401  `runpy` would import it again in every fork.
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import Sequence
from typing import NoReturn

from sim.apart.inside import serve
from sim.launching import python_command

_NUMBER = struct.Struct("q")
_START = 0


class Launcher:
    def __init__(self) -> None:
        self._line, far_end = socket.socketpair()
        with far_end:
            self._process = subprocess.Popen(
                python_command("sim.apart.launcher"),
                stdin=far_end.fileno(),
                # What a bot prints must arrive before its answer does.
                env={**os.environ, "PYTHONUNBUFFERED": "1"},
                # Or it would be killed with its referee, before it had ended the bots.
                start_new_session=True,
            )

    def start(self, line: int, output: int, errors: int) -> int:
        """Start a bot's process on these descriptors, and return its id."""
        return self._request(_START, [line, output, errors])

    def end(self, pid: int) -> int:
        """End it, with whatever it has started. Returns its exit status, or minus a signal."""
        return self._request(pid, [])

    def _request(self, number: int, descriptors: Sequence[int]) -> int:
        socket.send_fds(self._line, [_NUMBER.pack(number)], descriptors)
        answer: int = _NUMBER.unpack(self._line.recv(_NUMBER.size, socket.MSG_WAITALL))[0]
        return answer


def _serve_referee(referee: socket.socket) -> None:
    running = set()
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(referee, _NUMBER.size, 3)
            if not request:
                return
            (pid,) = _NUMBER.unpack(request)
            if pid == _START:
                running.add(answer := _fork(descriptors))
            else:
                running.remove(pid)
                answer = _end(pid)
            referee.sendall(_NUMBER.pack(answer))
    finally:
        for pid in running:
            _end(pid)


def _fork(descriptors: Sequence[int]) -> int:
    if not (pid := os.fork()):
        _become_bot(*descriptors)
    # The bot is told to load only after this, so all that it starts is in its group.
    os.setpgid(pid, pid)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid


def _become_bot(line: int, output: int, errors: int) -> NoReturn:
    try:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output, 1)
        os.dup2(errors, 2)
        os.set_inheritable(line, False)
        serve(socket.socket(fileno=line))
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


if __name__ == "__main__":
    with contextlib.suppress(ConnectionError):
        _serve_referee(socket.socket(fileno=sys.stdin.fileno()))
