import json
import signal
import socket
import subprocess
from pathlib import Path

import pytest
import trio
from click.testing import CliRunner
from trio_websocket import WebSocketConnection

from realtime.client import (
    BadBot,
    ClientError,
    Refused,
    Server,
    Session,
    Unreachable,
    load_bot,
    play,
    take_seat,
)
from realtime.commands.bot import bot
from realtime.games.spades.game import Spades
from sim.duel import duel
from sim.server_process import ServerProcess, python_command
from tests.support.tables import ARENA, POKER

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
async def server(live_server):
    async with live_server(hand_pause_seconds=0) as live, Server(live.url) as server:
        yield server


async def spades_table(server, bots=("east", "west")):
    host = await Session.guest(server)
    path = "/api/tables/" + (await host.post("/api/tables"))["tableId"]
    for seat in bots:
        await host.post(f"{path}/add-bot", {"seat": seat})
    return host, path, (await host.post(f"{path}/join-link"))["joinUrl"]


async def chip_table(server, game, settings):
    host = await Session.guest(server)
    await host.post("/api/tables", {"tableId": "T", "gameType": game, "settings": settings})
    await host.post("/api/tables/T/add-bot")
    return host


async def play_as_host(server, host, path, act):
    return await play(server, host, await take_seat(host, path.split("/")[-1]), act)


async def test_a_short_bot_finishes_a_game_through_a_kill():
    file = EXAMPLES / "spades_bot.py"
    assert len(file.read_text().splitlines()) < 20
    act, turns = load_bot(file), []
    with ServerProcess() as process:

        def kill_on_the_way(view, prompt):
            turns.append(prompt["turn"])
            if len(turns) == 5:
                process.restart()
            return act(view, prompt)

        async with Server(process.url) as server, trio.open_nursery() as nursery:
            host, path, link = await spades_table(server)
            nursery.start_soon(play_as_host, server, host, path, kill_on_the_way)
            command = python_command("realtime", "bot", str(file), "--join", link)
            done = await trio.run_process(command, capture_stdout=True, capture_stderr=True)
            view = await host.get(f"{path}/state")
    assert done.stdout.decode().endswith("The game is over.\n")
    assert b"Trying again" in done.stderr
    assert view["gameOver"]
    assert view["playerNames"]["south"]["username"] == "spades_bot"
    assert len(turns) == len(set(turns)) > 5, "a move that was lost is resent, not decided again"


@pytest.mark.parametrize(
    ("file", "game", "settings"),
    [("poker_bot", "poker", POKER), ("random_bot", "poker", POKER), ("random_bot", "arena", ARENA)],
)
async def test_examples_play_for_chips(server, file, game, settings):
    await chip_table(server, game, settings)
    session = await Session.guest(server)
    place = await take_seat(session, "T")
    assert place == ("T", 1, 200)
    view = await play(server, session, place, load_bot(EXAMPLES / f"{file}.py"), hands=6)
    assert view["table"]["hands"] >= 6


def test_the_poker_example_holds_its_own():
    file = EXAMPLES / "poker_bot.py"
    assert len(file.read_text().splitlines()) < 20
    arguments = [str(file), "basic", "--game", "poker", "--games", "1000", "--seed", "1", "--json"]
    _, at_best = json.loads(CliRunner().invoke(duel, arguments).stdout)["interval"]
    assert at_best > 0


async def test_a_bot_that_loses_its_stack_buys_in_again(server):
    await chip_table(server, "poker", POKER | {"smallBlind": 20, "bigBlind": 40})
    session = await Session.guest(server)
    place = await take_seat(session, "T", buy_in=50)
    await play(server, session, place, lambda view, prompt: {"type": "fold"}, hands=12)
    assert (await session.get("/api/wallet"))["balance"] < 10_000 - 50


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ({"type": "bid", "bid": 99}, "illegal"),
        (None, "must return"),
        ({"x": object()}, "not JSON"),
        ({"x": "\ud800"}, "not JSON"),
        ({"x": "x" * 9000}, "too large"),
    ],
)
async def test_a_bad_answer_is_named(server, answer, complaint):
    host, path, _ = await spades_table(server, ("east", "south", "west"))
    with pytest.raises(BadBot, match=complaint):
        await play_as_host(server, host, path, lambda view, prompt: answer)


