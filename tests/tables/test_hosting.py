from tests.support.tables import spades_table, types_of, waiting_table

CONTROLS = [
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
]


async def table_of_two(server, **options):
    table = await waiting_table(server, **options)
    user = await server.guest()
    (await table.do(user, "sit", seat="east")).ok()
    return table, user


async def test_only_the_host_has_the_controls(server):
    table, user = await table_of_two(server)
    for control in CONTROLS:
        assert (await table.do(user, control, seat="west", playerId=user.id)).status == 403, control


async def test_bots_take_free_seats(server):
    table, _ = await table_of_two(server)
    host = table.host
    assert (await table.do(host, "add-bot", seat="east")).status == 409
    assert (await table.do(host, "add-bot")).status == 400
    assert (await table.do(host, "add-bot", seat="west", level="wizard")).status == 400
    assert (await table.do(host, "add-bot", seat="west")).status == 200
    assert (await table.do(host, "add-bot", seat="west", level="strong")).status == 200
    assert (await table.do(host, "assign-seat", playerId="bot:west", seat="south")).status == 200
    assert (await table.state())["seats"]["south"]["playerId"] == "bot:south"
    assert (await table.do(host, "add-bot", seat="west")).status == 200
    assert (await table.do(host, "add-bot", seat="west")).status == 409


async def test_assigning_a_seat_names_the_player(server):
    table, user = await table_of_two(server)
    room, host = await table.watch(user), table.host
    assert (await table.do(host, "assign-seat", seat="west")).status == 400
    assert (await table.do(host, "assign-seat", playerId="nobody", seat="west")).status == 409
    assert (await table.do(host, "assign-seat", playerId=user.id, seat="north")).status == 409
    await table.do(host, "assign-seat", playerId=user.id, seat="west")
    assert [message["payload"] for message in await room.take()] == [
        {"seat": "east", "playerId": user.id},
        {"seat": "west", "playerId": user.id},
    ]


async def test_a_kick_answers_with_the_table(server):
    table, user = await table_of_two(server, name="Ours")
    host = table.host
    for player_id in (host.id, "nobody", "", None):
        assert (await table.do(host, "kick", playerId=player_id)).status == 400
    record = (await table.do(host, "kick", playerId=user.id)).ok()
    assert record.pop("createdAt").endswith("Z")
    assert record == {
        "tableId": table.id,
        "hostPlayerId": host.id,
        "name": "Ours",
        "seats": {"north": host.id, "east": None, "south": None, "west": None},
        "observers": [],
        "status": "waiting",
        "gameId": None,
        "visibility": "public",
        "joinPolicy": "open",
        "spectating": True,
    }


async def test_a_kick_takes_away_the_right_that_a_link_gave(server):
    table = await waiting_table(server, visibility="private")
    user = await server.guest()
    await user.post(f"/api/tables/join-link/{await table.link()}", {"seat": "east"})
    await table.do(user, "stand")
    assert (await table.do(user, "sit", seat="west")).status == 200
    await table.do(table.host, "kick", playerId=user.id)
    assert (await table.do(user, "sit", seat="west")).status == 403


async def test_the_host_can_be_changed_in_play(server):
    table = await spades_table(server, humans=2)
    host, user = table.users
    for player_id in (host.id, "bot:west", "nobody"):
        assert (await table.do(host, "transfer-host", playerId=player_id)).status == 400
    moved = await table.do(host, "transfer-host", playerId=user.id)
    assert moved.json == {"tableId": table.id, "hostPlayerId": user.id, "newHostSeat": "east"}
    assert (await table.do(host, "terminate")).status == 403


async def test_narrowing_the_visibility_narrows_the_policy(server):
    table = await waiting_table(server)
    room = await table.watch(table.host)
    assert (await table.do(table.host, "visibility", visibility="hidden")).status == 400
    await table.do(table.host, "visibility", visibility="friends-only")
    widened = await table.do(table.host, "visibility", visibility="public")
    assert widened.json["joinPolicy"] == "friends-only"
    assert (await room.take())[0]["payload"] == {
        "tableId": table.id,
        "visibility": "friends-only",
        "oldVisibility": "public",
        "joinPolicy": "friends-only",
    }


async def test_a_rematch_starts_a_new_game_with_the_same_seats(server):
    table = await spades_table(server, humans=2)
    assert (await table.do(table.host, "rematch")).status == 409
    await table.play()
    old = await table.state()
    assert (await table.host.get("/api/player/table")).json == {"tableId": None}
    room = await table.watch(table.host)
    (await table.do(table.host, "rematch")).ok()
    assert types_of(await room.take())[:3] == ["GAME_STARTED", "HAND_DEALT", "TURN_CHANGED"]
    new = await table.state()
    assert new["gameId"] != old["gameId"] and new["players"] == old["players"]
    assert (new["handNumber"], new["scores"], new["gameOver"]) == (1, {"ns": 0, "ew": 0}, False)
    await table.play()
    hands = (await table.host.get(f"{table.path}/hands")).ok()["hands"]
    assert [hand["number"] for hand in hands] == list(range(1, len(hands) + 1))
    assert {hand["gameId"] for hand in hands} == {old["gameId"], new["gameId"]}
