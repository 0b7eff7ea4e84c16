"""The referee's end: ask a bot's process for moves, and say what went wrong if it gives none."""

import os
import select
import signal
import socket
import sys
import time
from functools import cache

import msgspec

from sim.apart.launcher import Launcher
from sim.apart.messages import Answer, Ask, Load, as_line, printable

MAX_ANSWER_BYTES = 2**20
_QUOTED_BYTES = 80
# `poll` cannot wait for as long as a user may ask.
_LONGEST_WAIT_SECONDS = 3600
_decode = msgspec.json.Decoder(Answer).decode
_launcher = cache(Launcher)


class BotProcess:
    """Its answers carry a `fault` if the bot has raised, stalled, printed or ended."""

    def __init__(self, may_print: bool) -> None:
        self._line, far_end = socket.socketpair()
        self._output, far_output = socket.socketpair()
        with far_end, far_output, open(os.devnull, "wb") as nowhere:
            streams = (sys.stderr, sys.stderr) if may_print else (far_output, nowhere)
            self._pid: int | None = _launcher().start(
                far_end.fileno(), *(stream.fileno() for stream in streams)
            )
        self._printed = b""
        self._events = select.poll()
        self._events.register(self._line, select.POLLIN)
        self._events.register(self._output, select.POLLIN)

    def request(self, message: Load | Ask, seconds: float) -> Answer:
        try:
            answer = self._exchange(message, seconds)
        except TimeoutError:
            answer = Answer(fault=f"stalled: no answer in {seconds:g} s")
        except (ConnectionError, EOFError):
            answer = self._ended()
        except (msgspec.MsgspecError, ValueError, RecursionError):
            answer = Answer(fault="sent an answer that cannot be read")
        if not self._printed:
            return answer
        words = self._printed[:_QUOTED_BYTES].decode(errors="replace").partition("\n")[0]
        return Answer(fault=f"printed {printable(repr(words))}")

    def close(self) -> None:
        if self._pid is not None:
            _launcher().end(self._pid)
        self._line.close()
        self._output.close()

    def _exchange(self, message: Load | Ask, seconds: float) -> Answer:
        deadline = time.monotonic() + seconds
        self._line.settimeout(min(seconds, _LONGEST_WAIT_SECONDS))
        self._line.sendall(as_line(message))
        received = b""
        # A print comes in pieces. Waiting for the whole line makes the report repeat exactly.
        while b"\n" not in self._printed and len(self._printed) < _QUOTED_BYTES:
            left = min(deadline - time.monotonic(), _LONGEST_WAIT_SECONDS)
            ready = dict(self._events.poll(1000 * max(left, 0)))
            if self._output.fileno() in ready:
                self._read_output()
            elif ready:
                if not (more := self._line.recv(2**16)):
                    raise EOFError
                if (received := received + more).endswith(b"\n"):
                    return _decode(received)
                if len(received) > MAX_ANSWER_BYTES:
                    return Answer(fault="played an action of over 1 MB", broke_rules=True)
            elif left <= 0:
                raise TimeoutError
        return Answer()

    def _read_output(self) -> None:
        if more := self._output.recv(_QUOTED_BYTES):
            self._printed += more
        else:
            self._events.unregister(self._output)

    def _ended(self) -> Answer:
        assert self._pid is not None
        status, self._pid = _launcher().end(self._pid), None
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return Answer(fault=f"ended its process ({how})")
