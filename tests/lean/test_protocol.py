from random import Random

import pytest
import trio.testing

from realtime.games.spades import Spades
from tests.evening.test_hosting import WHOEVER_CAME
from tests.lean.kit import Follower
from tests.support.tables import chip_table, spades_table, waiting_table

# A client's frame has a mask, and a server's has two more bytes once it is long.
CLIENT_FRAME_BYTES, SERVER_FRAME_BYTES = 6, 4


async def followers_of(table):
    followers = [await Follower(table, user).join() for user in table.users]
    await check(followers)
    return followers


async def check(followers):
    for follower in followers:
        await follower.check()


def due(followers):
    return next(follower for follower in followers if "prompt" in follower.view)


async def play_a_hand(followers, rng):
    """Returns the bytes a move, over all four sockets and both ways."""
    sent, starts = 0, [len(follower.socket.raw) for follower in followers]
    for _ in range(56):
        player = due(followers)
        legal = player.view["prompt"]["legal"]
        bid = {"type": "bid", "bid": 3}
        index = legal.index(bid) if bid in legal else rng.randrange(len(legal))
        sent += len(f"[{player.handle},{player.view['prompt']['turn']},{index}]")
        player.answer(index)
        for follower in followers:
            await follower.catch_up()
    texts = [t for f, start in zip(followers, starts, strict=True) for t in f.socket.raw[start:]]
    return (sent + sum(len(text) + SERVER_FRAME_BYTES for text in texts)) / 56 + CLIENT_FRAME_BYTES


async def test_a_move_takes_as_few_bytes_at_hand_50_as_at_hand_1(server):
    table, rng = await spades_table(server), Random(1)
    followers = await followers_of(table)
    first = await play_a_hand(followers, rng)
    game = server.core.tables.engine.index.get(table.id).game
    game.board.history *= 49
    game.current.number = 50
    for follower in followers:
        await follower.join()
    late = await play_a_hand(followers, rng)
    assert len(followers[0].view["handHistory"]) == 50
    assert first < 250
    assert late == pytest.approx(first, rel=0.05)


async def test_a_chat_line_carries_no_view(server):
    table = await spades_table(server)
    speaker, hearer, *_ = await followers_of(table)
    speaker.socket.send_raw({"type": "CHAT", "payload": {"tableId": table.id, "text": "hi"}})
    [[_, line]] = await hearer.socket.take()
    assert line["payload"]["text"] == "hi"


async def test_resuming_gives_the_events_that_were_missed(server):
    table = await spades_table(server)
    followers = await followers_of(table)
    absent = next(follower for follower in followers if "prompt" not in follower.view)
    await absent.close()
    player = due(followers)
    player.answer(2)
    await trio.testing.wait_all_tasks_blocked()
    await absent.join()
    missed = [event["type"] for event in absent.notices[-1]["payload"]["missed"]]
    assert missed == ["PLAYER_DISCONNECTED", "BID_PLACED", "TURN_CHANGED"]
    await absent.check()


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (lambda handle, turn: [handle, turn, 15], "ILLEGAL_ACTION"),
        (lambda handle, turn: [handle, turn, -1], "ILLEGAL_ACTION"),
        (lambda handle, turn: [handle, turn, {"type": "bid", "bid": 14}], "ILLEGAL_ACTION"),
        (lambda handle, turn: [handle, turn - 1, 0], "STALE_TURN"),
        (lambda handle, turn: [handle + 1, turn, 0], "NOT_JOINED"),
        (lambda handle, turn: [handle, turn, True], "BAD_MESSAGE"),
        (lambda handle, turn: [handle, turn], "BAD_MESSAGE"),
        (lambda handle, turn: [handle, turn, 0, 0], "BAD_MESSAGE"),
    ],
)
async def test_a_bad_answer_is_refused_and_changes_nothing(server, answer, code):
    table = await spades_table(server)
    player = due(await followers_of(table))
    player.socket.send_raw(answer(player.handle, player.view["prompt"]["turn"]))
    [error] = await player.socket.take()
    assert error["payload"]["code"] == code
    await player.check()


