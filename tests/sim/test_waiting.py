"""Amid faults, the checks tell a table that rightly waits from one that waits too long."""

import math

import pytest
import trio

from realtime.table import clocks, presence
from sim import invariants
from sim.crowd import churn, parties
from sim.crowd.rowdy import RowdySitting
from sim.crowd.standstills import Standstills
from sim.replay import host, pair, run
from sim.replay.faults import Faults
from sim.scripts import Repertoire
from sim.soak import soaking


@pytest.fixture(autouse=True)
def quiet_evening(monkeypatch):
    """Somebody closes a tab, and nothing else happens but the faults that a test asks for."""
    monkeypatch.setattr(Faults, "drawn_from", lambda rng: Faults(crashes=50))
    monkeypatch.setattr(run, "PATIENCE_SECONDS", soaking.PATIENCE_SECONDS)
    monkeypatch.setattr(parties, "ROWDY_SHARE", 1)
    monkeypatch.setattr(RowdySitting, "mischief", lambda self: {self._look: 1})
    monkeypatch.setattr(RowdySitting, "_misconduct", lambda self: {self._close_a_tab: 1})


def play(*, pair_share):
    plan = run.Plan(Repertoire.of(["spades"]), 1, 0.15, think_seconds=1, pair_share=pair_share)
    return run.run_seed(plan, 0)


def restart_often(patch):
    async def crash_now_and_then(self, seconds):
        while True:
            await trio.sleep(20)
            self._die()

    patch.setattr(host, "DOWNTIMES_SECONDS", (1,))
    patch.setattr(host.Host, "crash_now_and_then", crash_now_and_then)


def lose_the_database_often(patch):
    patch.setattr(pair, "CUT_SECONDS", (9,))
    patch.setattr(host.Host, "crash_now_and_then", lambda self, seconds: trio.sleep_forever())


def test_a_table_may_wait_for_an_absent_player_through_many_restarts(monkeypatch):
    restart_often(monkeypatch)
    result = play(pair_share=0)
    assert result.findings.ok, result.findings.violations
    assert result.reached["wait for an absent player"]


def test_restarts_do_not_excuse_a_table_at_which_everybody_is_present(monkeypatch):
    restart_often(monkeypatch)
    monkeypatch.setattr(parties, "ROWDY_SHARE", 0)
    monkeypatch.setattr(churn.ChurningSitting, "mischief", lambda self: {self._leave: 1})
    monkeypatch.setattr(clocks, "server_seat", lambda table: None)
    [violation] = play(pair_share=0).findings.violations
    assert violation.invariant == invariants.NOT_STUCK
    assert "to act and [] away; a tab of seat north is open" in violation.detail


def test_time_without_the_database_is_no_part_of_a_wait(monkeypatch):
    lose_the_database_often(monkeypatch)
    result = play(pair_share=1)
    assert result.findings.ok, result.findings.violations
    assert result.reached["wait for an absent player"]


def test_a_long_wait_is_caught_between_losses_of_the_database(monkeypatch):
    lose_the_database_often(monkeypatch)
    monkeypatch.setattr(presence, "SHORT_WAIT_SECONDS", 600)
    violations = play(pair_share=1).findings.violations
    assert {violation.invariant for violation in violations} == {invariants.NO_LONG_WAIT}


async def test_each_second_of_a_standstill_is_left_out_once(autojump_clock):
    standstills, began = Standstills(), trio.current_time()
    for expected, slept in [(5, 10), (30, 4), (2, 6), (math.inf, 7), (0, 3), (9, 1)]:
        standstills.expect(expected)
        await trio.sleep(slept)
    running = [standstills.running_seconds_since(began + at) for at in (0, 12, 28, 30.5)]
    assert running == [5 + 4 + 3, 4 + 3, 2, 0]
