"""A table's rules, read straight from `step`."""

import pytest

from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.effects import BringChips, CollectRake, RecordResult, ReturnChips, SpendLink
from realtime.table.hosting import End
from realtime.table.leaving import EndNow, Leave
from realtime.table.presence import Connect, Disconnect
from realtime.table.state import Ending
from tests.table.kit import Bench, seen

PLAYERS = ("ann", "bob", "cat", "dan")


def match_under_way():
    bench = Bench()
    return bench, [bench.sit(player, seat) for seat, player in enumerate(PLAYERS[:3], 1)][-1]


def test_the_last_seat_deals_and_each_player_sees_one_hand():
    _, change = match_under_way()

    def hands(viewer):
        return [e["payload"]["myHand"] for e in seen(change, viewer) if e["type"] == "HAND_DEALT"]

    cards = {str(card) for who in ("host", *PLAYERS[:3]) for card in hands(who)[0]}
    assert len(cards) == 52 and len(hands("ann")) == 1 and hands("stranger") == []


def test_a_link_passes_the_policy_and_is_spent():
    bench = Bench(join_policy="invite-only")
    with pytest.raises(Refusal, match="invite-only"):
        bench.sit("ann", 1)
    assert bench.sit("ann", 1, join_link="key").effects == [SpendLink("key", "ann")]


def test_the_server_moves_for_a_player_only_after_a_minute_away():
    bench, _ = match_under_way()
    due = bench.legal_move().player_id
    bench.do(Connect(due))
    bench.do(Disconnect(due))
    bench.wait(59)
    assert bench.legal_move().player_id == due
    bench.wait(1)
    assert bench.legal_move().player_id != due


def test_a_hosts_end_waits_for_the_hand_and_then_returns_every_chip():
    bench = Bench("poker")
    for player in PLAYERS[:2]:
        bench.buy_in(player)
    assert bench.do(End()).ending is None
    while not bench.ending:
        bench.do(bench.legal_move())
    assert bench.table.hands == 1
    assert bench.total(ReturnChips) + bench.total(CollectRake) == bench.total(BringChips) == 200


def test_a_competitions_table_has_no_host_and_ends_only_when_told():
    bench = Bench(controller="competition", bank="own")
    assert bench.table.seats == [None] * 4 and not access.is_host(bench.table, "host")
    for seat, player in enumerate(PLAYERS):
        bench.sit(player, seat)
    for player in PLAYERS:
        bench.do(Leave(player))
    assert bench.ending is None and bench.table.host_id == "host"
    assert [e.player_id for e in bench.effects if isinstance(e, RecordResult)] == list(PLAYERS)
    assert bench.do(EndNow(Ending("operator"))).ending
