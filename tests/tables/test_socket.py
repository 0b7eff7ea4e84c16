import pytest

from realtime.api.native.tables import socket as socket_api
from tests.support.inline import Refused
from tests.support.tables import chip_table, events_of, spades_table, types_of, waiting_table


async def test_a_join_is_denied_with_its_reason(server):
    table, user = await waiting_table(server), await server.guest()
    socket = await user.connect()
    for table_id, reason in [(table.id, "not_seated_or_observing"), ("x", "table_not_found")]:
        denied = {"type": "JOIN_DENIED", "payload": {"tableId": table_id, "reason": reason}}
        assert await socket.send("JOIN", tableId=table_id) == [denied]


async def test_joining_twice_doubles_nothing_and_leaving_keeps_the_seat(server):
    table = await waiting_table(server)
    socket = await table.watch(table.host)
    await socket.send("JOIN", tableId=table.id)
    await table.do(table.host, "add-bot", seat="east")
    assert await socket.types() == ["SEAT_TAKEN"]
    assert types_of(await socket.send("LEAVE", tableId=table.id)) == ["LEFT"]
    await table.do(table.host, "add-bot", seat="west")
    assert await socket.take() == []
    assert (await table.state())["mySeat"] == "north"


async def test_both_streams_carry_the_same_events_and_every_seq(server):
    table = await spades_table(server, humans=2)
    observer = await server.guest()
    await table.do(observer, "join")
    for user in (table.host, observer):
        user.plain, user.batch = await table.watch(user), await table.watch(user, batch=True)
    await table.play()
    for user in (table.host, observer):
        snapshot, *updates = user.batch.messages[1:]
        seqs = [message["payload"]["seq"] for message in (snapshot, *updates)]
        assert seqs == list(range(seqs[0], (await table.state())["seq"] + 1))
        assert events_of(updates) == user.plain.messages[1:]
    ending = ["CARD_PLAYED", "TRICK_COMPLETE", "HAND_SCORED", "GAME_OVER"]
    assert types_of(observer.plain.messages[-4:]) == ending
    assert "HAND_DEALT" in types_of(table.host.plain.messages)
    assert "HAND_DEALT" not in types_of(observer.plain.messages)


async def test_a_socket_outside_the_room_gets_only_its_own_events(server):
    table = await waiting_table(server)
    outside = await table.host.connect()
    for seat in ("east", "south", "west"):
        await table.do(table.host, "add-bot", seat=seat)
    assert await outside.types() == ["HAND_DEALT"]


async def test_a_snapshot_is_the_state_with_its_prompt(server):
    table = await spades_table(server)
    east = table.users[1]
    socket = await east.connect(f"/?tableId={table.id}")
    joined, snapshot = await socket.take()
    view = await table.state(east)
    assert joined == {"type": "JOINED", "payload": {"tableId": table.id}}
    assert snapshot["payload"] == {
        "tableId": table.id,
        "seq": view["seq"],
        "gameType": "spades",
        "view": view,
        "prompt": view["prompt"],
    }
    assert await socket.send("PING") == [{"type": "PONG", "payload": {"seqs": {table.id: 3}}}]


async def test_views_come_with_every_update_or_only_with_prompts(server):
    table = await spades_table(server)
    always = await table.watch(table.host, views=True)
    prompted = await table.watch(table.host, views="prompted")
    await table.play(6)
    updates = [message["payload"] for message in await always.take()]
    assert updates[-1]["view"] == await table.state()
    some = [message["payload"] for message in await prompted.take()]
    assert [("view" in u, "prompt" in u) for u in some] == [(n == 2, n == 2) for n in range(6)]


async def test_resuming_gives_the_live_bytes_of_the_last_64_updates(server):
    table = await spades_table(server)
    live = await table.watch(table.host, batch=True)
    await table.play(100)
    seq = (await table.state())["seq"]
    for missed in (1, 15, 16, 17, 50, 64):
        resumed = await table.watch(table.host, batch=True, since=seq - missed)
        assert resumed.raw[1:] == live.raw[-missed:]
    for since in (seq - 65, seq, seq + 1, -1, 10**30):
        resumed = await table.watch(table.host, batch=True, since=since)
        assert types_of(resumed.messages) == ["JOINED", "SNAPSHOT"]
    await server.restart()
    resumed = await table.watch(table.host, batch=True, since=seq - 1)
    assert resumed.messages[1]["payload"]["view"]["seq"] == seq


async def test_an_action_can_always_be_retried(server):
    table = await spades_table(server)
    east = table.users[1]
    socket = await table.watch(east, batch=True)
    turn = socket.messages[1]["payload"]["prompt"]["turn"]

    async def act(turn, bid):
        action = {"type": "bid", "bid": bid}
        [answer] = await socket.send("ACT", tableId=table.id, turn=turn, action=action)
        return answer["type"], answer["payload"]

    for bad in (14, True, "3", None):
        kind, error = await act(turn, bad)
        assert (kind, error["code"], error["turn"]) == ("ERROR", "ILLEGAL_ACTION", turn)
    kind, update = await act(turn, 1)
    assert kind == "UPDATE"
    assert await act(turn, 1) == ("ACK", {"tableId": table.id, "turn": turn, "seq": update["seq"]})
    for stale in [(turn, 2), (turn, True), (turn + 1, 1)]:
        assert (await act(*stale))[1]["code"] == "STALE_TURN"
    await server.restart()
    again = await table.do(east, "act", turn=turn, action={"type": "bid", "bid": 1})
    assert again.json == {"seq": update["seq"]} == {"seq": (await table.state())["seq"]}


