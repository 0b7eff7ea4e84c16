import json
import os
import shlex
from collections import Counter

import pytest
from click.testing import CliRunner

from realtime.core import Core
from realtime.runtime.records import ChangeLog
from sim.cli import sim
from sim.replay import jobs
from sim.replay.host import Death
from sim.replay.run import Plan, run_seed
from sim.scripts import BUILT_IN, Repertoire
from tests.sim.kit import EVERY_GAME, HEARTS, printing_game, run_sim

SEEDS = int(os.environ.get("REPLAY_SEEDS", "24"))
SITUATIONS = {
    "kick that waited for the hand",
    "end that waited for the hand",
    "short buy-in refused",
    "dodger made to wait for the blind",
    "wait for an absent player",
    "called clock",
    "game deserted for hours",
    "result: played out",
    "result: left",
    "result: ended_table",
}


def test_short_seeds_pass_and_reach_every_fault_and_situation():
    plan = Plan(Repertoire.of(BUILT_IN), tables=4, hours=0.02, think_seconds=1, pair_share=0)
    faults, reached = Counter(), Counter()
    for seed in range(SEEDS):
        run = run_seed(plan, seed)
        assert run.findings.ok, (seed, run.findings)
        assert run.findings.games >= 4
        faults += run.trace.faults
        reached += run.reached
    messages = {f"{fate} message" for fate in ("dropped", "delayed", "repeated")}
    others = {"cut socket", "slow commit", "clock jump", "clock jump of hours", "outage of days"}
    assert faults.keys() == {death.value for death in Death} | messages | others
    assert reached.keys() >= SITUATIONS


def test_a_crash_during_a_clean_stop_does_not_hang_the_run(monkeypatch):
    stop, stops = Core.stop, []

    async def stop_and_crash(core):
        stops.append(core)
        core.runtime.workers._doom = Death.BEFORE_COMMIT
        core.runtime.journal.delete("nothing", "at all")
        await stop(core)

    monkeypatch.setattr(Core, "stop", stop_and_crash)
    plan = Plan(Repertoire.of(["poker"]), tables=1, hours=0.05, think_seconds=5)
    for seed in range(50):
        assert run_seed(plan, seed).findings.ok
        if stops:
            return
    pytest.fail("No seed stopped cleanly.")


def test_one_seed_gives_one_digest_in_any_process():
    def digest(seed, hash_seed):
        arguments = [f"--seed={seed}", "--hours=0.05", "--tables=5", *EVERY_GAME]
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return run_sim("replay", *arguments, env=environment)["digest"]

    assert digest(7, "1") == digest(7, "2") != digest(8, "1")


def test_a_plug_in_with_chips_needs_nothing_but_its_file(tmp_path):
    size = ["--seed=1", "--tables=2", "--hours=0.1", "--think=2000"]
    done = CliRunner().invoke(sim, ["replay", *size, "--game", printing_game(tmp_path), "--json"])
    result = json.loads(done.stdout)
    assert result["ok"] and result["games"] > 2, result
    assert "loaded" in done.stderr and "dealing" in done.stderr


@pytest.mark.parametrize(("finished", "status"), [(0, 1), (1, 0)])
def test_an_interrupted_replay_passes_only_on_whole_seeds(monkeypatch, finished, status):
    def run_until_interrupted(plan, seed, show):
        if seed == finished:
            raise KeyboardInterrupt
        return run_seed(plan, seed, show)

    monkeypatch.setattr(jobs, "run_seed", run_until_interrupted)
    done = CliRunner().invoke(sim, "replay --seed 0 --runs 5 --hours 0.01 --game poker --tables 1")
    assert done.exit_code == status and "interrupted" in done.stdout


def test_a_failure_shows_its_last_steps_and_how_to_repeat_it(monkeypatch, tmp_path):
    monkeypatch.setattr(ChangeLog, "append", lambda *_: None)
    page = tmp_path / "report.html"
    arguments = f"replay --seed 1 --runs 20 --hours 0.1 --tables 2 --game {shlex.quote(HEARTS)}"
    first = CliRunner().invoke(sim, f"{arguments} --report {shlex.quote(str(page))}")
    assert first.exit_code == 1
    steps, _, summary = first.output.partition("sim replay FAILED")
    assert "socket" in steps and "Broken: nothing that was seen is lost" in summary
    assert "&quot;type&quot;" in page.read_text()
    repeat = summary.partition("tableside sim ")[2].splitlines()[0]
    assert CliRunner().invoke(sim, repeat).output.startswith(steps)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("replay --game chess", "No game is named 'chess'"),
        ("replay --game missing.py", "Cannot load missing.py"),
        ("replay --hours nan", "not a number"),
        ("replay --report no/such/folder/r.html", "no folder"),
        ("load --spectators 21", "--spectators"),
        ("race --admin-token é", "ASCII"),
        ("duel basic basic --move-seconds nan", "not a number"),
    ],
)
def test_bad_options_are_named(arguments, complaint):
    result = CliRunner().invoke(sim, arguments)
    assert result.exit_code == 2 and complaint in result.output
