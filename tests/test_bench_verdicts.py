"""A benchmark says "met" only when its run shows it. Nothing is measured here."""

import pytest

from bench.comparison import TARGET_LOAD, Plan, Trial
from bench.report import report
from bench.results import Results
from bench.setting import Setting
from bench.targets import Target
from bench.window import Window

OURS, PEER = "tableside", "colyseusSchema"


def trial(server: str, cost: int, rate: int) -> Trial:
    window = Window(
        load=TARGET_LOAD,
        seconds=1,
        moves=rate,
        games=0,
        bytes=1,
        p50_ms=cost,
        p99_ms=cost,
        max_ms=cost,
        driver_busy=0,
        server_cores=cost / 10,
        other_cores=0,
        resident_bytes=1,
    )
    return Trial(server, 10, 0, 1, 0, [window])


@pytest.mark.parametrize(
    ("our_rate", "peer_rate", "rounds", "cpu", "p99"),
    [
        (2500, 2500, 1, "met", "met"),
        (2000, 2500, 1, "**unproven**", "**unproven**"),
        (2500, 2000, 1, "met", "**unproven**"),
        (2500, 2500, 3, "**unproven**", "**unproven**"),
    ],
)
def test_a_short_or_unfinished_run_proves_nothing(
    our_rate: int, peer_rate: int, rounds: int, cpu: str, p99: str
) -> None:
    plan = Plan([OURS, PEER], [TARGET_LOAD], 10, rounds, 1, [])
    trials = [trial(OURS, 1, our_rate), trial(PEER, 9, peer_rate)]
    results = Results(Setting(commit="", uncommitted_changes=False, machine=""), {}, plan, trials)
    rows = [line.split(" | ") for line in report(results).splitlines() if "≤" in line]
    assert [row[-1].split()[0].rstrip(":") for row in rows] == [cpu, p99]


@pytest.mark.parametrize(
    ("value", "most", "shown"),
    [(0.2496, 0.25, "0.2496 met"), (0.2504, 0.25, "0.2504 **missed**"), (43.2, 100, "43 met")],
)
def test_rounding_hides_no_near_miss(value: float, most: float, shown: str) -> None:
    target = Target("", value, most)
    assert f"{target.result} {target.verdict}" == shown
