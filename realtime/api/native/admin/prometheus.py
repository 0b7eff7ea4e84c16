"""The same figures, as Prometheus reads them."""

from collections.abc import Iterator
from itertools import accumulate

import msgspec
from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from realtime.api.native.admin.auth import Operator
from realtime.api.native.admin.status import Monitor, Status, StatusQuery
from realtime.api.routing import Routes, Text
from realtime.runtime.context import Runtime
from realtime.runtime.metrics import Metrics
from realtime.runtime.timing import BOUNDS, Timing

routes = Routes("Operator")

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_EXPORTED_BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5)
_WORST_OF_SECONDS = 60


class _Figures(Collector):
    def __init__(self, status: Status, metrics: Metrics) -> None:
        self._status = status
        self._metrics = metrics

    def collect(self) -> Iterator[Metric]:
        status, metrics = self._status, self._metrics
        for name, count in status.counts.items():
            yield _gauge(name, f"Count of {name.replace('_', ' ')}", count)
        yield _gauge("sockets", "Open WebSockets", status.sockets)
        yield _gauge("tasks", "Trio tasks", status.tasks)
        yield _gauge("uptime_seconds", "Time since the start", status.uptime_seconds)
        yield CounterMetricFamily("tableside_moves", "Moves in any game", status.moves)
        yield _histogram("commit", "Time to write and sync one batch", metrics.commit_seconds)
        yield _histogram(
            "latency", "From a batch's first change to its last message", metrics.latency_seconds
        )
        yield _histogram("loop_lag", "One turn of the event loop", metrics.loop_lag_seconds)
        worst = status.loop_lag.recent.max_ms / 1000
        yield _gauge("loop_lag_max_seconds", "The longest turn in the last minute", worst)
        if status.chips:
            chips = GaugeMetricFamily("tableside_chips", "The chip ledger", labels=["account"])
            for account, amount in msgspec.structs.asdict(status.chips).items():
                chips.add_metric([account], amount)
            yield chips
        used = status.process
        yield _gauge("data_bytes", "Size of the database's files", used.data_bytes)
        yield _gauge("disk_free_bytes", "Room on the data folder's disk", used.disk_free_bytes)
        # The standard names, which ready-made dashboards and alerts look for.
        yield CounterMetricFamily("process_cpu_seconds", "CPU time", used.cpu_seconds)
        yield GaugeMetricFamily("process_resident_memory_bytes", "Resident memory", used.rss_bytes)
        yield GaugeMetricFamily("process_open_fds", "Open descriptors", used.descriptors)
        yield GaugeMetricFamily("process_max_fds", "Limit on descriptors", used.descriptor_limit)


@routes.get("/metrics")
def prometheus_metrics(operator: Operator, monitor: Monitor, runtime: Runtime) -> Text:
    """The figures of /api/admin/status, in Prometheus's text format."""
    figures = _Figures(monitor.status(StatusQuery(window=_WORST_OF_SECONDS)), runtime.metrics)
    return Text(generate_latest(figures).decode(), _CONTENT_TYPE)


def _gauge(name: str, help: str, value: float) -> Metric:
    return GaugeMetricFamily(f"tableside_{name}", help, value)


def _histogram(name: str, help: str, timing: Timing) -> Metric:
    spread = timing.since_start()
    up_to = dict(zip(BOUNDS, accumulate(spread.buckets), strict=False))
    buckets = [*((str(bound), up_to[bound]) for bound in _EXPORTED_BOUNDS), ("+Inf", spread.count)]
    return HistogramMetricFamily(f"tableside_{name}_seconds", help, buckets, spread.seconds)
