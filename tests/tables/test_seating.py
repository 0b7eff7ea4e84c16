import pytest

from tests.support.tables import SEATS, befriend, spades_table, types_of, waiting_table

UNKNOWN = "00000000-0000-4000-8000-000000000000"
ACTIONS = [
    "sit",
    "arrive",
    "join",
    "stand",
    "change-seat",
    "leave",
    "add-bot",
    "assign-seat",
    "kick",
    "transfer-host",
    "terminate",
    "visibility",
    "join-link",
    "spectator-link",
    "invite",
    "rematch",
    "bid",
    "play",
    "reveal-hand",
    "blind-nil-exchange",
]


async def test_the_creator_hosts_from_north(server):
    host = await server.guest("Host")
    made = await host.post("/api/tables", {"name": "  Friday  ", "visibility": None})
    assert made.status == 201
    assert made.json == {
        "tableId": made.json["tableId"],
        "name": "Friday",
        "visibility": "public",
        "joinPolicy": "open",
        "spectating": True,
    }
    view = (await host.get(f"/api/tables/{made.json['tableId']}/state")).ok()
    north = {"playerId": host.id, "username": "Host", "isBot": False}
    assert view["seats"] == {"north": north, "east": None, "south": None, "west": None}
    assert (view["status"], view["isHost"], view["hostSeat"]) == ("waiting", True, "north")


@pytest.mark.parametrize(
    "body",
    [
        {"name": "x" * 51},
        {"name": 5},
        {"visibility": "secret"},
        {"spectating": "yes"},
        {"visibility": "friends-only", "joinPolicy": "open"},
        {"visibility": "private", "joinPolicy": "friends-only"},
        {"turnTimeSec": 0},
        {"turnTimeSec": "5"},
        [],
    ],
)
async def test_a_bad_table_is_refused_with_only_a_sentence(server, body):
    answer = await (await server.guest()).post("/api/tables", body)
    assert (answer.status, list(answer.json)) == (400, ["error", "code"])
    assert server.core.statistics()["tables"] == 0


async def test_each_visibility_has_its_default_policy(server):
    host = await server.guest()
    for visibility, policy in [("friends-only", "friends-only"), ("private", "invite-only")]:
        made = await host.post("/api/tables", {"visibility": visibility, "name": " "})
        assert (made.json["joinPolicy"], made.json["name"]) == (policy, None)


async def test_every_action_needs_a_session_and_then_a_table(server):
    user = await server.guest()
    for action in ACTIONS:
        assert (await server.post(f"/api/tables/{UNKNOWN}/{action}")).status == 401, action
        assert (await user.post(f"/api/tables/{UNKNOWN}/{action}")).status == 404, action


async def test_sitting_is_announced_until_the_last_seat_starts_the_game(server):
    table = await waiting_table(server)
    room = await table.watch(table.host)
    for seat, user in zip(SEATS[1:], await server.guests(3), strict=True):
        assert (await table.do(user, "sit", seat=seat)).json == {"tableId": table.id, "seat": seat}
    messages = await room.take()
    expected = ["SEAT_TAKEN", "SEAT_TAKEN", "GAME_STARTED", "HAND_DEALT", "TURN_CHANGED"]
    assert types_of(messages) == expected
    assert messages[0]["payload"] == {"seat": "east"}
    assert messages[-1]["payload"] == {"activeSeat": "east", "phase": "bidding"}
    view = await table.state()
    assert "status" not in view and "seats" not in view
    assert view["myHand"] == messages[3]["payload"]["myHand"]


async def test_refusals_of_a_seat_come_in_order_and_change_nothing(server):
    table = await waiting_table(server, joinPolicy="invite-only")
    stranger, spectator = await server.guests(2)
    await spectator.post(f"/api/tables/spectator-link/{await table.link('spectator')}")
    before = await table.state()
    for user, seat, status in [
        (stranger, "up", 400),
        (stranger, None, 400),
        (stranger, 0, 400),
        (spectator, "north", 403),
        (table.host, "east", 409),
        (stranger, "north", 409),
        (stranger, "east", 403),
        (table.host, "north", 200),
    ]:
        assert (await table.do(user, "sit", seat=seat)).status == status, seat
    assert await table.state() == before


async def test_a_friends_only_policy_admits_the_hosts_friends(server):
    table = await waiting_table(server, joinPolicy="friends-only")
    user = await server.guest()
    assert (await table.do(user, "sit", seat="east")).status == 403
    await befriend(user, table.host)
    assert (await table.do(user, "sit", seat="east")).status == 200


