"""A result belongs to those who started the game."""

from pathlib import Path

import pytest
import trio

from tests.fairness.kit import OPERATOR, TOKEN, profile, standing
from tests.support.tables import TableHandle, at_random, spades_table

HEARTS = Path(__file__).parents[2] / "examples" / "hearts.py"
WIN, LOSS = (1, 0, []), (0, 1, [])


def so_that(team_wins):
    """The other team bids 13 and is set."""

    def choose(view, rng):
        is_winner = (view["mySeat"] in ("north", "south")) == (team_wins == "ns")
        bid = {"type": "bid", "bid": 1 if is_winner else 13}
        return bid if bid in view["prompt"]["legal"] else at_random(view, rng)

    return choose


async def test_whoever_leaves_loses_even_if_their_side_wins(server):
    table = await spades_table(server)
    north, east, south, west = table.users
    await table.do(east, "leave")
    assert await standing(east) == LOSS
    assert (await profile(east))["recentGames"][0]["reason"] == "left"
    await server.restart()
    await table.play(choose=so_that("ew"))
    assert [await standing(user) for user in table.users] == [LOSS, LOSS, LOSS, WIN]
    await table.do(west, "leave")
    await table.do(north, "terminate")
    assert [await standing(user) for user in (north, south, west)] == [LOSS, LOSS, WIN]


async def test_the_last_person_to_leave_loses_and_is_told_that_the_table_ends(server):
    table = await spades_table(server, humans=1)
    message = (await table.do(table.host, "leave")).ok()["message"]
    assert message == "Left game. No human players remain — table terminated."
    assert await standing(table.host) == LOSS


@pytest.mark.parametrize("kick_first", [False, True])
async def test_a_host_who_ends_a_game_against_people_loses(server, kick_first):
    table = await spades_table(server, humans=2)
    if kick_first:
        await table.do(table.host, "kick", playerId=table.users[1].id)
    await table.do(table.host, "terminate")
    assert [await standing(user) for user in table.users] == [LOSS, (0, 0, ["ended_by_host"])]


async def test_ending_a_game_against_bots_counts_for_nothing(server):
    table = await spades_table(server, humans=1)
    await table.do(table.host, "terminate")
    assert await standing(table.host) == (0, 0, ["ended_by_host"])


NO_WIN, NO_LOSS = (0, 0, ["opponent_removed"]), (0, 0, ["removed"])


@pytest.mark.parametrize(
    ("removed", "winners", "expected"),
    [
        (2, "ns", [WIN, LOSS, WIN, LOSS]),
        (2, "ew", [LOSS, WIN, LOSS, WIN]),
        (1, "ew", [LOSS, WIN, LOSS, WIN]),
        (1, "ns", [NO_WIN, NO_LOSS, NO_WIN, LOSS]),
    ],
)
async def test_a_removal_gains_the_host_nothing(server, removed, winners, expected):
    table = await spades_table(server)
    # Late enough for the bot that takes over not to decide the game.
    choose = so_that(winners)
    while (view := await table.state())["handNumber"] < 2 or view["phase"] == "bidding":
        await table.step(choose)
    await table.do(table.host, "kick", playerId=table.users[removed].id)
    await server.restart()
    await table.play(choose=choose)
    assert (await table.state())["winner"] == winners
    assert [await standing(user) for user in table.users] == expected


async def test_a_plug_in_without_teams_has_only_opponents(start_server):
    server = await start_server(game_files=(HEARTS,))
    host, rival = await server.guests(2)
    body = {"tableId": "H", "gameType": "hearts", "settings": {"losingScore": 1}}
    (await host.post("/api/tables", body)).ok()
    table = TableHandle("H", host)
    await table.do(rival, "sit", seat="south")
    for seat in ("east", "west"):
        await table.do(host, "add-bot", seat=seat)
    await table.do(host, "kick", playerId=rival.id)
    await table.play(choose=at_random)
    winners = (await table.state())["table"]["winners"]
    assert await standing(rival) == (WIN if "south" in winners else NO_LOSS)


async def test_a_rematch_costs_nothing_to_somebody_who_never_plays_in_it(server):
    table = await spades_table(server, humans=2)
    await table.play()
    before = await standing(table.users[1])
    await table.do(table.host, "rematch")
    await table.do(table.users[1], "leave")
    assert await standing(table.users[1]) == (*before[:2], ["never_played"])


async def test_a_game_that_is_cut_short_leaves_a_reason(start_server, autojump_clock):
    server = await start_server(admin_token=TOKEN)
    ended, forgotten = await spades_table(server), await spades_table(server)
    await server.post(f"/api/admin/tables/{ended.id}/terminate", headers=OPERATOR)
    await trio.sleep(8 * 24 * 3600)
    assert [await standing(u) for u in ended.users] == [(0, 0, ["ended_by_operator"])] * 4
    assert [await standing(u) for u in forgotten.users] == [(0, 0, ["abandoned"])] * 4
