"""What `load` and its worker processes tell each other."""

from typing import Any

import msgspec

from sim.findings import Findings

BEGIN, HALT = "begin", "halt"


class Job(msgspec.Struct):
    number: int
    url: str
    games: list[str]
    settings: dict[str, Any]
    bot: str | None
    # The arguments of a range.
    table_numbers: tuple[int, int]
    think_seconds: float
    spectators: int
    endless: bool
    seed: int


class Bulletin(msgspec.Struct):
    """The findings and the histograms cover only the time since the last one."""

    job_number: int
    is_last: bool
    findings: Findings
    # From when a move was due until its update came, and until it was sent.
    latency: bytes
    lateness: bytes
    tables: int
    sockets: int
    # Every table is open, or has failed.
    ready: bool
    # While play lasted.
    cpu_seconds: float
