"""What one part of the run found."""

import msgspec

from bench.targets import Target
from bench.window import Window


class Section(msgspec.Struct):
    heads: list[str]
    rows: list[list[str | int | float]]
    targets: list[Target] = []
    windows: list[Window] = []


def play_section(head: str, windows: dict[str, Window]) -> Section:
    heads = [head, "Moves/s", "CPU, µs/move", "p50, ms", "p99, ms", "Bytes/move", "Total, MB"]
    rows: list[list[str | int | float]] = [
        [
            label,
            f"{w.rate:,.0f}; **short**: {w.limited_by}" if w.limited_by else w.rate,
            w.cpu_us_per_move,
            w.p50_ms,
            w.p99_ms,
            w.bytes_per_move,
            w.resident_bytes / 1e6,
        ]
        for label, w in windows.items()
    ]
    return Section(heads, rows, windows=list(windows.values()))
