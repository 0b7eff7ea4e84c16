"""Tables, agents, links, history and the bots' time each have a share for one address."""

import pytest
import trio

from realtime.directory import index, links
from realtime.runtime import store
from tests.support.tables import POKER, TableHandle, spades_table, waiting_table

FLOOD, OTHER = "192.0.2.1", "192.0.2.2"


async def poker_table(server, address, agents=0):
    host = await server.guest(address=address)
    made = (await host.post("/api/games/poker/tables", {"settings": POKER})).ok()
    table = TableHandle(made["tableId"], host)
    for _ in range(agents):
        (await table.do(host, "add-bot")).ok()
    await table.watch(host)
    return table


async def hand_numbers(table):
    hands = (await table.host.get(f"{table.path}/hands?limit=5")).ok()["hands"]
    return [hand["number"] for hand in hands]


async def test_tables_have_a_share_and_a_total_that_outlast_a_restart(start_server, monkeypatch):
    monkeypatch.setattr(index, "TABLES_PER_ADDRESS", 2)
    monkeypatch.setattr(index, "MAX_TABLES", 3)
    server = await start_server()
    first, _ = await poker_table(server, FLOOD), await poker_table(server, FLOOD)
    await server.restart()

    async def create(address):
        return (await (await server.guest(address=address)).post("/api/tables")).status

    assert [await create(FLOOD), await create(OTHER), await create(OTHER)] == [429, 201, 503]
    (await first.do(first.host, "terminate")).ok()
    assert await create(FLOOD) == 201


@pytest.mark.parametrize(("rate_limits", "status"), [(True, 429), (False, 200)])
async def test_agents_have_a_share(start_server, monkeypatch, rate_limits, status):
    monkeypatch.setattr(index, "AGENTS_PER_ADDRESS", 2)
    server = await start_server(rate_limits=rate_limits)
    first, second = await poker_table(server, FLOOD, 1), await poker_table(server, FLOOD, 1)
    await server.restart()
    assert (await second.do(second.host, "add-bot")).status == status
    await poker_table(server, OTHER, 1)
    (await first.do(first.host, "terminate")).ok()
    (await second.do(second.host, "add-bot")).ok()


async def test_links_have_a_share(start_server, monkeypatch):
    monkeypatch.setattr(links, "LINKS_PER_ADDRESS", 1)
    server = await start_server()
    hosts = [await server.guest(address=address) for address in (FLOOD, FLOOD, OTHER)]
    tables = [await waiting_table(server, host) for host in hosts]
    answers = [await table.do(table.host, "join-link") for table in tables]
    assert [answer.status for answer in answers] == [200, 429, 200]


async def test_full_history_costs_the_largest_address_its_oldest_hands(
    start_server, autojump_clock, monkeypatch
):
    monkeypatch.setattr(store, "OWNED_ROWS_PER_CHECK", 1)
    server = await start_server(history_bytes=60_000)
    friends = await poker_table(server, OTHER, 2)
    await trio.sleep(12)
    (await friends.do(friends.host, "terminate")).ok()
    flood = await poker_table(server, FLOOD, 2)
    await trio.sleep(200)
    assert await hand_numbers(friends) == [1, 2, 3, 4, 5]
    first, *rest = await hand_numbers(flood)
    assert first > 1 and rest == [first + 1, first + 2, first + 3, first + 4]
    assert (await flood.host.get(f"{flood.path}/hands/{first - 1}")).status == 404


async def test_bots_wait_for_the_turn_of_their_tables_address(server, autojump_clock, monkeypatch):
    time, waited = server.core.runtime.time, []
    later = time.later
    monkeypatch.setattr(time, "later", lambda *job: (waited.append(job[0]), later(*job)))
    time.add(FLOOD, 1000)
    tables = [await poker_table(server, address, 2) for address in (FLOOD, OTHER)]
    await trio.sleep(3)
    assert set(waited) == {FLOOD}
    assert all([await hand_numbers(table) for table in tables])


@pytest.mark.parametrize(("wait", "status"), [(0.5, 200), (1.5, 409)])
async def test_a_time_out_waits_a_second_for_a_move_that_is_in_line(
    server, autojump_clock, monkeypatch, wait, status
):
    table = await spades_table(server, turnTimeSec=30)
    user, view = await table.due()
    await table.watch(user)
    monkeypatch.setattr(server.core.runtime.time, "waiting", lambda one: one == user.address)
    await trio.sleep(30 + wait)
    move = {"turn": view["prompt"]["turn"], "action": {"type": "bid", "bid": 13}}
    assert (await table.do(user, "act", **move)).status == status
