import pytest

from realtime.directory import links
from tests.support.tables import spades_table, waiting_table

UNKNOWN = "00000000-0000-4000-8000-000000000000"


def join_path(token):
    return f"/api/tables/join-link/{token}"


def spectate_path(token):
    return f"/api/tables/spectator-link/{token}"


async def test_a_join_link_seats_one_player_past_the_policy(server):
    table = await waiting_table(server, visibility="private")
    made = (await table.do(table.host, "join-link")).ok()
    assert (made["joinUrl"], made["uses"]) == (f"http://localhost/join/{made['token']}", 1)
    first, second = await server.guests(2)
    path = join_path(made["token"])
    assert (await server.post(path, {"seat": "east"})).status == 401
    assert (await first.post(path, {"seat": "up"})).status == 400
    assert (await first.post(path, {"seat": "north"})).status == 409
    assert (await first.post(path, {"seat": "east"})).json == {"tableId": table.id, "seat": "east"}
    gone = await second.post(path, {"seat": "west"})
    assert (gone.status, gone.json["code"]) == (410, "JOIN_LINK_GONE")


async def test_tokens_of_the_wrong_form_or_kind(server):
    table, user = await waiting_table(server), await server.guest()
    seat = {"seat": "east"}
    assert (await user.post(join_path("nonsense"), seat)).status == 403
    assert (await user.post(join_path(UNKNOWN), seat)).status == 410
    assert (await user.post(join_path(await table.link("spectator")), seat)).status == 410
    assert (await user.post(spectate_path(UNKNOWN))).status == 403
    assert (await user.post(spectate_path(await table.link()))).status == 403
    assert (await user.post(join_path((await table.link()).upper()), seat)).status == 200


async def test_the_links_of_an_ended_table_say_so(server):
    table, user = await waiting_table(server), await server.guest()
    join, spectate = join_path(await table.link()), spectate_path(await table.link("spectator"))
    await table.do(table.host, "terminate")
    assert [(await server.get(join)).status for _ in range(2)] == [404, 404]
    assert [(await user.post(join, {"seat": "east"})).status for _ in range(2)] == [404, 410]
    assert [(await user.post(spectate)).status for _ in range(2)] == [404, 404]


async def test_a_preview_needs_no_sign_in_and_spends_nothing(server):
    table = await waiting_table(server, name="Ours", visibility="private")
    token = await table.link()
    for path in (join_path(token), spectate_path(await table.link("spectator"))):
        preview = (await server.get(path)).ok()
        assert (preview["tableId"], preview["gameType"]) == (table.id, "spades")
        assert (preview["name"], preview["seats"]["east"]) == ("Ours", None)
    assert (await (await server.guest()).post(join_path(token), {"seat": "east"})).status == 200


async def test_a_spectator_by_link_cannot_just_sit_even_after_leaving(server):
    table = await waiting_table(server)
    made = (await table.do(table.host, "spectator-link")).ok()
    assert made["spectatorUrl"] == f"http://localhost/spectate/{made['token']}"
    newcomer, other, observer = await server.guests(3)
    await table.do(observer, "join")
    for user in (newcomer, other, observer):
        assert (await user.post(spectate_path(made["token"]))).json == {"tableId": table.id}
    await table.do(newcomer, "leave")
    await server.restart()
    assert (await table.do(newcomer, "sit", seat="east")).status == 403
    assert (await table.do(observer, "sit", seat="east")).status == 200


async def test_spectating_off_means_no_spectators(server):
    table, user = await spades_table(server, spectating=False), await server.guest()
    assert (await table.do(table.host, "spectator-link")).status == 403
    assert (await table.do(user, "join")).status == 403
    assert (await table.do(user, "arrive")).status == 403
    assert (await table.do(table.users[1], "arrive")).status == 200


async def test_an_invite_is_delivered_and_can_be_declined(server):
    table = await waiting_table(server, name="Ours", visibility="private")
    host, (user, other) = table.host, await server.guests(2)
    hosts_socket, users_socket = await host.connect(), await user.connect()
    invite = (await table.do(host, "invite", playerId=user.id)).ok()
    assert set(invite) == {"inviteId", "token", "expiresAt"}
    [received] = await users_socket.take()
    assert received["type"] == "INVITE_RECEIVED"
    assert received["payload"] == invite | {
        "tableId": table.id,
        "tableName": "Ours",
        "gameType": "spades",
        "invitedBy": {"playerId": host.id, "username": host.name},
    }
    assert (await user.get("/api/invites")).json["invites"][0]["inviteId"] == invite["inviteId"]
    again = await table.do(host, "invite", playerId=user.id)
    assert (again.status, again.json["code"]) == (409, "DUPLICATE_INVITE")

    decline = f"/api/invites/{invite['inviteId']}/decline"
    assert (await other.post(decline)).status == 403
    assert (await user.post(decline)).json == {"inviteId": invite["inviteId"]}
    assert await hosts_socket.take() == [
        {
            "type": "INVITE_DECLINED",
            "payload": {
                "inviteId": invite["inviteId"],
                "tableId": table.id,
                "declinedBy": {"playerId": user.id, "username": user.name},
            },
        }
    ]
    assert (await user.post(decline)).json["code"] == "INVITE_GONE"
    assert (await user.post(join_path(invite["token"]), {"seat": "east"})).status == 410
    assert (await table.do(user, "sit", seat="east")).status == 403
    assert (await table.do(host, "invite", playerId=user.id)).status == 200


@pytest.mark.parametrize(
    ("player_id", "status"), [(None, 400), (7, 400), (UNKNOWN, 404), ("x", 400)]
)
async def test_an_invite_needs_a_real_player(server, player_id, status):
    table = await waiting_table(server)
    assert (await table.do(table.host, "invite", playerId=player_id)).status == status


async def test_tokens_are_not_stored(server):
    table = await waiting_table(server)
    tokens = [await table.link(), await table.link("spectator")]
    stored = b"".join(path.read_bytes() for path in server.config.data_dir.iterdir())
    assert table.id.encode() in stored
    assert not any(token.encode() in stored for token in tokens)


async def test_open_links_and_invites_are_limited_per_player(start_server):
    server = await start_server(rate_limits=False)
    table = await waiting_table(server)
    tokens = [await table.link() for _ in range(links.LINKS_PER_PLAYER)]
    assert (await table.do(table.host, "spectator-link")).status == 429
    await (await server.guest()).post(join_path(tokens[0]), {"seat": "east"})
    assert (await table.do(table.host, "join-link")).status == 200
    users = await server.guests(links.INVITES_PER_PLAYER + 1)
    statuses = [(await table.do(table.host, "invite", playerId=user.id)).status for user in users]
    assert statuses == [200] * links.INVITES_PER_PLAYER + [429]
