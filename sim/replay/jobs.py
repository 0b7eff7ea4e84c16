"""One seed as a job for a worker, and what comes back."""

import gc
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from sim.findings import Findings
from sim.replay.run import Plan, Run, run_seed
from sim.replay.scenes import scene_for
from sim.scripts import Repertoire
from sim.spread.inside import blame, shipped

# Of real time, between two of a run's samples.
HUNG_SECONDS = 3600


@dataclass(frozen=True)
class Series:
    """The options that all the seeds share."""

    games: tuple[str, ...]
    tables: int
    hours: float
    think_seconds: float
    competitions: int
    scenes: bool


@dataclass
class Outcome:
    findings: Findings
    digest: bytes = b""
    faults: Counter[str] = field(default_factory=Counter)
    reached: Counter[str] = field(default_factory=Counter)
    played_seconds: float = 0.0
    cpu_seconds: float = 0.0
    samples: list[tuple[float, int, int]] = field(default_factory=list)
    last_steps: list[str] = field(default_factory=list)


def try_seed(series: Series, seed: int, on_progress: Callable[[Run], object]) -> Outcome:
    plan, began = _prepare(series), time.process_time()
    run = run_seed(scene_for(plan, seed) if series.scenes else plan, seed, on_progress)
    return Outcome(
        run.findings,
        run.trace.digest,
        run.trace.faults,
        run.reached,
        run.played_seconds,
        time.process_time() - began,
        run.samples,
        [] if run.findings.ok else run.trace.last_steps(),
    )


def try_seed_in_worker(series: Series, seed: int) -> Outcome:
    blame(seed, HUNG_SECONDS)
    return try_seed(series, seed, lambda run: blame(seed, HUNG_SECONDS))


@cache
def _prepare(series: Series) -> Plan:
    games = Repertoire.of([shipped(word) for word in series.games])
    # The collector would otherwise walk every imported module again and again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    return Plan(games, series.tables, series.hours, series.think_seconds, series.competitions)
