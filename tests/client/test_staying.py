"""Bots with keys, and bots whose tokens run out."""

import signal
import subprocess
import threading
from functools import partial
from pathlib import Path

import pytest
import trio

from realtime.client import (
    BadBot,
    ClientError,
    Forgiving,
    Plans,
    Refused,
    Server,
    Session,
    deciding,
    expiring,
    load_bot,
    play,
    stay,
    staying,
    take_seat,
)
from sim.server_process import ServerProcess, python_command
from tests.support.tables import POKER

RANDOM_BOT = Path(__file__).parents[2] / "examples" / "random_bot.py"
VIEW = {"tableId": "T", "prompt": {"legal": [{"type": "fold"}, {"type": "check"}]}}


@pytest.fixture
async def server(live_server):
    async with live_server(hand_pause_seconds=0) as live, Server(live.url) as server:
        yield server


async def keyed(server, owner=None):
    owner = owner or await Session.guest(server)
    made = await owner.post("/api/auth/keys", {"name": "Ada"})
    return await Session.bearer(server, made["key"])


def stay_at_random(server, session, **plans):
    return stay(server, session, Forgiving(load_bot(RANDOM_BOT)).decide, Plans(**plans))


async def until(ask):
    with trio.fail_after(60):
        while not await ask():
            await trio.sleep(0.05)


async def test_the_command_plays_on_through_a_kill_and_its_own_exceptions(tmp_path, monkeypatch):
    file = tmp_path / "broken.py"
    file.write_text("def act(view, prompt):\n    return 1 / 0\n")
    with ServerProcess() as process:
        async with Server(process.url) as server:
            owner, person = await Session.guest(server), await Session.guest(server)
            made = await owner.post("/api/auth/keys", {"name": "Ada"})
            monkeypatch.setenv("TABLESIDE_KEY", f" {made['key']}\n")
            arguments = [str(file), "--queue", "Arena", "--url", process.url]
            command = python_command("realtime", "bot", *arguments)
            bot = await trio.lowlevel.open_process(command, stderr=subprocess.PIPE)
            try:
                ask = partial(person.post, "/api/queue", {"gameType": "arena", "meetBots": True})

                async def table_id():
                    return (await ask())["tableId"]

                await until(table_id)
                await trio.to_thread.run_sync(process.restart)
                place = await take_seat(person, await table_id())
                view = await play(server, person, place, load_bot(RANDOM_BOT))
                assert view["table"]["finished"] and view["playerNames"][1 - place.seat]["isBot"]

                async def is_waiting_again():
                    games = (await owner.get("/api/queue/games"))["games"]
                    return any(game["botsWaiting"] for game in games)

                await until(is_waiting_again)
                await owner.delete(f"/api/auth/keys/{made['playerId']}")
                assert await bot.wait() == 1
            finally:
                bot.send_signal(signal.SIGKILL)
    said = b"".join([chunk async for chunk in bot.stderr]).decode()
    assert "ZeroDivisionError" in said and made["key"] not in said
    assert said.endswith("has been withdrawn, or is not one of this server's. (401)\n")


async def test_a_bot_plays_a_tournament_and_a_table_at_once_and_then_stops(server):
    host, bot = await Session.guest(server), await keyed(server)
    await host.post("/api/tables", {"tableId": "T", "gameType": "poker", "settings": POKER})
    await host.post("/api/tables/T/add-bot")
    rules = {"format": "freezeout", "gameType": "poker", "visibility": "private"}
    levels = [{"minutes": 10, "smallBlind": 2500, "bigBlind": 5000}]
    made = await host.post("/api/competitions", rules | {"levels": levels})
    path = f"/api/competitions/{made['competitionId']}"

    async def has_entered():
        return (await host.get(path))["entrants"]

    async with trio.open_nursery() as nursery:
        plans = {"enter": [made["joinUrl"]], "join": ["T"], "hands": 2}
        nursery.start_soon(partial(stay_at_random, server, bot, **plans))
        await until(has_entered)
        await host.post(f"{path}/add-bot")
        await host.post(f"{path}/start")
    assert (await host.get(path))["status"] == "finished"
    rows = (await host.get("/api/tables/T/ledger"))["rows"]
    assert [row["hands"] >= 2 for row in rows if row["playerId"] == bot.player_id] == [True]
    assert "T" not in [row["tableId"] for row in (await bot.get("/api/player/tables"))["tables"]]


async def test_bots_that_each_opened_a_table_of_a_league_find_each_other(server, monkeypatch):
    monkeypatch.setattr(staying, "RETRY_SECONDS", 0.05)
    host, bots = await Session.guest(server), [await keyed(server), await keyed(server)]
    rules = {"format": "league", "gameType": "arena", "settings": {"scoreTarget": 5}}
    made = await host.post("/api/competitions", rules)
    path = f"/api/competitions/{made['competitionId']}"

    async def have_played_twice():
        return all(row["played"] >= 2 for row in (await host.get(path))["standings"])

    async with trio.open_nursery() as nursery:
        for bot in bots:
            await bot.post(f"{path}/enter")
            await bot.post(f"{path}/play")
        for bot in bots:
            nursery.start_soon(partial(stay_at_random, server, bot, enter=[made["joinUrl"]]))
        await until(have_played_twice)
        await host.post(f"{path}/cancel")


async def test_a_game_that_the_queue_lacks_ends_a_stay(server):
    with pytest.raises(Refused, match="must be one of"):
        await stay_at_random(server, await keyed(server), queue="poker")


@pytest.mark.parametrize(
    "act",
    [
        lambda view, prompt: 1 / 0,
        lambda view, prompt: exit(),
        lambda view, prompt: None,
        lambda view, prompt: {"type": "raise"},
        lambda view, prompt: {"type": object()},
        lambda view, prompt: prompt["legal"].clear(),
    ],
)
async def test_a_mistake_costs_one_plain_move(act):
    bot = Forgiving(act)
    assert (await bot.decide(VIEW), bot.mistakes) == ({"type": "check"}, 1)


async def test_a_bot_that_hangs_is_moved_for_until_too_many_calls_are_stuck(monkeypatch):
    monkeypatch.setattr(deciding, "MOST_STUCK_CALLS", 2)
    released = threading.Event()
    bot = Forgiving(lambda view, prompt: released.wait(), move_seconds=0.01)
    try:
        with pytest.raises(BadBot, match="never returned"):
            for _ in range(1000):
                assert await bot.decide(VIEW) == {"type": "check"}
    finally:
        released.set()
    assert bot.mistakes >= 2


async def test_a_bot_leaves_with_its_chips_before_its_token_expires(server):
    host = await Session.guest(server)
    await host.post("/api/tables", {"tableId": "T", "gameType": "poker", "settings": POKER})
    await host.post("/api/tables/T/add-bot")
    token = (await host.post("/api/auth/token"))["token"]
    assert 3000 < expiring.seconds_left(token) <= 3600
    place = await take_seat(host, "T")
    with pytest.raises(ClientError, match="about to expire"):
        async with expiring.leaving_in_time(host, "T", expiring.LAST_HAND_SECONDS + 0.1):
            await play(server, host, place, load_bot(RANDOM_BOT))
    assert (await host.get("/api/wallet"))["atTables"] == 0
