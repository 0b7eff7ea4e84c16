"""The report of a series of seeds."""

import hashlib
import time
from collections import Counter

from sim.replay.jobs import Outcome
from sim.report import Report

LISTED_FAILURES = 1000


class Totals:
    """Seeds must be added in their order, so that the report is the same whoever ran them."""

    def __init__(self, report: Report, arguments: str, several: bool) -> None:
        self._report = report
        self._arguments = arguments
        self._several = several
        self.runs = 0
        self.failed = 0
        self._began = time.perf_counter()
        self._played = self._cpu = 0.0
        self._faults: Counter[str] = Counter()
        self._reached: Counter[str] = Counter()
        self._digest = hashlib.sha256()

    def add(self, seed: int, outcome: Outcome) -> None:
        report, seconds = self._report, time.perf_counter() - self._began
        self.runs += 1
        self._played += outcome.played_seconds
        self._cpu += outcome.cpu_seconds
        self._faults += outcome.faults
        self._reached += outcome.reached
        self._digest.update(outcome.digest)
        report.findings.add(outcome.findings)
        report.figures |= {
            "runs": self.runs,
            "digest": self._digest.hexdigest()[:32],
            "simulatedHours": round(self._played / 3600, 2),
            "seconds": round(seconds, 2),
            "cpuSeconds": round(self._cpu, 2),
            "speedup": round(self._played / seconds),
            "finished": dict(sorted(report.findings.finished.items())),
            "faults": dict(sorted(self._faults.items())),
            "reached": dict(sorted(self._reached.items())),
        }
        self._plot(outcome)
        if not outcome.findings.ok:
            self._note_failure(seed, outcome)

    def _plot(self, outcome: Outcome) -> None:
        report = self._report
        if self._several:
            report.x_label = "run"
            report.plot("Moves", self.runs, outcome.findings.moves)
            report.plot("Faults", self.runs, outcome.faults.total())
        else:
            report.x_label = "simulated minutes"
            for seconds, moves, faults in outcome.samples:
                report.plot("Moves so far", seconds / 60, moves)
                report.plot("Faults so far", seconds / 60, faults)

    def _note_failure(self, seed: int, outcome: Outcome) -> None:
        report = self._report
        self.failed += 1
        if self.failed == 1:
            report.last_steps = outcome.last_steps
            report.figures["repeatWith"] = f"tableside sim replay --seed {seed} {self._arguments}"
        if self._several:
            report.figures["failedRuns"] = self.failed
            if self.failed <= LISTED_FAILURES:
                report.figures.setdefault("failedSeeds", []).append(seed)
