"""Bots with keys in the queue, and what their owners cannot gain by them."""

import pytest
import trio

from realtime.competitions.ratings import HIGHEST_FROM_PROVISIONAL, Rating, rate
from tests.competitions.kit import Event, first_seat_wins, organise, table_of
from tests.competitions.test_queue import ask, status
from tests.support.bots import keyed_bot
from tests.support.tables import POKER


async def board(user, name):
    rows = (await user.get(f"/api/leaderboard?gameType=arena&board={name}")).ok()["players"]
    return [row["playerId"] for row in rows]


async def wait_together(users, game="arena", **more):
    for user in users:
        await user.connect()
        await ask(user, game, **more)
    await trio.sleep(60)
    return [(await status(user))["tableId"] for user in users]


async def test_a_person_meets_a_bot_only_by_choice(server, autojump_clock):
    person, other = await server.guests(2)
    bot = await keyed_bot(other)
    assert await wait_together([person, bot]) == [None, None]
    shown = (await person.get("/api/queue/games")).ok()["games"]
    assert [(g["waiting"], g["botsWaiting"]) for g in shown if g["gameType"] == "arena"] == [(1, 1)]
    assert (await ask(person, meetBots=True))["rated"]


async def test_a_crowd_of_bots_does_not_keep_people_apart(server, autojump_clock):
    one, other, owner = await server.guests(3)
    ratings = server.core.competitions.queue.ratings
    ratings.set(other.id, "arena", Rating(1550))
    await ask(one)
    for number in range(40):
        bot = await keyed_bot(owner, f"Bot {number}")
        ratings.set(bot.id, "arena", Rating(1501 + number))
        await ask(bot)
    assert (await ask(other))["status"] == "matched"


@pytest.mark.parametrize("blocks", [False, True])
async def test_nobody_meets_their_own_bot_or_that_of_somebody_they_block(
    server, autojump_clock, blocks
):
    person, pest = await server.guests(2)
    (await person.post(f"/api/players/{pest.id}/block")).ok()
    bot = await keyed_bot(pest if blocks else person)
    assert await wait_together([person, bot], meetBots=True) == [None, None]


async def test_one_person_never_has_two_hands_against_others(server, autojump_clock):
    owner, *strangers = await server.guests(3)
    one, other = await keyed_bot(owner, "One"), await keyed_bot(owner, "Other")
    for user, partner in ((owner, one), (one, owner), (one, other)):
        asked = await user.post("/api/queue", {"gameType": "spades", "partnerId": partner.id})
        assert asked.json["code"] == "INVALID_PARTNER"
    assert await wait_together([one, other, *strangers], "spades", meetBots=True) == [None] * 4


async def test_one_owners_bots_are_ranked_among_themselves_alone(server, autojump_clock):
    owner = await server.guest()
    bots = [await keyed_bot(owner, name) for name in ("One", "Other")]
    for bot in bots:
        server.core.competitions.queue.ratings.set(bot.id, "arena", Rating(1500, 100, 20))
        await ask(bot)
    await trio.sleep(5)
    table = table_of((await status(bots[0]))["tableId"], bots)
    winner, loser = bots if (await table.state(bots[0]))["mySeat"] == 0 else bots[::-1]
    await table.play(choose=first_seat_wins)
    await server.restart()
    assert await board(owner, "mine") == [winner.id, loser.id]
    public, own = (await owner.get(f"/api/profile/{winner.id}/ratings")).ok()["ratings"]
    assert (public["rating"], public["games"], own["amongOwn"]) == (1500, 20, True)


async def test_a_bot_plays_several_games_at_once_and_a_person_one(server, autojump_clock):
    bot, *rivals = [await keyed_bot(owner) for owner in await server.guests(4)]
    for rival in rivals:
        await ask(bot, tables=2)
        await ask(rival)
    assert [(await status(each))["status"] for each in rivals] == ["matched", "matched", "waiting"]
    person = await server.guest()
    assert (await person.post("/api/queue", {"gameType": "arena", "tables": 2})).status == 400