def fail(*arguments):
    raise RuntimeError


@pytest.mark.logs_errors
async def test_a_move_that_the_game_fails_on_is_not_sent_for_ever(server, monkeypatch):
    host, path, _ = await spades_table(server, ("east", "south", "west"))

    def act(view, prompt):
        monkeypatch.setattr(Spades, "apply", fail)
        return prompt["legal"][0]

    with pytest.raises(ClientError, match="The table failed"):
        await play_as_host(server, host, path, act)


@pytest.mark.logs_errors
async def test_patience_runs_out_at_a_table_that_is_set_aside(server, monkeypatch):
    host, path, _ = await spades_table(server, ("east", "south", "west"))
    host.patience = 0.2

    def act(view, prompt):
        monkeypatch.setitem(Spades.bots, "basic", Spades.bots["basic"]._replace(choose=fail))
        return prompt["legal"][0]

    with pytest.raises(Unreachable, match="set aside"):
        await play_as_host(server, host, path, act)


async def test_patience_counts_the_time_spent_waiting_for_answers(autojump_clock):
    class Silent:
        async def request(self, *request):
            await trio.sleep(30)
            raise Unreachable("timed out")

    started = trio.current_time()
    with pytest.raises(Unreachable):
        await Session(Silent(), patience=100).get("/")
    assert 100 < trio.current_time() - started < 160


async def test_pings_get_through_while_messages_wait_unread(server):
    session = await Session.guest(server)
    async with server.open_socket(session.headers) as unread:
        for _ in range(5):
            await unread.send_message('{"type": "PING"}')
        await session.get("/healthz")
        await unread.ping()


async def test_play_returns_when_the_table_ends(server):
    host, path, link = await spades_table(server, ())
    session = await Session.guest(server)
    place = await take_seat(session, f"  {link}\n", " West")
    assert place.seat == "west"
    async with trio.open_nursery() as nursery:
        nursery.start_soon(play, server, session, place, None)
        await host.post(f"{path}/terminate")


async def test_a_bot_plays_on_after_a_pause_that_came_while_it_thought(server, monkeypatch):
    host, path, _ = await spades_table(server, bots=("east", "south", "west"))
    turns, get_message = [], WebSocketConnection.get_message

    async def resume_after_a_refusal(socket):
        message = await get_message(socket)
        if '"PAUSED"' in message:
            await host.post(f"{path}/resume")
        return message

    def act(view, prompt):
        turns.append(prompt["turn"])
        if len(turns) == 1:
            trio.from_thread.run(host.post, f"{path}/pause")
        return prompt["legal"][0]

    monkeypatch.setattr(WebSocketConnection, "get_message", resume_after_a_refusal)
    view = await play(server, host, await take_seat(host, path.split("/")[-1]), act, hands=1)
    assert view["table"]["hands"] == 1


async def test_bots_that_come_together_find_different_seats(server):
    host, path, _ = await spades_table(server, ())

    async def come():
        await take_seat(await Session.guest(server), path.split("/")[-1])

    async with trio.open_nursery() as nursery:
        for _ in range(3):
            nursery.start_soon(come)
    assert len(set((await host.get(f"{path}/state"))["players"].values())) == 4
    with pytest.raises(ClientError, match="Every seat is taken"):
        await come()
    assert (await host.get(f"{path}/state"))["observers"] == []


async def test_a_refused_bot_is_told_why(server):
    host = await chip_table(server, "poker", POKER)
    session = await Session.guest(server)
    with pytest.raises(ClientError, match="at least 50"):
        await take_seat(session, "T", buy_in=49)
    with pytest.raises(ClientError, match="at most 200"):
        await take_seat(session, "T", buy_in=201)
    await host.post("/api/tables/T/visibility", {"visibility": "private"})
    with pytest.raises(Refused, match="takes a link or an invite"):
        await take_seat(session, "T")


