"""A comparison's raw figures, with their medians and ratios."""

from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

import msgspec

from bench.comparison import TARGET_LOAD, Plan, Trial
from bench.servers import PEERS, TABLESIDE
from bench.setting import Setting
from bench.window import FLAT_OUT, Load, Window

Measure = Callable[[Trial, Window], float]

MEASURES: dict[str, Measure] = {
    "rate": lambda _, window: window.rate,
    "cpu": lambda _, window: window.cpu_us_per_move,
    "p50": lambda _, window: window.p50_ms,
    "p99": lambda _, window: window.p99_ms,
    "bytes": lambda _, window: window.bytes_per_move,
    "driver": lambda _, window: window.driver_busy * 100,
    "corePercent": lambda _, window: window.server_cores * 100,
    "memory": lambda trial, window: trial.bytes_per_added_socket(window) / 1000,
    "memoryFromEmpty": lambda trial, window: trial.bytes_per_socket_from_empty(window) / 1000,
    "totalMemory": lambda _, window: window.resident_bytes / 1e6,
}
RATIOS = ("cpu", "memory", "memoryFromEmpty", "totalMemory", "p99")


class Spread(NamedTuple):
    median: float
    low: float
    high: float


class Results(msgspec.Struct, rename="camel"):
    setting: Setting
    versions: dict[str, str]
    plan: Plan
    trials: list[Trial] = []
    failures: list[str] = []
    whole_games: dict[str, Window] = {}
    # Tableside's bytes a move, by the number of the hand.
    bytes_by_hand: dict[int, float] = {}

    @property
    def missing_trials(self) -> int:
        """Those that failed, or that an interrupted run never reached."""
        return self.plan.rounds * len(self.plan.servers) - len(self.trials)

    def windows(self, server: str, load: Load) -> list[tuple[Trial, Window]]:
        trials = (trial for trial in self.trials if trial.server == server)
        return [(trial, w) for trial in trials for w in trial.windows if w.load == load]

    def servers_at(self, load: Load) -> list[str]:
        return [server for server in self.plan.servers if self.windows(server, load)]

    def limits(self, server: str, load: Load) -> list[str]:
        """What held the rate down, in any round."""
        return sorted({w.limited_by for _, w in self.windows(server, load) if w.limited_by})

    def spread(self, measure: str, server: str, load: Load) -> Spread:
        values = [MEASURES[measure](*pair) for pair in self.windows(server, load)]
        return Spread(median(values), min(values), max(values))

    def ours(self, measure: str, load: Load) -> float | None:
        """Tableside's median, if it was measured."""
        measured = self.windows(TABLESIDE, load)
        return self.spread(measure, TABLESIDE, load).median if measured else None

    def ratios(self, measure: str) -> dict[str, float]:
        """Tableside's median over each peer's, at the load that the targets name."""
        medians = {
            server: self.spread(measure, server, TARGET_LOAD).median
            for server in self.servers_at(TARGET_LOAD)
        }
        # A small run can show no growth in memory, and then there is no ratio.
        usable = {server: value for server, value in medians.items() if value > 0}
        if TABLESIDE not in usable:
            return {}
        return {peer: usable[TABLESIDE] / usable[peer] for peer in PEERS if peer in usable}

    def fell_short(self, server: str, load: Load) -> bool:
        return load != FLAT_OUT and bool(self.limits(server, load))

    def to_json(self) -> bytes:
        summary: dict[str, Any] = {"commit": self.setting.commit}
        summary |= {f"{measure}Ratio": self.ratios(measure) for measure in RATIOS}
        summary["bytesPerMove"] = self.ours("bytes", TARGET_LOAD)
        summary["shortOfRate"] = [s for s in self.plan.servers if self.fell_short(s, TARGET_LOAD)]
        summary["missingTrials"] = self.missing_trials
        return msgspec.json.format(msgspec.json.encode(summary | msgspec.to_builtins(self)))
