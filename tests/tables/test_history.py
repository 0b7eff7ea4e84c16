import tomllib

import trio

from tests.support.tables import chip_table, events_of, spades_table


async def test_a_hand_is_what_its_reader_saw_live_even_across_crashes(server):
    table = await spades_table(server)
    await table.play(55)
    observer = await server.guest()
    await table.do(observer, "join")
    seen = {table.host: [], observer: []}
    for moves in (6, 20, 31):
        await server.restart()
        sockets = {user: await table.watch(user, batch=True) for user in seen}
        await sockets[table.host].send("CHAT", tableId=table.id, text="not for the record")
        await table.play(moves)
        for user, socket in sockets.items():
            seen[user] += [e for e in events_of(socket.messages) if e["type"] != "CHAT"]
    for user, live in seen.items():
        stored = (await user.get(f"{table.path}/hands/2")).ok()["events"]
        first = next(index for index, e in enumerate(live) if e["type"] == "HAND_SCORED") + 1
        assert len(stored) > 100
        assert stored == live[first : first + len(stored)]


async def test_hands_come_in_pages_and_outlast_the_table(server):
    table = await spades_table(server, spectating=False)
    await table.play()
    await table.do(table.users[1], "leave")
    await table.do(table.host, "terminate")
    player, stranger = table.users[1], await server.guest()

    async def numbers(query):
        return [h["number"] for h in (await player.get(f"{table.path}/hands{query}")).ok()["hands"]]

    assert await numbers("") == [1, 2]
    assert await numbers("?limit=1") == [1]
    assert await numbers("?after=1&limit=999999") == [2]
    assert await numbers(f"?after={10**18}") == []
    assert (await player.get(f"{table.path}/hands?limit=x")).status == 400
    assert (await stranger.get(f"{table.path}/hands")).status == 403
    assert (await stranger.get(f"{table.path}/hands/1")).status == 403
    for number in ("0", "3", "x", "1.phh", "9" * 5000, "%C2%B2"):
        assert (await player.get(f"{table.path}/hands/{number}")).status == 404


async def test_a_hand_under_way_is_not_in_the_history(server):
    table = await spades_table(server)
    await table.play(30)
    assert (await table.host.get(f"{table.path}/hands")).json == {"hands": []}


async def test_phh_hides_what_its_reader_never_saw(server, autojump_clock):
    table = await chip_table(server, players=2)
    await trio.sleep(1)
    user, view = await table.due()
    await table.do(user, "act", turn=view["prompt"]["turn"], action={"type": "fold"})
    await table.do(user, "leave")
    newcomer = await server.guest()
    await table.deposit(newcomer, seat=view["mySeat"])
    for reader, hidden in [(user, 1), (newcomer, 2)]:
        phh = tomllib.loads((await reader.get(f"{table.path}/hands/1.phh")).body.decode())
        assert sum("????" in action for action in phh["actions"]) == hidden
        assert sorted(phh["finishing_stacks"]) == [99, 101]
