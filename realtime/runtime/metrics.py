"""The figures that the server keeps about itself."""

from collections.abc import Callable

from realtime.runtime.timing import Timing


class Metrics:
    def __init__(self) -> None:
        self.moves = 0
        self.open_sockets: Callable[[], int] = lambda: 0
        # To write and sync one batch.
        self.commit_seconds = Timing()
        # From a batch's first change until its last message is out.
        self.latency_seconds = Timing()
        # Empty unless `watch_loop` is at work, as it is in a real server.
        self.loop_lag_seconds = Timing()
