"""Keeping somebody out works, and so does letting them in."""

import pytest
import trio

from tests.fairness.kit import OPERATOR, TOKEN, act, heard, hosts_game
from tests.support.tables import (
    SEATS,
    befriend,
    chip_table,
    events_of,
    spades_table,
    types_of,
    waiting_table,
)


async def by_link(user, token, seat="east"):
    return await user.post(f"/api/tables/join-link/{token}", {"seat": seat})


async def test_a_plain_kick_from_a_public_table_allows_return(server):
    table, user = await waiting_table(server), await server.guest()
    await table.do(user, "sit", seat="east")
    await table.do(table.host, "kick", playerId=user.id)
    assert (await table.do(user, "sit", seat="east")).status == 200


@pytest.mark.parametrize("why", ["ban", "block", "not public"])
async def test_a_kick_bars_every_way_back_until_an_invite(server, why):
    table = await waiting_table(server, visibility="friends-only" if why == "not public" else None)
    host, user = table.host, await server.guest()
    await befriend(host, user)
    spare, spectator = await table.link(), await table.link("spectator")
    (await table.do(user, "sit", seat="east")).ok()
    await table.do(host, "kick", playerId=user.id, ban=why == "ban")
    if why == "block":
        await host.post(f"/api/players/{user.id}/block")
    await server.restart()
    ways = [
        await table.do(user, "sit", seat="east"),
        await table.do(user, "join"),
        await table.do(user, "arrive", token=spare),
        await by_link(user, spare),
        await user.post(f"/api/tables/spectator-link/{spectator}"),
        await user.post(f"/api/friends/{host.id}/go-to-table"),
        await user.get(f"{table.path}/hands"),
    ]
    assert [answer.status for answer in ways] == [403] * len(ways)
    rows = (await user.get("/api/lobby/tables?friends=true")).ok()["tables"]
    assert [row["canJoin"] for row in rows] == [False]
    await host.delete(f"/api/players/{user.id}/block")
    (await table.do(host, "invite", playerId=user.id)).ok()
    assert (await table.do(user, "sit", seat="east")).status == 200


async def test_a_kicked_link_spectator_sees_no_more_of_a_private_table(server, autojump_clock):
    table, user = await chip_table(server, options={"visibility": "private"}), await server.guest()
    await user.post(f"/api/tables/spectator-link/{await table.link('spectator')}")
    await table.do(table.host, "kick", playerId=user.id)
    assert (await table.do(user, "join")).status == 403
    for path in ("state", "hands", "buy-in"):
        assert (await user.get(f"{table.path}/{path}")).status == 403


async def test_a_banned_player_reads_only_the_hands_that_they_played(server, autojump_clock):
    table = await hosts_game(server, rivals=2)
    banned = table.users.pop()
    await table.do(table.host, "kick", playerId=banned.id, ban=True)
    await act(table, table.host, "fold")
    await act(table, table.users[1], "fold")
    await trio.sleep(3)
    await table.step(lambda view, rng: {"type": "fold"})
    await table.do(table.host, "terminate")
    assert [h["number"] for h in (await banned.get(f"{table.path}/hands")).ok()["hands"]] == [1]
    assert (await banned.get(f"{table.path}/hands/2")).status == 403


@pytest.mark.parametrize("host_blocks", [True, False])
async def test_a_block_cancels_open_invites(server, host_blocks):
    table, user = await waiting_table(server, visibility="private"), await server.guest()
    invite = (await table.do(table.host, "invite", playerId=user.id)).ok()
    socket = await user.connect()
    blocker, target = (table.host, user) if host_blocks else (user, table.host)
    await blocker.post(f"/api/players/{target.id}/block")
    assert await socket.types() == ["INVITE_WITHDRAWN"]
    assert (await table.do(user, "sit", seat="east")).status == 403
    assert (await by_link(user, invite["token"])).status == 410


async def test_a_blocked_friend_gets_no_further_update(server):
    table = await waiting_table(server, visibility="friends-only", spectating=False)
    friend = await server.guest()
    await befriend(table.host, friend)
    socket = await table.watch(friend, batch=True)
    await table.host.post(f"/api/players/{friend.id}/block")
    await table.do(table.host, "add-bot", seat="west")
    assert await socket.types() == ["TABLE_REMOVED", "LEFT"]


async def test_chat_is_for_those_who_were_there_even_through_a_drop(server):
    table, dropped, newcomer = await waiting_table(server), *await server.guests(2)
    await table.do(dropped, "sit", seat="east")
    seq = (await table.state())["seq"]
    await (await table.watch(table.host)).send("CHAT", tableId=table.id, text="psst", id="a1")
    await table.do(newcomer, "join")
    resumed = await table.watch(newcomer, batch=True, since=0)
    assert b"psst" not in b"".join(resumed.raw)
    snapshot = (await table.watch(dropped, views=True, since=seq)).messages[1]["payload"]
    assert (snapshot["missed"][0]["payload"]["text"], snapshot["missed"][0]["payload"]["id"]) == (
        "psst",
        "a1",
    )


async def test_a_host_can_stand_up_stay_host_and_sit_again(server):
    table = await waiting_table(server, visibility="private")
    (await table.do(table.host, "stand", keepHost=True)).ok()
    for seat in SEATS[:3]:
        (await table.do(table.host, "add-bot", seat=seat)).ok()
    assert (await table.do(table.host, "add-bot", seat="west")).status == 409
    (await table.do(table.host, "sit", seat="west")).ok()
    assert (await table.state())["isHost"] is True


async def test_the_table_passes_on_when_a_watching_host_leaves(server):
    table, user = await waiting_table(server), await server.guest()
    await table.do(user, "sit", seat="east")
    await table.do(table.host, "stand", keepHost=True)
    assert (await table.state(user))["isHost"] is False
    await table.do(table.host, "leave")
    assert (await table.state(user))["isHost"] is True


