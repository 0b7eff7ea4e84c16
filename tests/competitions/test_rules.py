"""The formats' rules alone, with made-up results."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from bench.rated_queue import correlation_with_strength
from realtime.competitions.rules import structure
from realtime.competitions.rules.freezeout import Freezeout
from realtime.competitions.rules.orders import NextHand, Seat, Step, Unseat
from realtime.competitions.rules.round_robin import RoundRobin
from realtime.table.reports import GameDecided, HandPlayed

DUEL, PAIRS, FOUR = [[0], [1]], [[0, 2], [1, 3]], [[0], [1], [2], [3]]


def started(kind, count, sides, seed=0, **options):
    texts = dict.fromkeys(("id", "game_type", "name", "organiser_id", "address"), "")
    rest = {"settings": {}, "visibility": "public", "max_entrants": 1000, "created_at": 0}
    competition, step = kind(**texts, **rest, sides=sides, **options), Step(0, Random(seed))
    for number in range(count):
        competition.enter(step, f"p{number}", "", 1000)
    competition.start(step)
    competition.proceed(step)
    return competition, step


def freezeout(count, seats, seed=0, buy_in=0):
    options = {"starting_chips": 100, "duration_minutes": 60, "late_entry_seconds": 0}
    return started(Freezeout, count, [[n] for n in range(seats)], seed, buy_in=buy_in, **options)


def play_hand(competition, step, table_id, losses, big_blind=0):
    """The first seated player who loses nothing wins all that the others lose."""
    seated = [id for id in competition.tables[table_id].seats if id]
    stacks = {id: competition.entrants[id].chips - losses.get(id, 0) for id in seated}
    stacks[next(id for id in seated if id not in losses)] += sum(losses.values())
    competition.orders.clear()
    competition.hear(step, table_id, HandPlayed(stacks, big_blind))
    competition.proceed(step)


def seated_at(competition):
    return {id: list(filter(None, table.seats)) for id, table in competition.tables.items()}


@pytest.mark.parametrize("seed", range(40))
def test_tables_stay_even_and_prizes_equal_buy_ins(seed):
    rng = Random(seed)
    count, seats = rng.randint(2, 60), rng.randint(2, 9)
    competition, step = freezeout(count, seats, seed, buy_in=7)
    while not competition.is_over:
        table_id = rng.choice([id for id, t in competition.tables.items() if t.is_playing])
        seated = seated_at(competition)[table_id]
        out = rng.sample(seated, rng.randint(0, min(2, len(seated) - 1)))
        play_hand(competition, step, table_id, {id: competition.entrants[id].chips for id in out})
        # Once every table has had a quiet hand or two, nothing is left to even out.
        for _ in range(len(competition.tables) + 1):
            for table_id in list(competition.tables):
                if table_id in competition.tables and competition.tables[table_id].is_playing:
                    play_hand(competition, step, table_id, {})
        if sizes := [table.players for table in competition.tables.values()]:
            assert max(sizes) - min(sizes) <= 1 and len(sizes) == -(-sum(sizes) // seats)
    assert sum(chips for _, chips in step.payments) == 0
    assert competition.entrants[competition.standings()[0].entrant_id].chips == 100 * count


def test_whoever_is_next_to_be_big_blind_is_moved():
    competition, step = freezeout(10, 5)
    (short, players), (full, _) = seated_at(competition).items()
    play_hand(competition, step, short, dict.fromkeys(players[:2], 100))
    expected = competition.tables[full].seats[3]
    play_hand(competition, step, full, {}, big_blind=2)
    unseat, seat, _ = competition.orders
    assert unseat == Unseat(full, expected)
    assert (seat.table_id, seat.places[0].entrant_id, seat.reason) == (short, expected, "balance")


def test_those_out_on_one_hand_rank_by_their_stacks_and_equals_share():
    competition, step = freezeout(5, 9, buy_in=11)
    [(table_id, (winner, short, one, other, shorter))] = seated_at(competition).items()
    play_hand(competition, step, table_id, {short: 10, shorter: 20})
    play_hand(competition, step, table_id, {short: 90, shorter: 80, one: 100, other: 100})
    ranks = {rank.entrant_id: rank for rank in competition.standings()}
    assert [ranks[id].place for id in (winner, one, other, short, shorter)] == [1, 2, 2, 4, 5]
    assert [rank.prize for rank in ranks.values()] == [37, 9, 9, 0, 0]


def test_at_the_bubble_tables_wait_for_each_other_and_the_slower_gains_nothing():
    competition, step = freezeout(8, 2, buy_in=10)
    while competition.remaining > 4:
        table_id = next(id for id, table in competition.tables.items() if table.is_playing)
        loser = seated_at(competition)[table_id][1]
        play_hand(competition, step, table_id, {loser: competition.entrants[loser].chips})
    while not all(table.is_playing for table in competition.tables.values()):
        play_hand(
            competition, step, next(i for i, t in competition.tables.items() if t.is_playing), {}
        )
    assert competition.is_hand_for_hand()
    (quick, (_, rich)), (slow, (_, poor)) = seated_at(competition).items()
    competition.entrants[rich].chips, competition.entrants[poor].chips = 150, 50
    play_hand(competition, step, quick, {rich: 150})
    assert not any(isinstance(order, NextHand | Seat) for order in competition.orders)
    play_hand(competition, step, slow, {poor: 50})
    places = {rank.entrant_id: rank.place for rank in competition.standings()}
    assert (places[rich], places[poor]) == (3, 4)


@pytest.mark.parametrize("minutes", [0.1, 5, 60, 240, 1440])
@pytest.mark.parametrize(("entrants", "chips"), [(2, 100), (14, 10_000), (1000, 1_000_000)])
def test_planned_levels_rise_and_take_about_the_time_asked_for(minutes, entrants, chips):
    levels = structure.plan_levels(minutes, entrants, chips)
    structure.check_levels(levels)
    blinds = [level.big_blind for level in levels if not level.is_break]
    assert blinds == sorted(blinds) and blinds[-1] >= entrants * chips / 25
    assert sum(level.minutes for level in levels) == pytest.approx(minutes, rel=0.2, abs=0.2)


def play_out(count, sides, beats=min, **options):
    """Returns it, and the sides of each game."""
    competition, step = started(RoundRobin, count, sides, seconds_between_rounds=0, **options)
    games = []
    while not competition.is_over:
        for table_id, table in list(competition.tables.items()):
            games.append(game := [tuple(sorted(table.seats[n] for n in side)) for side in sides])
            results = [dict.fromkeys(s, "won" if s == beats(game) else "lost") for s in game]
            competition.hear(step, table_id, GameDecided(results, False, True))
        competition.proceed(step)
    return competition, games


def meetings(games):
    return Counter(pair for game in games for pair in combinations(sorted(game), 2))


@pytest.mark.parametrize("count", range(2, 12))
def test_everybody_meets_everybody_once(count):
    competition, games = play_out(count, DUEL)
    assert list(meetings(games).values()) == [1] * (count * (count - 1) // 2)
    assert {rank.tally.byes for rank in competition.standings()} == {count % 2}


@pytest.mark.parametrize("count", [4, 5, 7, 9, 16])
def test_everybody_meets_in_a_game_for_four(count):
    assert len(meetings(play_out(count, FOUR)[1])) == count * (count - 1) // 2


@pytest.mark.parametrize("count", [4, 5, 8, 9])
def test_with_changing_partners_everybody_partners_everybody_once(count):
    _, games = play_out(count, PAIRS, partners_change=True)
    assert sorted(side for game in games for side in game) == sorted(
        combinations(sorted(f"p{number}" for number in range(count)), 2)
    )


@pytest.mark.parametrize("count", [8, 9, 33, 200])
def test_with_rounds_the_leaders_meet_and_nobody_meets_twice(count):
    competition, games = play_out(count, DUEL, rounds=3)
    assert competition.round == 3 and set(meetings(games).values()) == {1}
    tallies = [rank.tally for rank in competition.standings()]
    assert max(tally.byes for tally in tallies) == count % 2
    assert sum(tally.points == 3 for tally in tallies) <= -(-count // 8)


def test_a_tie_on_points_goes_to_whoever_won_when_they_met():
    upsets = {("p0", "p3"), ("p0", "p2")}

    def beats(game):
        return max(game) if (min(game)[0], max(game)[0]) in upsets else min(game)

    competition, _ = play_out(4, DUEL, beats)
    assert [(rank.entrant_id, rank.place) for rank in competition.standings()] == [
        ("p1", 1),
        ("p2", 2),
        ("p3", 3),
        ("p0", 4),
    ]


def test_ratings_find_who_is_strong():
    assert correlation_with_strength(100, Random(1)) > 0.9
