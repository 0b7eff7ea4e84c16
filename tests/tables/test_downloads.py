import json
import tomllib

import httpx
import pytest
import trio
from pokerkit import HandHistory

from realtime.api import downloads
from realtime.api.native.tables import downloads as table_downloads
from realtime.transport.inline import inline_request
from sim.phh import replay_hand
from tests.competitions.kit import call, organise, shove, shove_at_times
from tests.support.raw import Remote
from tests.support.tables import chip_table, spades_table


async def lines(user, path):
    answer = await user.get(path)
    assert answer.status == 200, answer.json
    return [json.loads(line) for line in answer.body.splitlines()]


def fold(view, rng):
    return {"type": "fold"}


async def play_hands(table, count, choose=fold):
    while (await table.state())["table"]["hands"] < count:
        if not await table.step(choose):
            await trio.sleep(0.1)


@pytest.fixture
async def server(start_server):
    return await start_server(rate_limits=False, hand_pause_seconds=0.05)


async def test_a_file_holds_what_each_reader_gets_hand_by_hand(server, autojump_clock):
    table = await chip_table(server, players=3)
    await play_hands(table, 11)
    for reader in (*table.users, await server.guest()):
        one_by_one = [(await reader.get(f"{table.path}/hands/{n}")).ok() for n in range(1, 12)]
        hands = await lines(reader, f"{table.path}/hands.jsonl")
        assert hands == [hand | {"tableId": table.id} for hand in one_by_one]
        for hand in hands:
            own = [who["seat"] for who in hand["dealtIn"] if who["playerId"] == reader.id]
            seen = [e["payload"]["seat"] for e in hand["events"] if e["type"] == "HOLE_CARDS"]
            assert seen == own
    assert await lines(reader, f"{table.path}/hands.jsonl?after=9") == hands[9:]
    assert await lines(reader, f"{table.path}/hands.jsonl?after={10**18}") == []


async def test_phhs_is_read_back_by_us_and_by_pokerkit(server, autojump_clock):
    table = await chip_table(server, players=2, rakePercent=0)
    ann = await server.guest("Zoë O'Hara")
    await table.deposit(ann)
    table.users.append(ann)
    await play_hands(table, 5, call)
    text = (await ann.get(f"{table.path}/hands.phhs")).body.decode()
    records = tomllib.loads(text)
    assert [(r["hand"], r["table"]) for r in records.values()] == [(n, "T1") for n in range(1, 6)]
    for record, theirs in zip(records.values(), HandHistory.loads_all(text), strict=True):
        assert replay_hand(record) == {"finishingStacks": record["finishing_stacks"]}
        assert list(theirs)[-1].stacks == record["finishing_stacks"]
    last = records["5"]
    place = last["players"].index("Zoë O'Hara")
    assert last["seats"][place] == (await table.state(ann))["mySeat"] + 1
    assert "????" not in last["actions"][place]


async def test_a_file_is_refused_as_the_history_is(server):
    table = await spades_table(server, spectating=False)
    for user, path, status in [
        (await server.guest(), f"{table.path}/hands.jsonl", 403),
        (server, f"{table.path}/hands.jsonl", 401),
        (table.host, "/api/tables/none/hands.jsonl", 404),
        (table.host, f"{table.path}/hands.phhs", 404),
        (table.host, f"{table.path}/hands.jsonl?after=-1", 400),
    ]:
        assert (await user.get(path)).status == status
    await table.play(30)
    assert await lines(table.host, f"{table.path}/hands.jsonl") == []


async def test_a_removed_player_gets_only_their_own_hands(server, autojump_clock):
    table = await chip_table(server, players=3)
    await play_hands(table, 2)
    removed = table.users.pop()
    (await table.do(table.host, "kick", playerId=removed.id, ban=True)).ok()
    await play_hands(table, 14)
    everything = await lines(table.host, f"{table.path}/hands.jsonl")
    own = [hand["number"] for hand in everything if removed.id in str(hand["dealtIn"])]
    assert 0 < len(own) < 5
    assert [hand["number"] for hand in await lines(removed, f"{table.path}/hands.jsonl")] == own


async def test_a_slow_download_reads_little_ahead_and_outlasts_its_table(
    server, autojump_clock, monkeypatch
):
    monkeypatch.setattr(downloads, "CHUNK_BYTES", 1)
    table = await chip_table(server, players=2)
    await play_hands(table, 20)
    history, read = server.core.tables.engine.history, set()
    hand = history.hand
    monkeypatch.setattr(history, "hand", lambda id, number: read.add(number) or hand(id, number))
    request = inline_request("GET", f"{table.path}/hands.jsonl", table.host.headers)
    chunks = (await server.core.api.handle(request)).chunks
    first = await anext(chunks)
    assert len(read) == table_downloads.HANDS_READ_AT_ONCE
    await play_hands(table, 22)
    (await table.do(table.host, "terminate")).ok()
    whole = first + b"".join([chunk async for chunk in chunks])
    assert [json.loads(line)["number"] for line in whole.splitlines()] == list(range(1, 21))


@pytest.mark.logs_errors
async def test_over_http_a_file_comes_whole_or_its_connection_breaks(live_server, monkeypatch):
    monkeypatch.setattr(downloads, "CHUNK_BYTES", 1)
    async with live_server(hand_pause_seconds=0, rate_limits=False) as live:
        table = await chip_table(Remote(live.url), players=2)
        for _ in range(3):
            while not await table.step(fold):
                await trio.sleep(0.01)
        url = f"{live.url}{table.path}/hands.jsonl"
        async with httpx.AsyncClient(headers=table.host.headers, trust_env=False) as client:
            assert (await client.head(url)).status_code == 200
            answer = await client.get(url)
            assert answer.headers["transfer-encoding"] == "chunked"
            assert [json.loads(line)["number"] for line in answer.iter_lines()] == [1, 2, 3]
            monkeypatch.setattr(table_downloads, "may_read", lambda e, t, h, p: 2 // (2 - h.number))
            with pytest.raises(httpx.RemoteProtocolError):
                await client.get(url)


async def test_a_competition_gives_the_hands_of_tables_that_are_gone(server, autojump_clock):
    event = await organise(server, "freezeout", "poker", 5, settings={"maxPlayers": 3}, start=True)
    table_ids = [table["tableId"] for table in (await event.view())["tables"]]
    await event.play_until(lambda view: view["freezeout"]["remaining"] <= 3, shove_at_times)
    await server.restart()
    await event.play_until(choose=shove)
    await server.restart()
    for reader in (event.users[0], event.organiser):
        hands = await lines(reader, f"{event.path}/hands.jsonl")
        by_table = [await lines(reader, f"/api/tables/{id}/hands.jsonl") for id in table_ids]
        assert len(by_table) == 2 and all(by_table)
        assert hands == by_table[0] + by_table[1]
    assert "HOLE_CARDS" not in str(hands)
    records = tomllib.loads((await reader.get(f"{event.path}/hands.phhs")).body.decode())
    assert len(records) == len(hands)
    assert not any("error" in replay_hand(record) for record in records.values())
    await trio.sleep(31 * 24 * 3600)
    assert await lines(await server.guest(), f"{event.path}/hands.jsonl") == []
