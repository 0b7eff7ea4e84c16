from unittest.mock import ANY

from realtime.api.native.tables import listing
from realtime.directory import index
from tests.support.tables import befriend, chip_table, spades_table, waiting_table


async def ids(user, query=""):
    return [row["tableId"] for row in (await user.get(f"/api/lobby/tables{query}")).ok()["tables"]]


async def in_lobby(user, **options):
    socket = await user.connect()
    assert await socket.send("JOIN_LOBBY", **options) == [{"type": "JOINED_LOBBY", "payload": {}}]
    return socket


async def test_the_list_has_public_waiting_spades_tables(server):
    wanted = await waiting_table(server, name="Große Runde")
    other = await waiting_table(server)
    await waiting_table(server, visibility="friends-only")
    await spades_table(server)
    poker = await chip_table(server, players=2, maxPlayers=2)
    user = await server.guest()
    assert await ids(user) == [other.id, wanted.id]
    assert await ids(user, "?search=GROSSE%20r&hasSeats=true") == [wanted.id]
    assert await ids(user, "?gameType=Poker") == [poker.id]
    assert await ids(user, "?gameType=all&hasSeats=true") == [other.id, wanted.id]
    assert (await user.get("/api/lobby/tables?gameType=chess")).status == 400
    host = {"playerId": wanted.host.id, "username": wanted.host.name, "isBot": False}
    assert (await user.get("/api/tables")).json["tables"][1] == {
        "tableId": wanted.id,
        "name": "Große Runde",
        "hostPlayerId": wanted.host.id,
        "hostUsername": wanted.host.name,
        "seats": {"north": host, "east": None, "south": None, "west": None},
        "seatsAvailable": 3,
        "observerCount": 0,
        "joinPolicy": "open",
        "visibility": "public",
        "ruleset": "Standard",
        "gameType": "spades",
        "settings": ANY,
        "spectating": True,
        "canJoin": True,
    }


async def test_only_the_lobby_route_counts_friendship(server):
    table, friend = await waiting_table(server, joinPolicy="friends-only"), await server.guest()
    await befriend(friend, table.host)
    assert (await friend.get("/api/lobby/tables")).json["tables"][0]["canJoin"] is True
    assert (await friend.get("/api/tables")).json["tables"][0]["canJoin"] is False


async def test_a_long_list_comes_in_pages_and_a_player_has_a_limit(start_server):
    server = await start_server(rate_limits=False)
    for host in await server.guests(3):
        for _ in range(index.TABLES_PER_PLAYER):
            await waiting_table(server, host)
    refused = await host.post("/api/tables")
    assert (refused.status, "Leave or end one" in refused.json["error"]) == (429, True)
    assert (await (await waiting_table(server)).do(host, "join")).status == 429
    first = (await host.get("/api/lobby/tables")).ok()
    assert (len(first["tables"]), first["more"]) == (listing.MAX_ROWS, True)
    assert len(await ids(host, f"?offset={listing.MAX_ROWS}")) == 101


async def test_the_current_table_is_of_spades_unless_asked(server):
    poker = await chip_table(server, players=1)
    user = poker.users[0]
    assert (await user.get("/api/player/table")).json == {"tableId": None}
    assert (await user.get("/api/player/table?gameType=all")).json == {"tableId": poker.id}
    spades = await waiting_table(server)
    await spades.do(user, "join")
    assert (await user.get("/api/player/table")).json == {"tableId": spades.id}
    mine = (await user.get("/api/player/tables")).ok()["tables"]
    assert [(row["gameType"], row["mySeat"]) for row in mine] == [("spades", None), ("poker", 0)]


async def test_lobby_sockets_follow_a_public_table(server):
    user = await server.guest()
    spades_only, everything = await in_lobby(user), await in_lobby(user, gameType="all")
    await chip_table(server)
    assert await everything.types() == ["TABLE_CREATED"]
    table = await waiting_table(server)
    await table.do(user, "join")
    await table.link()
    await table.do(table.host, "visibility", visibility="private")
    await table.do(table.host, "visibility", visibility="public")
    await table.do(table.host, "terminate")
    created, updated, *rest = await spades_only.take()
    assert created["payload"]["host"] == created["payload"]["seats"]["north"] == table.host.id
    assert (updated["type"], updated["payload"]["observerCount"]) == ("TABLE_UPDATED", 1)
    assert [m["type"] for m in rest] == ["TABLE_REMOVED", "TABLE_CREATED", "TABLE_REMOVED"]
    assert await spades_only.send("LEAVE_LOBBY") == [{"type": "LEFT_LOBBY", "payload": {}}]
    await waiting_table(server)
    assert await spades_only.take() == []


async def test_a_friends_only_table_is_announced_to_the_hosts_friends(server):
    host, friend, later, stranger = await server.guests(4)
    await befriend(host, friend)
    friends, laters, strangers = (
        await friend.connect(),
        await later.connect(),
        await in_lobby(stranger),
    )
    table = await waiting_table(server, host, visibility="friends-only")
    assert await friends.types() == ["TABLE_CREATED"]
    await befriend(host, later)
    assert "TABLE_CREATED" in await laters.types()
    await later.post(f"/api/players/{host.id}/block")
    assert await laters.types() == ["TABLE_REMOVED"]
    await table.do(friend, "sit", seat="east")
    await table.do(host, "leave")
    assert await friends.types() == ["TABLE_UPDATED", "TABLE_REMOVED"]
    assert await strangers.take() == []


async def test_presence_follows_sockets_and_seats(server):
    user, friend = await server.guests(2)
    await befriend(user, friend)

    async def presence():
        [row] = (await user.get("/api/friends")).ok()["friends"]
        return row["presenceStatus"], row["tableInfo"]

    assert await presence() == ("offline", None)
    socket = await friend.connect()
    assert await presence() == ("online", None)
    table = await waiting_table(server, friend, name="Ours", visibility="private")
    assert await presence() == ("in-game", {"tableName": None})
    await socket.close()
    assert await presence() == ("offline", None)
    await table.do(friend, "leave")
    await waiting_table(server, friend, name="Ours")
    assert await presence() == ("in-game", {"tableName": "Ours"})


async def test_going_to_a_friends_table(server):
    user, friend = await server.guests(2)
    where, go = f"/api/friends/{friend.id}/table", f"/api/friends/{friend.id}/go-to-table"
    assert [(await user.get(where)).status, (await user.post(go)).status] == [403, 403]
    await befriend(user, friend)
    assert [(await user.get(where)).json, (await user.post(go)).status] == [{"table": None}, 404]
    table = await waiting_table(server, friend, visibility="private")
    assert [(await user.get(where)).json, (await user.post(go)).status] == [{"table": None}, 403]
    await table.do(friend, "visibility", visibility="friends-only")
    found = (await user.get(where)).ok()
    assert (found["table"]["tableId"], found["canGoToTable"]) == (table.id, True)
    assert (await user.post(go)).json == {"tableId": table.id}
    assert len((await table.state())["observers"]) == 1
