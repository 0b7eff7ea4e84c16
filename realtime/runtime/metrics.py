"""The figures that the server keeps about itself."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Histogram

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        # A plain number, since it grows with every move.
        self.moves = 0
        self.open_sockets: Callable[[], int] = lambda: 0
        self.commit_seconds = self._histogram("commit", "Time to write and sync one batch")
        self.latency_seconds = self._histogram(
            "latency", "Time from a batch's first change until its last message is out"
        )

    def _histogram(self, name: str, help: str) -> Histogram:
        return Histogram(
            f"tableside_{name}_seconds", help, registry=self.registry, buckets=_BUCKETS
        )