async def test_acting_from_outside_the_room_is_acknowledged(server):
    table = await spades_table(server)
    user, view = await table.due()
    move = {"turn": view["prompt"]["turn"], "action": {"type": "bid", "bid": 3}}
    assert (await table.do(await server.guest(), "act", **move)).status == 403
    assert types_of(await (await user.connect()).send("ACT", tableId=table.id, **move)) == ["ACK"]


async def test_opening_with_a_table_id_watches_for_as_long_as_the_socket_lasts(server):
    table, user = await chip_table(server), await server.guest()
    socket = await user.connect(f"/?tableId={table.id}")
    assert await socket.types() == ["JOINED", "SNAPSHOT"]
    assert len((await table.state())["observers"]) == 1
    await socket.close()
    assert (await table.state())["observers"] == []
    closed = await spades_table(server, spectating=False)
    for table_id, status in [("nothing", 404), (closed.id, 403)]:
        with pytest.raises(Refused) as refusal:
            await user.connect(f"/?tableId={table_id}")
        assert refusal.value.answer.status == status


async def test_chat_skips_those_who_block_the_speaker_live_and_on_resuming(server):
    table = await spades_table(server)
    speaker, blocker, hearer, _ = table.users
    observer = await server.guest()
    await table.do(observer, "join")
    await blocker.post(f"/api/players/{speaker.id}/block")
    sockets = [await table.watch(user, batch=True) for user in (speaker, blocker, hearer, observer)]
    seq = (await table.state())["seq"]
    await sockets[0].send("CHAT", tableId=table.id, text=" <b>hi</b> ")
    said = {"playerId": speaker.id, "username": speaker.name, "text": "<b>hi</b>"}
    assert events_of(await sockets[2].take()) == [{"type": "CHAT", "payload": said}]
    resumed = await table.watch(blocker, batch=True, since=seq)
    silent = {"type": "UPDATE", "payload": {"tableId": table.id, "seq": seq + 1, "events": []}}
    assert await sockets[1].take() == resumed.messages[1:] == [silent]
    latecomer = await server.guest()
    await latecomer.post(f"/api/players/{speaker.id}/block")
    await table.do(latecomer, "join")
    assert (await table.watch(latecomer, batch=True, since=seq)).messages[1] == silent
    heard = (await table.watch(observer, batch=True, since=seq)).messages
    assert events_of(heard)[0] == {"type": "CHAT", "payload": said}
    await sockets[0].take()
    for socket, text in [(sockets[3], "hi"), (sockets[0], "x" * 501), (sockets[0], " ")]:
        assert types_of(await socket.send("CHAT", tableId=table.id, text=text))[-1] == "ERROR"
    assert types_of(await sockets[0].send("CHAT", tableId=table.id, text="é" * 500)) == ["UPDATE"]


async def test_messages_chat_and_sockets_have_limits(server, autojump_clock):
    table = await waiting_table(server)
    socket = await table.watch(table.host)
    for _ in range(socket_api.CHAT_RATE[0] + 1):
        socket.send_raw({"type": "CHAT", "payload": {"tableId": table.id, "text": "hi"}})
    assert await socket.types() == ["CHAT"] * socket_api.CHAT_RATE[0] + ["ERROR"]
    other = await server.guest()
    for _ in range(socket_api.SOCKETS_PER_PLAYER):
        await other.connect()
    with pytest.raises(Refused, match="429"):
        await other.connect()


@pytest.mark.parametrize(
    "junk",
    [
        *(b"", b"null", b"[]", b"\xff\xfe", b"{", b"[" * 4000),
        b'{"type":"NOPE"}',
        b'{"type":"JOIN"}',
        b'{"type":"ACT","payload":{"tableId":1,"turn":"x"}}',
        b'{"type":"JOIN","payload":{"tableId":"\\ud800"}}',
    ],
)
async def test_junk_gets_an_error_and_the_socket_stays_open(server, junk):
    socket = await (await server.guest()).connect()
    socket.send_raw(junk)
    error, pong = await socket.send("PING")
    assert (error["payload"]["code"], pong["type"]) == ("BAD_MESSAGE", "PONG")


async def test_a_passing_observer_goes_with_their_last_socket_unless_they_join(server):
    table = await chip_table(server)
    twice, joiner, cut_off = await server.guests(3)
    sockets = [await user.connect(f"/?tableId={table.id}") for user in (twice, twice, joiner)]
    await cut_off.connect(f"/?tableId={table.id}")
    await table.do(joiner, "join")
    for socket in sockets:
        await socket.close()
    await server.restart()
    assert [seen["playerId"] for seen in (await table.state())["observers"]] == [joiner.id]


async def test_only_onlookers_are_kept_out_of_a_crowded_room(server, monkeypatch):
    monkeypatch.setattr("realtime.engine.rooms.ONLOOKERS_PER_ROOM", 2)
    table, user = await waiting_table(server, spectating=False), await server.guest()
    for watcher in (table.host, table.host, user, user, table.host):
        await table.watch(watcher)
    with pytest.raises(Refused, match="429"):
        await user.connect(f"/?tableId={table.id}")
