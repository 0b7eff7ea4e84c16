"""Runs `tableside ARGS`, and ends it when its standard input closes.

A parent holds the other end of that pipe, so not even a SIGKILL of the parent leaves it running.
"""

import os
import signal
import threading
import time

from realtime.cli import main

GRACE_SECONDS = 10


def _stop_when_input_closes() -> None:
    while os.read(0, 1024):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_stop_when_input_closes, daemon=True).start()
    main(prog_name="tableside")
