"""The harness can fail: each test breaks the server, and a mode must name the broken promise."""

import dataclasses
import json
from random import Random

import msgspec
import pytest
import trio

from realtime.api.native.tables import seats
from realtime.api.native.tables.lookups import AtSeat, SeatChoice
from realtime.directory import links
from realtime.engine.effects import Effects
from realtime.engine.engine import Engine
from realtime.games.poker import Poker
from realtime.games.poker.hand import Hand
from realtime.games.spades import Spades, phrases, retelling
from realtime.players.player import Player
from realtime.players.roster import PLAYER_RECORDS
from realtime.players.sessions import Sessions
from realtime.players.wallets import Wallets
from realtime.runtime.instants import DAY, HOUR
from realtime.runtime.journal import Journal
from realtime.runtime.records import ChangeLog
from realtime.table import clocks, observers, step
from realtime.table import seats as seating
from realtime.table.access import Visitor
from realtime.table.effects import CollectRake, ReturnChips, SpendLink
from realtime.table.events import ViewChanged
from realtime.table.formats.cash import Cash
from realtime.table.formats.match import Match
from realtime.table.formats.results import Starters
from realtime.table.hosting import End, Kick
from realtime.table.leaving import Remove, end_table
from realtime.table.mirror import Mirror
from realtime.table.play import Act
from realtime.table.state import Ending, Table
from realtime.table.stream import Stream
from realtime.table.view import Views
from sim import invariants
from sim.crowd import parties
from sim.crowd.stage import Stage
from sim.findings import Findings
from sim.race import races
from sim.race.heat import Heat
from sim.replay.run import Plan, run_seed
from sim.scripts import Repertoire, Style
from sim.target import open_network
from tests.sim.kit import HEARTS, sim_command

SEEDS = 20


def wrap(patch, owner, name, replacement):
    """`replacement` gets the real function first."""
    real = getattr(owner, name)
    patch.setattr(owner, name, lambda *args, **options: replacement(real, *args, **options))


def await_between_check_and_change(patch):
    class SitUnchecked(seating.Sit):
        def apply(self, table, change):
            seating.place(table, change, self.visitor, self.seat)

    async def sit(player: Player, table: Table, engine: Engine, body: SeatChoice) -> AtSeat:
        seat = table.seat_named(body.seat)
        if table.seat_of(player.id) != seat:
            seating.check_free(table, seat)
            await trio.sleep(0.05)
            engine.execute(table, SitUnchecked(player.id, Visitor(player.id), seat))
        return AtSeat(table.id, body.seat)

    routes = [
        dataclasses.replace(route, handler=sit) if route.handler is seats.sit else route
        for route in seats.routes.routes
    ]
    patch.setattr(seats.routes, "routes", routes)


def reply_before_its_commit(patch):
    def send(journal, connections, text):
        for connection in connections:
            trio.lowlevel.current_trio_token().run_sync_soon(connection.send, text)

    patch.setattr(Journal, "send", send)


def moves_are_not_stored(patch):
    patch.setattr(ChangeLog, "append", lambda *_: None)


def players_are_not_stored(patch):
    def put(real, journal, kind, *args):
        return None if kind == PLAYER_RECORDS else real(journal, kind, *args)

    wrap(patch, Journal, "put", put)


def private_events_go_to_everybody(patch):
    patch.setattr(step, "address", lambda table, events: [event.json for event in events])


def lean_views_are_mixed_up(patch):
    """Whole views are right, but the differences are all those of the first seat."""

    def hold(real, *args):
        with patch.context() as meanwhile:
            wrap(meanwhile, Views, "of_game", lambda real, views, seat: real(views, 0))
            return real(*args)

    wrap(patch, Mirror, "_hold", hold)


def the_shorthand_shows_a_hand(patch):
    def new_hand(real, deal):
        return [*real(deal), phrases.HAND.of(deal.hands[0])]

    wrap(patch, retelling, "new_hand", new_hand)


def spectators_get_a_players_view(patch):
    for game in (Spades, Poker):
        wrap(patch, game, "view", lambda real, game, seat: real(game, seat or 0))


def players_get_norths_hand(patch):
    def view(real, game, seat):
        norths = real(game, 0)
        shown = {"myHand": norths["myHand"]} if seat is not None and "myHand" in norths else {}
        return real(game, seat) | shown

    wrap(patch, Spades, "view", view)


def folded_hands_are_shown(patch):
    def result(real, hand, number):
        folded = [{"seat": p.seat, "cards": list(p.cards)} for p in hand.players if p.folded]
        summary = real(hand, number)
        return summary | {"shown": summary["shown"] + folded}

    wrap(patch, Hand, "result", result)


