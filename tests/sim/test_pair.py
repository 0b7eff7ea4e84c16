"""The soak of a pair, and what it rests on."""

import itertools
import os
from collections import Counter
from random import Random

import pytest
import trio
from click.testing import CliRunner

from sim import invariants
from sim.crowd import punctual
from sim.crowd.parties import punctual_party
from sim.crowd.stage import Stage
from sim.findings import Findings
from sim.pair.haproxy import haproxy_program
from sim.postgres import postgres_programs
from sim.scripts import Repertoire, Style
from sim.soak.command import soak
from sim.soak.pair_soak import KINDS, schedule
from sim.target import open_network
from tests.sim.kit import ANY_STALL, run_sim


@pytest.mark.skipif(
    not ((haproxy_program() and postgres_programs()) or os.environ.get("CI")),
    reason="PostgreSQL or HAProxy is absent",
)
def test_a_pair_plays_on_through_a_kill_and_a_promotion():
    kinds = ("--fault=kill", "--fault=promotion")
    # Bots that think long have a long clock, which a busy machine does not run out.
    result = run_sim("soak", "--faults=2", *kinds, "--tables=4", "--think=2000", ANY_STALL)
    assert result["faultsByKind"] == {"kill": 1, "promotion": 1}
    assert result["reached"]["table with a short clock"] >= 3


def test_a_short_schedule_has_every_kind_and_a_long_one_their_shares():
    plan = schedule(list(KINDS), Random(1))
    assert set(itertools.islice(plan, len(KINDS))) == set(KINDS)
    shares = {name: kind.times for name, kind in KINDS.items()}
    assert Counter(itertools.islice(plan, sum(shares.values()))) == shares


@pytest.mark.parametrize("flags", [["--fault=kill"], ["--faults=1", "--seconds=5"]])
def test_flags_that_do_not_go_together_are_refused(flags):
    result = CliRunner().invoke(soak, flags)
    assert (result.exit_code, "--faults" in result.stderr) == (2, True)


async def test_a_turn_that_the_clock_takes_is_found_in_every_game(live_server, monkeypatch):
    monkeypatch.setattr(punctual, "TURN_SECONDS", 1)
    findings = {name: Findings() for name in ("spades", "poker", "arena")}
    async with (
        live_server(rate_limits=False, hand_pause_seconds=0) as server,
        open_network(server.url) as network,
        trio.open_nursery() as nursery,
    ):
        for name, found in findings.items():
            # It never begins, so nobody moves.
            stage = Stage(network, Random(1), found, style=Style.WILD, think_seconds=0, patience=0)
            nursery.start_soon(punctual_party, stage, Repertoire.of([name]).scripts[0])
        with trio.fail_after(60):
            while any(found.ok for found in findings.values()):
                await trio.sleep(0.05)
        nursery.cancel_scope.cancel()
    for found in findings.values():
        assert {each.invariant for each in found.violations} == {invariants.NO_TURN_LOST}
