"""Steering js/driver.js, and measuring a window of play."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Final, Literal

import msgspec
import psutil

from bench.node import node_command
from bench.processes import BenchError, Child, spawn
from bench.servers import Server

FLAT_OUT: Final = "max"
# Moves a second.
Load = int | Literal["max"]

LEAD_IN_SECONDS = 1.0
RATE_TOLERANCE = 0.97
SATURATED = 0.85
BUSY_CORES = 0.25


class _Counts(msgspec.Struct, rename="camel"):
    """What the driver saw between two marks."""

    seconds: float
    moves: int
    bids: int
    games: int
    bytes: int
    p50_ms: float
    p99_ms: float
    driver_busy: float


class Window(_Counts):
    load: Load
    server_cores: float
    # CPU that went to neither the server nor the driver.
    other_cores: float
    resident_bytes: int

    @property
    def rate(self) -> float:
        return self.moves / self.seconds

    @property
    def cpu_us_per_move(self) -> float:
        return self.server_cores * 1e6 / self.rate

    @property
    def bytes_per_move(self) -> float:
        return self.bytes / self.moves

    @property
    def limited_by(self) -> str | None:
        """What held the rate down; None if it was as asked."""
        if self.load != FLAT_OUT and self.rate >= self.load * RATE_TOLERANCE:
            return None
        shares = {"server": self.server_cores, "driver": self.driver_busy}
        return " and ".join(who for who in shares if shares[who] >= SATURATED) or "waiting"


class Driver:
    def __init__(self, process: Child, server: Server) -> None:
        self._process = process
        self.server = server

    def ask(self, command: str, **args: object) -> Any:
        self._process.write_line(msgspec.json.encode({"command": command, **args}))
        return msgspec.json.decode(self._process.read_line())

    def open_tables(self, count: int) -> None:
        self.ask("open", options=[{}] * count)

    def start(self, load: Load) -> None:
        if load == FLAT_OUT:
            self.ask("playFlatOut")
        elif load:
            self.ask("play", rate=load)

    def measure(
        self, load: Load, seconds: float, wait: Callable[[float], object] = time.sleep
    ) -> Window:
        self.start(load)
        time.sleep(LEAD_IN_SECONDS)
        self.ask("mark")
        before = self._cpu_seconds()
        wait(seconds)
        counts = self.ask("mark")
        after = self._cpu_seconds()
        resident_bytes = self.server.process.resident_bytes()
        self.ask("rest")
        if load and not counts["moves"]:
            raise BenchError(f"{self.server.process.name} made no move in {seconds} s.")
        server, driver, machine = (
            (end - start) / counts["seconds"] for start, end in zip(before, after, strict=True)
        )
        costs = {
            "load": load,
            "serverCores": server,
            "otherCores": max(0.0, machine - server - driver),
            "residentBytes": resident_bytes,
        }
        return msgspec.convert(counts | costs, Window)

    def _cpu_seconds(self) -> tuple[float, float, float]:
        times = psutil.cpu_times()
        machine = times.user + times.nice + times.system
        return self.server.process.cpu_seconds(), self._process.cpu_seconds(), machine


@contextmanager
def drive(server: Server, client: str) -> Iterator[Driver]:
    with spawn("The driver", node_command("driver.js", client, server.url)) as process:
        yield Driver(process, server)


def busy_warning(windows: Iterable[Window]) -> list[str]:
    """A paragraph if other work shared the machine; else none."""
    worst = max((window.other_cores for window in windows), default=0.0)
    if worst < BUSY_CORES:
        return []
    return [f"**The machine was busy:** other work took up to {worst:.1f} cores."]