async def test_bots_and_people_have_boards_of_their_own_with_no_provisional_rating(
    server, autojump_clock
):
    person, newcomer, forfeiter = await server.guests(3)
    bot, ratings = await keyed_bot(person), server.core.competitions.queue.ratings
    for user in (person, bot):
        ratings.set(user.id, "arena", Rating(1500, 100, 10))
    ratings.set(newcomer.id, "arena", Rating(1900, 100, 9))
    ratings.set(forfeiter.id, "arena", Rating(1900, 100, 30, walkovers=21))
    for _ in range(2):
        assert (await board(bot, "people"), await board(bot, "bots")) == ([person.id], [bot.id])
        await server.restart()


async def test_throwaway_guests_cannot_lift_a_rating_far(server, autojump_clock):
    farmer = await server.guest()
    for throwaway in await server.guests(12):
        await ask(farmer)
        await ask(throwaway)
        await trio.sleep(25)
        (await throwaway.post(f"/api/tables/{(await status(farmer))['tableId']}/leave")).ok()
    [shown] = (await farmer.get(f"/api/profile/{farmer.id}/ratings")).ok()["ratings"]
    assert (shown["rating"], shown["games"]) == (HIGHEST_FROM_PROVISIONAL, 12)
    assert await board(farmer, "people") == []


@pytest.mark.parametrize(
    ("rival_games", "result", "change"),
    [(9, "won", 0), (9, "lost", 0), (9, "forfeited", -1), (10, "won", 1), (10, "lost", -1)],
)
def test_a_high_rating_moves_only_against_proven_players(rival_games, result, change):
    before = {"high": Rating(1800, 80, 50), "rival": Rating(1500, 200, rival_games)}
    sides = [{"high": result}, {"rival": "lost" if result == "won" else "won"}]
    after = rate(before, sides)["high"].mean
    assert (after > 1800) - (after < 1800) == change


@pytest.mark.parametrize("owner_first", [True, False])
async def test_a_bot_cannot_lose_wallet_chips_to_its_owner(server, autojump_clock, owner_first):
    owner = await server.guest()
    first, second = [owner, await keyed_bot(owner)][:: 1 if owner_first else -1]
    for chips, code in (("wallet", "OWN_BOT"), ("table", None)):
        table = {"tableId": chips, "settings": POKER, "chips": chips, "visibility": "private"}
        (await owner.post("/api/games/poker/tables", table)).ok()
        link = (await owner.post(f"/api/tables/{chips}/join-link", {"uses": 2})).ok()
        buy_in = {"amount": 100, "token": link["token"]}
        (await first.post(f"/api/tables/{chips}/buy-in", buy_in)).ok()
        answer = await second.post(f"/api/tables/{chips}/buy-in", buy_in)
        assert answer.json.get("code") == code
        assert (await second.post("/api/deposit", buy_in | {"tableId": chips})).status == (
            403 if code else 200
        )
    for buy_in, code in ((10, "OWN_BOT"), (0, None)):
        event = await organise(server, "freezeout", "poker", buyIn=buy_in)
        (await event.do("enter", first)).ok()
        assert (await event.do("enter", second)).json.get("code") == code


@pytest.mark.parametrize(
    ("host", "arrivals", "refused"),
    [
        ("owner", ["one", "two", "stranger"], "stranger"),
        ("owner", ["stranger", "one", "two"], "two"),
        ("stranger", ["one", "two", "stranger"], "two"),
    ],
)
async def test_two_bots_of_one_owner_never_play_others_for_wallet_chips(
    server, autojump_clock, host, arrivals, refused
):
    owner, stranger = await server.guests(2)
    users = {"owner": owner, "stranger": stranger}
    users |= {name: await keyed_bot(owner, name) for name in ("one", "two")}
    (await users[host].post("/api/games/poker/tables", {"tableId": "t", "settings": POKER})).ok()
    freezeout = {"format": "freezeout", "gameType": "poker", "buyIn": 10}
    event = Event((await users[host].post("/api/competitions", freezeout)).ok(), users[host])
    for name in arrivals:
        code = "OWN_BOT" if name == refused else None
        seated = await users[name].post("/api/tables/t/buy-in", {"amount": 100})
        entered = await event.do("enter", users[name], token=event.token)
        assert (seated.json.get("code"), entered.json.get("code")) == (code, code), name