def a_link_is_not_spent(patch):
    def apply(real, engine_effects, table, effects):
        real(engine_effects, table, [e for e in effects if not isinstance(e, SpendLink)])

    wrap(patch, Effects, "apply", apply)


def one_observer_too_many(patch):
    patch.setattr(observers, "MAX_OBSERVERS", 21)


def a_resume_skips_an_update(patch):
    wrap(patch, Stream, "after", lambda real, *args: real(*args)[1:])


def the_table_reaper_is_forgotten(patch):
    patch.setattr(Match, "idle_seconds", lambda *_: 1000 * DAY)


def the_session_reaper_is_forgotten(patch):
    patch.setattr(Sessions, "run", lambda _: trio.sleep_forever())


def invites_last_too_long(patch):
    patch.setattr(links, "INVITE_SECONDS", 3000)


def nobody_moves_for_a_leaver(patch):
    patch.setattr(clocks, "server_seat", lambda table: None)


def end_at_once(command, table, change):
    end_table(table, change, Ending("host", table.host_id))


def the_pot_is_kept_when_a_table_ends(patch):
    def table_ended(cash, table, change, ending):
        for seat, occupant in table.humans():
            stack, in_pot = msgspec.structs.astuple(cash.stakes(table, seat))
            # The ledger still adds up: only the players' wallets can tell.
            change.effects += [ReturnChips(occupant, stack), CollectRake(in_pot)]

    patch.setattr(Cash, "table_ended", table_ended)
    patch.setattr(End, "apply", end_at_once)


def the_house_keeps_every_stack(patch):
    patch.setattr(Wallets, "deposit", lambda wallets, _, chips: wallets.collect_rake(chips))


def a_repeated_move_is_made_again(patch):
    def apply(real, act, table, change):
        real(act, table, change)
        if change.move is None:
            change.announce(ViewChanged(table.id))

    wrap(patch, Act, "apply", apply)


def the_rake_vanishes(patch):
    patch.setattr(Wallets, "collect_rake", lambda *_: None)


def a_kick_does_not_wait_for_the_hand(patch):
    def apply(kick, table, change):
        if table.holds(kick.occupant_id):
            Remove(kick.occupant_id, "kicked").apply(table, change)

    patch.setattr(Kick, "apply", apply)


def the_end_does_not_wait_for_the_hand(patch):
    patch.setattr(End, "apply", end_at_once)


def a_kicked_starter_is_forgotten(patch):
    patch.setattr(Starters, "note_removal", lambda *_: None)


def an_ended_game_has_no_results(patch):
    patch.setattr(Match, "table_ended", lambda *_: None)


def nobody_counts_as_waiting(patch):
    patch.setattr(clocks, "is_anybody_waiting", lambda *_: False)


def a_called_clock_runs_long(patch):
    patch.setattr(clocks, "SHORT_WAIT_SECONDS", 180)


def a_game_is_kept_for_an_hour(patch):
    patch.setattr(Match, "idle_seconds", lambda *_: HOUR)


def takings_are_forgotten(patch):
    patch.setattr(Cash, "recent_takings", lambda *_: None)


BUGS = [
    (await_between_check_and_change, "spades", invariants.ONE_PER_SEAT),
    (reply_before_its_commit, "spades", invariants.NOTHING_LOST),
    (moves_are_not_stored, "poker", invariants.NOTHING_LOST),
    (players_are_not_stored, "poker", invariants.NOTHING_LOST),
    (private_events_go_to_everybody, "spades", invariants.NOTHING_HIDDEN_SEEN),
    (private_events_go_to_everybody, "poker", invariants.NOTHING_HIDDEN_SEEN),
    (private_events_go_to_everybody, "arena", invariants.NOTHING_HIDDEN_SEEN),
    (private_events_go_to_everybody, HEARTS, invariants.NOTHING_HIDDEN_SEEN),
    (spectators_get_a_players_view, "spades", invariants.NOTHING_HIDDEN_SEEN),
    (spectators_get_a_players_view, "poker", invariants.NOTHING_HIDDEN_SEEN),
    (lean_views_are_mixed_up, "poker", invariants.NOTHING_HIDDEN_SEEN),
    (the_shorthand_shows_a_hand, "spades", invariants.NOTHING_HIDDEN_SEEN),
    (players_get_norths_hand, "spades", invariants.NOTHING_HIDDEN_SEEN),
    (folded_hands_are_shown, "poker", invariants.NOTHING_HIDDEN_SEEN),
    (a_link_is_not_spent, "spades", invariants.LINK_ONCE),
    (one_observer_too_many, "arena", invariants.OBSERVER_CAP),
    (a_resume_skips_an_update, "arena", invariants.NO_GAP),
    (the_table_reaper_is_forgotten, "spades", invariants.NOTHING_OUTLIVES),
    (the_session_reaper_is_forgotten, "poker", invariants.NOTHING_OUTLIVES),
    (invites_last_too_long, "spades", invariants.NOTHING_OUTLIVES),
    (nobody_moves_for_a_leaver, "spades", invariants.NOT_STUCK),
    (the_pot_is_kept_when_a_table_ends, "poker", invariants.CHIPS_CONSERVED),
    (the_rake_vanishes, "arena", invariants.CHIPS_CONSERVED),
]
# Only people who behave badly bring these out.
UNFAIR_BUGS = [
    (a_kick_does_not_wait_for_the_hand, "poker", invariants.STAKES_SAFE),
    (the_end_does_not_wait_for_the_hand, "arena", invariants.STAKES_SAFE),
    (a_kicked_starter_is_forgotten, "spades", invariants.EVERY_RESULT),
    (an_ended_game_has_no_results, "spades", invariants.EVERY_RESULT),
    (nobody_counts_as_waiting, "spades", invariants.NO_LONG_WAIT),
    (a_called_clock_runs_long, "arena", invariants.NO_LONG_WAIT),
    (a_game_is_kept_for_an_hour, "spades", invariants.GAME_KEPT),
    (takings_are_forgotten, "poker", invariants.NO_SHORT_RETURN),
]


