"""A benchmark says "met" only when its run shows it. Nothing is measured here."""

import json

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
    ("our_rate", "peer_rate", "rounds", "verdict"),
    [
        (2500, 2500, 1, "met"),
        (2000, 2500, 1, "**unproven**"),
        (2500, 2000, 1, "met"),
        (2500, 2500, 3, "**unproven**"),
    ],
)
def test_a_short_or_unfinished_run_proves_nothing(
    our_rate: int, peer_rate: int, rounds: int, verdict: str
) -> None:
    plan = Plan([OURS, PEER], [TARGET_LOAD], 10, rounds, 1, [])
    trials = [trial(OURS, 1, our_rate), trial(PEER, 9, peer_rate)]
    results = Results(Setting(commit="", uncommitted_changes=False, machine=""), {}, plan, trials)
    rows = [line.split(" | ") for line in report(results).splitlines() if "≤" in line]
    assert [row[-1].split()[0].rstrip(":") for row in rows] == [verdict, verdict]


def test_bytes_are_reported_and_judged_hand_by_hand() -> None:
    plan = Plan([OURS], [TARGET_LOAD], 10, 1, 1, [])
    setting = Setting(commit="", uncommitted_changes=False, machine="")
    results = Results(setting, {}, plan, [trial(OURS, 1, 2500)], bytes_by_hand={1: 200, 50: 900})
    assert json.loads(results.to_json())["bytesPerMove"] == 1 / 2500
    assert "| Bytes per move in hand 1 | 200 | ≤ 500 | met |" in report(results)
    assert "| Bytes per move in hand 50 | 900 | ≤ 500 | **missed** |" in report(results)


@pytest.mark.parametrize(
    ("value", "most", "shown"),
    [(0.2496, 0.25, "0.2496 met"), (0.2504, 0.25, "0.2504 **missed**"), (43.2, 100, "43 met")],
)
def test_rounding_hides_no_near_miss(value: float, most: float, shown: str) -> None:
    target = Target("", value, most)
    assert f"{target.result} {target.verdict}" == shown