async def test_a_double_tap_makes_one_move(server):
    table = await spades_table(server)
    player = due(await followers_of(table))
    seq, turn = player.view["seq"], player.view["prompt"]["turn"]
    player.answer(3)
    player.answer(3)
    await player.check()
    error = player.notices[-1]["payload"]
    assert (error["code"], error["tableId"], error["turn"]) == ("STALE_TURN", table.id, turn)
    assert player.view["seq"] == seq + 1


async def test_a_handle_is_no_use_to_a_socket_that_has_not_joined(server):
    table = await spades_table(server)
    player = due(await followers_of(table))
    other = await player.user.connect()
    other.send_raw([player.handle, player.view["prompt"]["turn"], 0])
    [error] = await other.take()
    assert error["payload"]["code"] == "NOT_JOINED"
    assert "tableId" not in error["payload"]


async def test_an_amount_cannot_be_chosen_by_number(server, autojump_clock):
    table = await chip_table(server, players=2)
    await trio.sleep(10)
    player = due(await followers_of(table))
    player.answer(len(player.view["prompt"]["legal"]) - 1)
    await player.check()
    assert "needs an amount" in player.notices[-1]["payload"]["error"]


async def test_a_shorthand_may_leave_a_move_to_whole_views(server, monkeypatch):
    monkeypatch.setattr(Spades, "retell_move", lambda *_: None)
    followers = await followers_of(await spades_table(server))
    for _ in range(6):
        due(followers).answer(1)
        await check(followers)
    assert len(followers[0].view["currentTrick"]) == 2


async def test_the_end_of_a_table_is_told_and_its_room_is_freed(server):
    table = await spades_table(server)
    followers = await followers_of(table)
    (await table.do(table.host, "terminate")).ok()
    assert "TABLE_ENDED" in [event["type"] for event in await followers[1].catch_up()]
    assert followers[1].notices[-1]["type"] == "LEFT"
    assert not server.core.tables.engine.rooms.lean._by_handle


async def test_a_time_bank_is_followed_through_its_use_and_the_next_deal(server, autojump_clock):
    followers = await followers_of(await spades_table(server, turnTimeSec=30, timeBankSec=20))
    slow = due(followers)
    await trio.sleep(40)
    await check(followers)
    await play_a_hand(followers, Random(1))
    await check(followers)
    assert 10 < slow.view["table"]["timeBank"] < 14


async def test_partners_are_changed_and_the_game_started_and_played_again(server):
    table = await spades_table(server, autoStart=False, maxHands=1)
    followers = await followers_of(table)
    for _ in range(2):
        for action, body in [("swap-seats", {"seats": ["east", "south"]}), ("start", {})]:
            (await table.do(table.host, action, **body)).ok()
            await check(followers)
        while not followers[0].view["table"]["finished"]:
            await play_a_hand(followers, Random(1))
            await check(followers)
        (await table.do(table.host, "rematch", wait=True)).ok()
        await check(followers)


async def test_a_game_that_starts_with_fewer_seats_may_rename_them(start_server, tmp_path):
    file = tmp_path / "knock.py"
    names = '["a", "b", "c", "d", "e", "f"][-self.settings.players :]'
    file.write_text(WHOEVER_CAME.replace("return range(self.settings.players)", f"return {names}"))
    server = await start_server(game_files=(file,))
    table = await waiting_table(server, gameType="knock", tableId="T1", settings={})
    table.users.append(await server.guest())
    (await table.do(table.users[1], "sit", seat="c")).ok()
    followers = await followers_of(table)
    (await table.do(table.host, "start")).ok()
    await check(followers)
    due(followers).answer(0)
    await check(followers)
    assert followers[0].view["table"]["toAct"] == [{"seat": "f", "deadline": None}]
