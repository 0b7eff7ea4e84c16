"""Given FOLDER ARGS, runs `tableside ARGS`. When standard input closes, it ends and removes FOLDER.

A parent holds the other end of that pipe, so not even a SIGKILL of the parent leaves either behind.
"""

import os
import shutil
import signal
import sys
import threading
import time

from realtime.cli import main

GRACE_SECONDS = 10


def _stop_when_input_closes(folder: str, orphaned: threading.Event) -> None:
    while os.read(0, 1024):
        pass
    orphaned.set()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _run(folder: str, *arguments: str) -> None:
    orphaned = threading.Event()
    # Until the server has its own handler.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        threading.Thread(
            target=_stop_when_input_closes, args=(folder, orphaned), daemon=True
        ).start()
        main(arguments, prog_name="tableside")
    finally:
        if orphaned.is_set():
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _run(*sys.argv[1:])
