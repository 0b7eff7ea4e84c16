"""The simulator's competitions pass, and each of their invariants catches a planted bug."""

import json
import subprocess

import pytest
from msgspec import structs

from realtime.competitions.director import Director
from realtime.competitions.queue import Queue
from realtime.competitions.rules import structure
from realtime.competitions.rules.freezeout import Freezeout
from realtime.competitions.rules.league import League
from realtime.competitions.rules.round_robin import RoundRobin
from realtime.games.poker import Poker
from realtime.table.formats.fixture import Fixture
from realtime.table.formats.tournament import Tournament
from realtime.table.reports import TableLost
from sim import invariants
from sim.replay.run import Plan, run_seed
from sim.scripts import Repertoire
from tests.sim.kit import sim_command

SEEDS = 20


def plan(*games, competitions):
    return Plan(Repertoire.of(games), 0, hours=0.05, think_seconds=1, competitions=competitions)


def a_moved_player_keeps_the_old_seat(patch):
    def take_away(real, tournament, table, change, entrant_id):
        if not tournament.chips_by_player(table)[entrant_id]:
            real(tournament, table, change, entrant_id)

    def carry_out(real, director, competition, order):
        if type(order).__name__ != "Close":
            real(director, competition, order)

    wrap(patch, Tournament, "take_away", take_away)
    wrap(patch, Director, "_carry_out", carry_out)


def a_chip_is_lost_in_a_move(patch):
    def find_seat(real, freezeout, *args):
        real(freezeout, *args)
        freezeout.orders[-1].places[0].chips -= 1

    wrap(patch, Freezeout, "_find_seat", find_seat)


def a_prize_is_rounded_away(patch):
    wrap(patch, structure, "prizes", lambda real, *args: [chips - 1 for chips in real(*args)])


def hole_cards_go_to_the_whole_table(patch):
    def deal(real, game, rng):
        return [structs.replace(event, to=None) for event in real(game, rng)]

    wrap(patch, Poker, "deal", deal)


def twice(owner, name):
    def plant(patch):
        wrap(patch, owner, name, lambda real, *args: [real(*args), real(*args)])

    return plant


def a_forfeit_is_not_reported(patch):
    def decide(real, fixture, table, change, outcome):
        real(fixture, table, change, outcome)
        if change.effects[-1].by_forfeit:
            change.effects[-1] = TableLost()

    wrap(patch, Fixture, "_decide", decide)


def wrap(patch, owner, name, replacement):
    real = getattr(owner, name)
    patch.setattr(owner, name, lambda *args: replacement(real, *args))


@pytest.mark.parametrize(
    ("plant", "game", "invariant"),
    [
        (a_moved_player_keeps_the_old_seat, "poker", invariants.ONE_SEAT_EACH),
        (a_chip_is_lost_in_a_move, "poker", invariants.TOURNAMENT_CHIPS),
        (hole_cards_go_to_the_whole_table, "poker", invariants.NOTHING_HIDDEN_SEEN),
        (a_prize_is_rounded_away, "poker", invariants.PRIZES_EQUAL_BUY_INS),
        (twice(RoundRobin, "_score"), "arena", invariants.RESULTS_COUNT_ONCE),
        (twice(League, "_score"), "arena", invariants.RESULTS_COUNT_ONCE),
        (twice(Queue, "hear"), "arena", invariants.RESULTS_COUNT_ONCE),
        (a_forfeit_is_not_reported, "arena", invariants.RESULTS_COUNT_ONCE),
    ],
)
def test_replay_catches(plant, game, invariant, monkeypatch):
    plant(monkeypatch)
    small = plan(game, competitions=1 if game == "poker" else 3)
    runs = (run_seed(small, seed).findings for seed in range(SEEDS))
    assert any(invariant in [each.invariant for each in found.violations] for found in runs)


def test_replay_plays_every_format_and_repeats_itself():
    runs = [run_seed(plan("poker", "arena", competitions=4), seed) for seed in (1, 2, 3, 1)]
    assert [run.findings for run in runs if not run.findings.ok] == []
    ends = {"freezeout finished", "round-robin finished", "league finished", "spell in the queue"}
    assert ends <= {situation for run in runs for situation in run.reached}
    assert runs[0].trace.digest == runs[-1].trace.digest


def test_a_freezeout_on_real_sockets_ends_through_a_kill():
    arguments = "--players 12 --minutes 0.1 --think 20 --kill-every 0.5 --kills 1 --json"
    done = subprocess.run(sim_command("tournament", *arguments.split()), capture_output=True)
    result = json.loads(done.stdout)
    assert result["ok"], result
    assert (result["status"], result["places"], result["kills"]) == ("finished", 12, 1)