@pytest.mark.parametrize("later", ["link", "invite"])
async def test_a_later_link_or_invite_lifts_the_spectators_mark(server, later):
    table, user = await waiting_table(server), await server.guest()
    await user.post(f"/api/tables/spectator-link/{await table.link('spectator')}")
    assert (await table.do(user, "sit", seat="east")).status == 403
    if later == "link":
        (await by_link(user, await table.link())).ok()
    else:
        await table.do(table.host, "invite", playerId=user.id)
        (await table.do(user, "sit", seat="east")).ok()
    assert (await table.state(user))["table"]["spectatorOnly"] is False


async def test_a_link_takes_a_bots_seat_before_the_start_and_only_watches_after(server):
    table, user, late = await waiting_table(server), *await server.guests(2)
    await table.do(table.host, "add-bot", seat="east")
    first, spare = await table.link(), await table.link()
    assert (await table.do(user, "sit", seat="east")).status == 409
    (await by_link(user, first)).ok()
    (await by_link(user, spare)).ok()
    for seat in SEATS[2:]:
        await table.do(table.host, "add-bot", seat=seat)
    assert (await by_link(late, spare, "west")).status == 409
    assert (await table.do(late, "arrive", token=spare)).status == 200


async def test_a_link_takes_an_agents_seat_between_hands(start_server):
    server = await start_server(admin_token=TOKEN)
    table, user = await chip_table(server, maxPlayers=2), await server.guest()
    for _ in range(2):
        await table.do(table.host, "add-bot")
    assert (await table.deposit(user)).json == {"error": "table_full"}
    assert (await table.deposit(user, token=await table.link())).ok()["stack"] == 100
    count = (await server.get("/api/admin/status", headers=OPERATOR)).ok()["chips"]
    assert (count["atTables"], count["unaccounted"]) == (300, 0)


async def test_a_friends_table_is_listed_and_a_private_one_can_be_opened(server):
    table, friend, stranger = (
        await waiting_table(server, visibility="private"),
        *await server.guests(2),
    )
    await befriend(table.host, friend)
    assert (await table.do(table.host, "visibility", joinPolicy="friends-only")).status == 400
    await table.do(table.host, "visibility", visibility="friends-only", joinPolicy="friends-only")
    for user, query, expected in [(friend, "true", 1), (friend, "", 0), (stranger, "true", 0)]:
        rows = (await user.get(f"/api/lobby/tables?friends={query}")).ok()["tables"]
        assert len(rows) == expected
    assert (await table.do(friend, "sit", seat="east")).status == 200


async def test_an_event_from_another_table_names_it(server):
    user = await server.guest()
    socket = await (await waiting_table(server, user)).watch(user)
    other = await spades_table(server, humans=1, host=user)
    [dealt] = await socket.take()
    assert (dealt["type"], dealt["payload"]["tableId"]) == ("HAND_DEALT", other.id)


async def test_namesakes_are_told_apart_and_a_new_name_reaches_the_room(server):
    table = await waiting_table(server, await server.guest("Otter"))
    await table.do(table.host, "change-seat", seat="west")
    socket, second = await table.watch(table.host, batch=True), await server.guest("otter")
    await table.do(second, "sit", seat="north")
    seats = (await table.state())["seats"]
    assert (seats["west"]["username"], seats["north"]["username"]) == ("Otter", "otter 2")
    await socket.take()
    (await second.post("/api/auth/guest-name", {"username": "Heron"})).ok()
    assert await heard(socket) == ["PLAYER_RENAMED"]


async def test_table_names_are_cleaned_and_found_as_players_names_are(start_server):
    server = await start_server(admin_token=TOKEN)
    host = await server.guest("Zoë")
    named = await waiting_table(server, host, name=" Fri\u200bday\u202e\n night ")
    unnamed = await waiting_table(server)
    assert (await named.state())["name"] == "Friday night"
    found = (await host.get("/api/lobby/tables?search=FRIDAY%20%20night")).ok()["tables"]
    assert [row["tableId"] for row in found] == [named.id]
    for words, table in [("Spades%20table", unnamed), ("zo%C3%8B", named)]:
        found = (await server.get(f"/api/admin/tables?search={words}", headers=OPERATOR)).ok()
        assert [row["tableId"] for row in found["tables"]] == [table.id]


async def test_a_repeated_create_makes_one_table(server):
    host = await server.guest()
    answers = [await host.post("/api/tables", {}, headers={"Idempotency-Key": "k"}) for _ in "12"]
    assert answers[0].json == answers[1].json and answers[1].status == 201
    assert len((await host.get("/api/player/tables")).ok()["tables"]) == 1


async def test_the_end_of_a_table_is_announced_with_its_cause(server):
    table, watcher = await waiting_table(server), await server.guest()
    await table.do(watcher, "join")
    socket = await table.watch(watcher, batch=True)
    await table.do(table.host, "leave")
    messages = await socket.take()
    assert types_of(events_of(messages)) == ["SEAT_VACATED", "TABLE_ENDED"]
    assert messages[-1]["payload"]["ending"]["cause"] == "last_player_left"


async def test_somebody_who_leaves_first_can_still_be_banned(server):
    table, user = await waiting_table(server), await server.guest()
    await table.do(user, "sit", seat="east")
    await table.do(user, "leave")
    for refused in ({"playerId": user.id}, {"playerId": "bot:west", "ban": True}):
        assert (await table.do(table.host, "kick", **refused)).status == 400
    (await table.do(table.host, "kick", playerId=user.id, ban=True)).ok()
    await server.restart()
    assert (await by_link(user, await table.link())).status == 403
