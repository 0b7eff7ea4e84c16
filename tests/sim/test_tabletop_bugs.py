"""Each bug is planted in the real tabletop, and the simulator must name the promise it breaks."""

import pytest
import trio

from realtime.runtime.journal import Journal
from realtime.tabletop import move_outlet
from realtime.tabletop.rules import cards, carrying, views
from realtime.tabletop.stock import outlet as stock_outlet
from realtime.tabletop.stock.arrivals import Arrivals
from realtime.tabletop.stock.names import Names
from sim import invariants
from sim.replay.run import Plan, run_seed
from sim.scripts import Repertoire

SEEDS = 20


def wrap(patch, owner, name, replacement):
    """`replacement` gets the real function first."""
    real = getattr(owner, name)
    patch.setattr(owner, name, lambda *args, **options: replacement(real, *args, **options))


def reply_before_its_commit(patch):
    def send(journal, connections, text):
        for connection in connections:
            trio.lowlevel.current_trio_token().run_sync_soon(connection.send, text)

    patch.setattr(Journal, "send", send)


def a_returning_client_keeps_deleted_cards(patch):
    wrap(patch, stock_outlet.StockOutlet, "greet", lambda real, self, _: real(self, False))


def crossed_writes_are_not_repaired(patch):
    patch.setattr(stock_outlet, "STILL_SECONDS", 10**6)


def a_stale_card_is_made_anew(patch):
    patch.setattr(Arrivals, "is_new", lambda *_: True)


def a_shuffle_turns_one_card_into_another(patch):
    real = cards.Reorder
    patch.setattr(cards, "Reorder", lambda key, order: real(key, order[1:2] + order[1:] or order))


def a_face_down_card_keeps_its_name(patch):
    def view(real, table, key, viewer):
        seen = real(table, key, viewer)
        if seen is None or key[0] != "cards":
            return seen
        return {"name": views.front(table[key].items[0])["faceImageUrl"]} | seen

    for outlet in (stock_outlet, move_outlet):
        wrap(patch, outlet, "view", view)


def a_stock_client_is_shown_every_hand(patch):
    def view(real, table, key, viewer):
        return real(table, key, key[1])

    wrap(patch, stock_outlet, "view", view)


def a_card_keeps_its_id_in_a_hand(patch):
    def carry(real, turn, source, target, at=None):
        with patch.context() as inner:
            if source.key[0] == "cards":
                inner.setattr(carrying, "new_card_id", lambda _: source.key[1])
            return real(turn, source, target, at)

    wrap(patch, cards, "carry", carry)


def a_pile_lists_the_same_ids_again(patch):
    given = {}

    def tickets(real, names, pile, count):
        return given.setdefault((names, pile, count), real(names, pile, count))

    wrap(patch, Names, "fresh_tickets", tickets)


BUGS = [
    (reply_before_its_commit, invariants.NOTHING_LOST),
    (a_returning_client_keeps_deleted_cards, invariants.COPIES_AGREE),
    (crossed_writes_are_not_repaired, invariants.COPIES_AGREE),
    (a_stale_card_is_made_anew, invariants.CARDS_CONSERVED),
    (a_shuffle_turns_one_card_into_another, invariants.CARDS_CONSERVED),
    (a_face_down_card_keeps_its_name, invariants.NO_CARD_EXPOSED),
    (a_stock_client_is_shown_every_hand, invariants.NO_CARD_EXPOSED),
    (a_card_keeps_its_id_in_a_hand, invariants.NO_CARD_EXPOSED),
    (a_pile_lists_the_same_ids_again, invariants.NO_CARD_EXPOSED),
]


@pytest.mark.parametrize(("plant", "invariant"), BUGS, ids=[plant.__name__ for plant, _ in BUGS])
def test_replay_catches(plant, invariant, monkeypatch):
    plant(monkeypatch)
    plan = Plan(Repertoire.of(["tabletop"]), tables=2, hours=0.03, think_seconds=1)
    runs = (run_seed(plan, seed).findings for seed in range(SEEDS))
    caught = next((findings for findings in runs if not findings.ok), None)
    assert caught, f"{SEEDS} seeds passed"
    assert invariant in [violation.invariant for violation in caught.violations], caught
