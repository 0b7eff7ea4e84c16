"""Measuring play, by steering js/driver.js."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import psutil

from bench.node import node_command
from bench.processes import BenchError, Child, spawn
from bench.servers import Server
from bench.window import FLAT_OUT, Load, Window

LEAD_IN_SECONDS = 0.5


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

    def measure(self, load: Load, seconds: float) -> Window:
        self.start(load)
        time.sleep(LEAD_IN_SECONDS)
        window = self.window(load, lambda: time.sleep(seconds))
        self.ask("rest")
        return window

    def window(self, load: Load, work: Callable[[], object]) -> Window:
        """What is played, and what that costs, while `work` runs."""
        self.ask("mark")
        before = self._cpu_seconds()
        work()
        counts = self.ask("mark")
        after = self._cpu_seconds()
        resident_bytes = self.server.process.resident_bytes()
        if load and not counts["moves"]:
            raise BenchError(f"{self.server.process.name} made no move.")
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
        machine = times.user + times.nice + times.system + times.steal
        return self.server.process.cpu_seconds(), self._process.cpu_seconds(), machine


@contextmanager
def drive(server: Server, client: str) -> Iterator[Driver]:
    with spawn("The driver", node_command("driver.js", client, server.url)) as process:
        yield Driver(process, server)
