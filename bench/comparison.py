"""The same play on each server, at tables that are already seated."""

import msgspec

from bench.driver import drive
from bench.servers import fresh_server
from bench.window import Load, Window

TARGET_LOAD = 2500
LIGHT_LOAD = 500
SEATS = 4
# This share of the tables plays first, to compile the code and grow the heap to its working size.
WARM_SHARE = 10
WARM_SECONDS = 2.5


class Plan(msgspec.Struct, rename="camel"):
    servers: list[str]
    loads: list[Load]
    tables: int
    rounds: int
    seconds: float
    serve_options: list[str]
    # Whole games on each server.
    games: int = 0


class Trial(msgspec.Struct, rename="camel"):
    """One life of one server."""

    server: str
    tables: int
    empty_bytes: int
    warm_tables: int
    warm_bytes: int
    windows: list[Window]

    def bytes_per_added_socket(self, window: Window) -> float:
        added = (self.tables - self.warm_tables) * SEATS
        return (window.resident_bytes - self.warm_bytes) / added

    def bytes_per_socket_from_empty(self, window: Window) -> float:
        return (window.resident_bytes - self.empty_bytes) / (self.tables * SEATS)


def run_trial(name: str, plan: Plan) -> Trial:
    with fresh_server(name, plan.serve_options) as server, drive(server, name) as driver:
        empty_bytes = server.process.resident_bytes()
        warm_tables = plan.tables // WARM_SHARE
        driver.open_tables(warm_tables)
        warm_bytes = driver.measure(TARGET_LOAD, WARM_SECONDS).resident_bytes
        driver.open_tables(plan.tables - warm_tables)
        driver.ask("stagger")
        windows = [driver.measure(load, plan.seconds) for load in plan.loads]
    return Trial(name, plan.tables, empty_bytes, warm_tables, warm_bytes, windows)