async def test_a_top_up_that_is_refused_is_not_taken_for_an_empty_wallet(server):
    await chip_table(server, "poker", POKER | {"smallBlind": 20, "bigBlind": 40})
    session = await Session.guest(server)
    place = await take_seat(session, "T", buy_in=50)

    def fold_and_lose_the_session(view, prompt):
        session.headers = {}
        return {"type": "fold"}

    with pytest.raises(Refused, match="401"):
        await play(server, session, place, fold_and_lose_the_session)


async def test_a_bot_stops_when_its_wallet_cannot_pay(server):
    blinds = {"smallBlind": 20, "bigBlind": 40, "minBuyIn": 10_000, "maxBuyIn": 10_000}
    await chip_table(server, "poker", POKER | blinds)
    session = await Session.guest(server)
    place = await take_seat(session, "T")
    view = await play(server, session, place, lambda view, prompt: {"type": "fold"})
    assert view["places"][place.seat]["stack"] < 10_000


class LosesTheAnswerToSitting:
    def __init__(self, server):
        self.server, self.lost = server, False

    async def request(self, method, path, headers, body):
        answer = await self.server.request(method, path, headers, body)
        if b"seat" in body and not self.lost:
            self.lost = True
            raise Unreachable("lost")
        return answer


async def test_a_link_seats_one_even_if_its_answer_is_lost(server):
    _, _, link = await spades_table(server, ())
    session = await Session.guest(LosesTheAnswerToSitting(server))
    assert (await take_seat(session, link)).seat == "east"
    with pytest.raises(Refused, match="has been used"):
        await take_seat(await Session.guest(server), link)


async def test_the_last_seat_is_ours_even_if_its_answer_is_lost(server):
    _, path, _ = await spades_table(server)
    session = await Session.guest(LosesTheAnswerToSitting(server))
    assert (await take_seat(session, path.split("/")[-1])).seat == "south"


async def test_a_stopped_bot_takes_its_chips_off_the_table(server):
    host = await Session.guest(server)
    await host.post("/api/tables", {"tableId": "T", "gameType": "poker", "settings": POKER})
    token = (await host.post("/api/auth/token"))["token"]
    arguments = ["--url", server.url, "--join", "T", "--token", token, "--buy-in", "70"]
    command = python_command("realtime", "bot", str(EXAMPLES / "poker_bot.py"), *arguments)
    process = await trio.lowlevel.open_process(command, stdout=subprocess.PIPE)
    try:
        assert (await process.stdout.receive_some()).startswith(b"Seated at 0")
        assert await host.get("/api/wallet") == {"balance": 9930, "atTables": 70}
    finally:
        process.send_signal(signal.SIGTERM)
    assert await process.wait() == 130
    assert await host.get("/api/wallet") == {"balance": 10_000, "atTables": 0}


def test_the_command_explains_what_is_wrong():
    file = str(EXAMPLES / "random_bot.py")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        for arguments, complaint in [
            ([file, "--join", "T"], "--url"),
            ([file, "--url", url], "Say where to play"),
            ([file, "--queue", "arena", "--url", url], "needs --key"),
            ([file, "--queue", "arena", "--key", "k", "--name", "Ada"], "Leave --name out"),
            ([file, "--queue", "arena", "--key", "k", "--token", "t"], "not both"),
            (
                [file, "--key", "k", "--join", f"{url}/join/a", "--join", f"{url}/b/join/c"],
                "differ",
            ),
            (["missing.py", "--join", "T", "--url", url], "no file"),
            ([file, "--join", "T", "--url", url, "--patience", "0"], "Cannot reach"),
            ([file, "--join", "T", "--url", url, "--token", "abc…"], "not a Bearer token"),
            ([file, "--join", "\udcff", "--url", url], "neither a join link"),
            ([file, "--join", "T", "--url", url, "--name", "\udcff", "--patience", "0"], "Cannot"),
        ]:
            result = CliRunner().invoke(bot, arguments)
            assert result.exit_code and complaint in result.output
