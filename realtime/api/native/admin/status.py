"""The server's figures, for the dashboard and the simulator."""

from collections.abc import Callable
from typing import Annotated

import msgspec
import trio

from realtime.api.native.admin.auth import Operator
from realtime.api.native.admin.chips import ChipCount, count_chips
from realtime.api.routing import Routes, Shape
from realtime.directory.index import TableIndex
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.instants import iso
from realtime.runtime.resources import Resources, read_resources
from realtime.runtime.timing import LONGEST_WINDOW_SECONDS, Spread, Timing

routes = Routes("Operator")


class StatusQuery(Shape):
    """`window` is how many seconds `recent` looks back. Counting `chips` visits every table."""

    window: Annotated[float, msgspec.Meta(ge=0, le=LONGEST_WINDOW_SECONDS)] = 10
    chips: bool = True


class Durations(Shape):
    """The percentiles are rounded up, by at most a half. The mean and the maximum are exact."""

    count: int
    mean_ms: float
    p50_ms: float
    p99_ms: float
    max_ms: float

    @classmethod
    def of(cls, spread: Spread) -> "Durations":
        mean = spread.seconds / (spread.count or 1)
        seconds = (mean, spread.quantile(0.5), spread.quantile(0.99), spread.worst)
        return cls(spread.count, *(round(1000 * value, 3) for value in seconds))


class Timed(Shape):
    recent: Durations
    since_start: Durations

    @classmethod
    def of(cls, timing: Timing, window: float) -> "Timed":
        return cls(Durations.of(timing.recent(window)), Durations.of(timing.since_start()))


class Status(Shape):
    started_at: str
    uptime_seconds: float
    counts: dict[str, int]
    sockets: int
    moves: int
    tasks: int
    latency: Timed
    commit: Timed
    loop_lag: Timed
    process: Resources
    chips: ChipCount | None


class Monitor:
    """Does nothing until it is asked."""

    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        index: TableIndex,
        statistics: Callable[[], dict[str, int]],
    ) -> None:
        self._runtime = runtime
        self._wallets = players.wallets
        self._index = index
        self._statistics = statistics
        self._started_at = iso(runtime.clock.now())
        self._started = trio.current_time()

    def status(self, query: StatusQuery) -> Status:
        metrics = self._runtime.metrics
        return Status(
            started_at=self._started_at,
            uptime_seconds=trio.current_time() - self._started,
            counts=self._statistics(),
            sockets=metrics.open_sockets(),
            moves=metrics.moves,
            tasks=trio.lowlevel.current_statistics().tasks_living,
            latency=Timed.of(metrics.latency_seconds, query.window),
            commit=Timed.of(metrics.commit_seconds, query.window),
            loop_lag=Timed.of(metrics.loop_lag_seconds, query.window),
            process=read_resources(self._runtime.journal.store.path),
            chips=count_chips(self._wallets, self._index) if query.chips else None,
        )


@routes.get("/api/admin/status")
def server_status(operator: Operator, monitor: Monitor, query: StatusQuery) -> Status:
    """Every figure, read at one instant. Reading resets nothing."""
    return monitor.status(query)