@pytest.mark.parametrize(
    ("plant", "game", "invariant"),
    BUGS + UNFAIR_BUGS,
    ids=[f"{plant.__name__}-{game.rpartition('/')[2]}" for plant, game, _ in BUGS + UNFAIR_BUGS],
)
def test_replay_catches(plant, game, invariant, monkeypatch):
    plant(monkeypatch)
    is_unfair = (plant, game, invariant) in UNFAIR_BUGS
    monkeypatch.setattr(parties, "ROWDY_SHARE", float(is_unfair))
    slow = plant is invites_last_too_long
    plan = Plan(
        Repertoire.of([game]), tables=3, hours=0.5 if slow else 0.1, think_seconds=10 if slow else 2
    )
    plan = dataclasses.replace(plan, pair_share=0)
    runs = (run_seed(plan, seed).findings for seed in range(SEEDS))
    caught = next((findings for findings in runs if not findings.ok), None)
    assert caught, f"{SEEDS} seeds passed"
    assert invariant in [violation.invariant for violation in caught.violations], caught


@pytest.mark.parametrize(
    ("plant", "race", "game", "words"),
    [
        (await_between_check_and_change, races.the_last_seat, "spades", "second player"),
        (a_link_is_not_spent, races.one_join_link, "spades", "3 got 200"),
        (one_observer_too_many, races.the_observer_slots, "spades", "21 got 200"),
        (the_house_keeps_every_stack, races.sit_against_terminate, "poker", "went from"),
        (the_house_keeps_every_stack, races.one_wallet, "poker", "went from"),
        (a_repeated_move_is_made_again, races.one_turn, "spades", "the table changed"),
    ],
)
async def test_a_race_catches(plant, race, game, words, monkeypatch, live_server):
    plant(monkeypatch)
    findings, [script] = Findings(), Repertoire.of([game]).scripts
    async with live_server(rate_limits=False) as server, open_network(server.url) as network:
        stage = Stage(network, Random(1), findings, style=Style.CALM, think_seconds=0, patience=0)
        people = [await stage.guest() for _ in range(25)]
        # The bug may need a certain winner.
        for _ in range(SEEDS):
            await race(Heat("Race", stage, network, people[:4], people[4:]), script)
            if not findings.ok:
                break
    assert any(words in violation.detail for violation in findings.violations), findings


@pytest.mark.parametrize(
    ("plant", "mode", "invariant"),
    [
        (await_between_check_and_change, "race", invariants.ONE_PER_SEAT),
        (spectators_get_a_players_view, "load", invariants.NOTHING_HIDDEN_SEEN),
        (a_link_is_not_spent, "soak", invariants.LINK_ONCE),
    ],
)
async def test_a_mode_on_real_sockets_catches(plant, mode, invariant, monkeypatch, live_server):
    plant(monkeypatch)
    size = {"race": "--rounds=1", "load": "--tables=1", "soak": "--tables=10"}[mode]
    arguments = [size, "--game=spades", "--seed=1", "--json"]
    arguments += {
        "race": [],
        "load": ["--spectators=1", "--seconds=0.1"],
        "soak": ["--seconds=60"],
    }[mode]
    async with live_server(rate_limits=False) as server:
        command = sim_command(mode, "--url", server.url, *arguments)
        done = await trio.run_process(command, capture_stdout=True, check=False)
    result = json.loads(done.stdout)
    assert (done.returncode, result["ok"]) == (1, False)
    assert invariant in [violation["invariant"] for violation in result["violations"]]
