"""The child process that runs jobs, and what a job may call there.

Elsewhere, as in a test, these functions do no harm.
"""

import contextlib
import mmap
import os
import queue
import signal
import struct
import threading
import time
import traceback
from collections.abc import Iterator
from enum import Enum, auto
from multiprocessing.connection import Connection
from typing import Any

# In memory that the parent reads: who is being waited for, for how long, and until when.
BLAME = struct.Struct("qdd")
NOBODY = -1


class Kind(Enum):
    # To the child.
    PATHS = auto()
    JOB = auto()
    WORD = auto()
    HANG_UP = auto()
    # To the parent.
    MESSAGE = auto()
    RESULT = auto()
    RAISED = auto()


_line: Connection | None = None
_blame: mmap.mmap | bytearray = bytearray(BLAME.size)
_paths: dict[str, str] = {}
_words: queue.SimpleQueue[str | None] = queue.SimpleQueue()
_listening = threading.Event()


def shipped(name: str) -> str:
    """Where one of the run's files is on this machine. Any other name comes back as it is."""
    return _paths.get(name, name)


def blame(who: int | None, seconds: float = 0) -> None:
    """Until the next call, a crash is the fault of `who`, and so is taking over `seconds`."""
    deadline = time.monotonic() + seconds if seconds else 0
    # In one write, where `pack_into` would first clear the memory.
    _blame[:] = BLAME.pack(NOBODY if who is None else who, seconds, deadline)


def say(message: object) -> None:
    """Send something to `Spread.on_message`."""
    _send(Kind.MESSAGE, message)


def listen() -> Iterator[str]:
    """The words of `Spread.tell`. If the run is given up they end, and the job must end soon."""
    _listening.set()
    return iter(_words.get, None)


def serve(line_descriptor: int, blame_descriptor: int) -> None:
    global _line, _blame
    _line, _blame = Connection(line_descriptor), mmap.mmap(blame_descriptor, BLAME.size)
    os.set_inheritable(line_descriptor, False)
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_read, args=(_line, jobs), daemon=True).start()
    for function, job in iter(jobs.get, None):
        try:
            _send(Kind.RESULT, function(job))
        except Exception as error:
            _send(Kind.RAISED, "".join(traceback.format_exception_only(error)).strip())


def _read(line: Connection, jobs: queue.SimpleQueue[Any]) -> None:
    try:
        while (received := line.recv())[0] is not Kind.HANG_UP:
            kind, value = received
            if kind is Kind.PATHS:
                _paths.update(value)
            else:
                (jobs if kind is Kind.JOB else _words).put(value)
    except (EOFError, OSError):
        pass
    except Exception:
        traceback.print_exc()
    finally:
        # Even a SIGKILL of the parent leaves nothing behind.
        if not _listening.is_set():
            os.killpg(0, signal.SIGKILL)
        _words.put(None)
        jobs.put(None)


def _send(kind: Kind, value: object) -> None:
    if _line is not None:
        # If the parent has died, a job may still have tables to end.
        with contextlib.suppress(OSError):
            _line.send((kind, value))
