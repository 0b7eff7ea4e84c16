"""Many small seeds of `sim replay`."""

import json
import shlex

import pytest
from click.testing import CliRunner

from realtime.games.arena import Arena
from sim.cli import sim


def replay(*arguments):
    done = CliRunner().invoke(sim, ["replay", *arguments, "--json"])
    return json.loads(done.stdout), done


def test_seeds_in_a_row_finish_every_game_and_format():
    result, _ = replay("--seed=0", "--runs=11")
    assert result["ok"], result
    formats = ("round-robin", "league", "queue")
    contests = {f"{game} {format}" for game in ("spades", "arena") for format in formats}
    kinds = {kind.removesuffix(" with house rules") for kind in result["finished"]}
    assert kinds == {"spades", "poker", "arena", "tabletop", "poker freezeout", *contests}
    assert sum(result["finished"].values()) == result["games"]


def test_workers_change_nothing():
    here, spread = (
        replay("--seed=0", "--runs=3", "--game=arena", *w)[0] for w in ([], ["--workers=1"])
    )
    for figure in ("ok", "digest", "moves", "finished", "faults"):
        assert here[figure] == spread[figure]


@pytest.mark.logs_errors
def test_failures_are_listed_and_each_can_be_repeated(monkeypatch):
    monkeypatch.setattr(Arena, "legal", lambda *_: 1 / 0)
    # Of the six scenes, only the first and the third play no arena.
    series = ["--seed=0", "--runs=4", "--game=poker", "--game=arena"]
    assert replay(*series)[0]["failedSeeds"] == [1]
    result, done = replay(*series, "--keep-going")
    assert (done.exit_code, result["runs"], result["failedSeeds"]) == (1, 4, [1, 3])
    assert "Seed 3 failed." in done.stderr
    again, _ = replay(*shlex.split(result["repeatWith"])[3:])
    assert again["lastSteps"] == result["lastSteps"]
