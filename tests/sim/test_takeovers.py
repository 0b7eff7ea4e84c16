"""Replays with two processes on one database."""

from collections import Counter
from contextlib import suppress

import pytest

from realtime.runtime.shared.database import Deposed
from realtime.runtime.shared.local_copy import LocalCopy
from sim.replay.database import Database
from sim.replay.run import Plan, run_seed
from sim.scripts import Repertoire

PLAN = Plan(Repertoire.of(["spades", "poker"]), tables=2, hours=0.03, think_seconds=3, pair_share=1)


def test_play_survives_every_kind_of_takeover():
    faults = Counter()
    wanted = {f"takeover {how}" for how in ("after a crash", "in a deploy")}
    wanted |= {"takeover from a process that is cut off", "lost commit", "lost answer to a commit"}
    for seed in range(20):
        run = run_seed(PLAN, seed)
        assert run.findings.ok, (seed, run.findings.violations)
        if (faults := faults + run.trace.faults).keys() >= wanted:
            return
    pytest.fail(f"Never met: {wanted - faults.keys()}")


def the_database_has_no_fence(patch):
    patch.setattr(Database, "is_at", lambda database, position: True)


def the_server_ignores_the_fence(patch):
    write = LocalCopy.write

    def write_regardless(copy, changes):
        with suppress(Deposed):
            write(copy, changes)
        # The journal would try an unfinished trim again for ever, with no time passing.
        changes.trims.clear()

    patch.setattr(LocalCopy, "write", write_regardless)


@pytest.mark.parametrize("plant", [the_database_has_no_fence, the_server_ignores_the_fence])
def test_a_missing_fence_is_caught(plant, monkeypatch):
    plant(monkeypatch)
    runs = (run_seed(PLAN, seed) for seed in range(20))
    caught = next((run for run in runs if not run.findings.ok), None)
    assert caught and caught.findings.violations
    assert caught.trace.faults["takeover from a process that is cut off"]