@pytest.mark.parametrize("way", ["arrive", "join"])
async def test_an_observer_arrives_once_and_may_then_sit(server, way):
    table = await waiting_table(server, visibility="private")
    room, user = await table.watch(table.host), await server.guest()
    assert (await user.get(f"{table.path}/state")).status == 403
    for _ in range(2):
        assert (await table.do(user, way)).json == {"tableId": table.id}
    assert await room.take() == [{"type": "OBSERVER_JOINED", "payload": {"playerId": user.id}}]
    assert (await table.state(user))["observers"] == [{"playerId": user.id, "username": user.name}]
    await table.do(table.host, "invite", playerId=user.id)
    assert (await table.do(user, "sit", seat="west")).status == 200
    assert (await table.state())["observers"] == []


async def test_there_are_twenty_places_to_watch_from(server):
    table = await waiting_table(server)
    *first, late, sitter = await server.guests(22)
    await table.do(sitter, "sit", seat="east")
    for user in first:
        (await table.do(user, "arrive")).ok()
    link = f"/api/tables/spectator-link/{await table.link('spectator')}"
    assert (await table.do(late, "arrive")).status == 409
    assert (await table.do(late, "join")).status == 409
    assert (await late.post(link)).status == 409
    assert (await table.do(sitter, "stand")).status == 409
    await table.do(first[0], "leave")
    assert (await table.do(late, "join")).status == 200
    assert (await table.do(late, "sit", seat="west")).status == 200


async def test_standing_and_changing_seats(server):
    table = await waiting_table(server)
    assert (await table.do(table.host, "stand")).status == 409
    user = await server.guest()
    assert (await table.do(user, "change-seat", seat="east")).status == 409
    await table.do(user, "sit", seat="west")
    room = await table.watch(user)
    assert (await table.do(user, "change-seat", seat="north")).status == 409
    assert (await table.do(user, "change-seat", seat="east")).json["seat"] == "east"
    stood = await table.do(table.host, "stand")
    assert stood.json == {"tableId": table.id, "previousSeat": "north"}
    assert [(m["type"], m["payload"]) for m in await room.take()] == [
        ("SEAT_VACATED", {"seat": "west"}),
        ("SEAT_TAKEN", {"seat": "east"}),
        ("SEAT_VACATED", {"seat": "north"}),
        ("OBSERVER_JOINED", {"playerId": table.host.id}),
        ("HOST_CHANGED", {"newHostPlayerId": user.id, "newHostSeat": "east"}),
    ]


async def test_a_bot_takes_over_in_play_and_the_last_human_ends_the_table(server):
    table = await spades_table(server, humans=2)
    host, other = table.users
    observer = await server.guest()
    assert (await table.do(observer, "leave")).status == 409
    await table.do(observer, "join")
    assert list((await table.do(host, "leave")).json) == ["message"]
    view = await table.state(other)
    assert view["playerNames"]["north"] == {
        "playerId": "bot:north",
        "username": "Bot",
        "isBot": True,
    }
    assert view["isHost"]
    assert (await table.do(observer, "sit", seat="north")).status == 409
    await table.do(other, "leave")
    assert (await observer.get(f"{table.path}/state")).status == 404


async def test_an_observer_of_a_game_sees_no_hand(server):
    table = await spades_table(server)
    observer = await server.guest()
    await table.do(observer, "join")
    view = await table.state(observer)
    assert (view["status"], view["phase"]) == ("spectating", "bidding")
    assert "rank" not in str(view)


async def test_logging_out_leaves_waiting_tables_only(server):
    playing = await spades_table(server, humans=2)
    waiting = await waiting_table(server)
    user = playing.users[1]
    await waiting.do(user, "sit", seat="east")
    socket = await playing.watch(user)
    await user.post("/api/auth/logout")
    await playing.do(playing.host, "transfer-host", playerId=user.id)
    assert "HOST_CHANGED" not in await socket.types()
    assert socket.close_code == 4001
    assert (await waiting.state())["seats"]["east"] is None
    assert (await playing.state())["players"]["east"] == user.id


async def test_a_pasted_id_finds_its_table(server):
    table = await waiting_table(server)
    assert (await table.host.get(f"/api/tables/{table.id.upper()}%20/state")).status == 200
