"""What players meet while the database is out of reach."""

import math

import psycopg
import pytest
import trio

from realtime.runtime.place import DatabaseUrl
from realtime.runtime.shared.database import Deposed
from tests.support.inline import InlineServer
from tests.support.tables import chip_table


@pytest.fixture
async def server(start_server, link):
    return await start_server(database_url=DatabaseUrl(link.url))


async def test_a_move_waits_out_an_outage_and_no_turn_is_lost(server, link, autojump_clock):
    table = await chip_table(server, players=2, turnTimerEnabled=True, turnTimeSec=10)
    user, view = await table.due()
    socket, answers = await table.watch(user), []

    async def call():
        action = {"type": "call"}
        answers.append(await table.do(user, "act", turn=view["prompt"]["turn"], action=action))

    link.fault = "down"
    async with trio.open_nursery() as nursery:
        nursery.start_soon(call)
        await trio.sleep(15)
        assert not answers and not await socket.take()
        link.fault = None
    assert answers[0].status == 200 and await socket.take()
    await trio.sleep(5)
    next_user, after = await table.due()
    assert next_user is not user and after["seq"] == view["seq"] + 1
    await trio.sleep(6)
    assert (await table.state(user))["seq"] > after["seq"]


async def test_a_server_does_not_wait_for_ever(link, tmp_path, autojump_clock, monkeypatch):
    monkeypatch.setattr("realtime.runtime.shared.fenced_journal.RETRY_SECONDS", 5)
    with pytest.RaisesGroup(Deposed, flatten_subgroups=True):
        async with trio.open_nursery() as nursery:
            await InlineServer(nursery, tmp_path, database_url=DatabaseUrl(link.url)).start()
            link.fault = "down"
    assert 60 <= trio.current_time() <= 70


async def test_a_server_that_has_been_replaced_does_not_answer_a_read(
    database_url, tmp_path, monkeypatch
):
    # So that it is the read which finds out, and not a renewal.
    monkeypatch.setattr("realtime.runtime.shared.fenced_journal.RENEW_SECONDS", math.inf)
    answers = []
    with pytest.RaisesGroup(Deposed, flatten_subgroups=True):
        async with trio.open_nursery() as nursery:
            server = InlineServer(nursery, tmp_path, database_url=DatabaseUrl(database_url))
            await server.start()
            with psycopg.connect(database_url) as db:
                db.execute("UPDATE tableside_lease SET term = 'another'")
            answers.append(await server.get("/healthz"))
            await server.guest()
    assert not answers


async def test_a_stopping_server_says_so_without_waiting_for_a_commit(
    server, link, nursery, autojump_clock
):
    link.fault = "down"
    nursery.start_soon(server.core.stop)
    await trio.sleep(0.1)
    with trio.fail_after(0.1):
        assert (await server.get("/healthz")).json["code"] == "STOPPING"
