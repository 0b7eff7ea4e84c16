"""Each lifetime on both sides of its deadline, with and without a restart on the way."""

import pytest
import trio

from realtime.engine.uptime import SAVE_SECONDS
from realtime.runtime.instants import DAY, HOUR, MINUTE
from tests.support.tables import chip_table, spades_table, waiting_table


@pytest.fixture(params=["running", "crash", "clean stop"])
def stop(request):
    return request.param


@pytest.fixture
def wait(stop, server):
    """Lets wall-clock time pass, half of it with the server down."""

    async def wait(seconds):
        if stop == "running":
            await trio.sleep(seconds)
        else:
            await server.restart(clean=stop == "clean stop", down_for=seconds / 2)
            await trio.sleep(seconds / 2)

    return wait


@pytest.fixture
def run(stop, server):
    """Lets running time pass, with an outage after it that must not count."""

    async def run(seconds):
        await trio.sleep(seconds)
        if stop != "running":
            await server.restart(clean=stop == "clean stop", down_for=DAY / 2)

    return run


@pytest.fixture
def margin(stop):
    """A crash forgets the running time since it was last stored."""
    return 2 + (SAVE_SECONDS if stop == "crash" else 0)


async def status(user, path):
    return (await user.get(path)).status


def count_tasks(task=None):
    task = task or trio.lowlevel.current_root_task()
    children = [child for nursery in task.child_nurseries for child in nursery.child_tasks]
    return 1 + sum(map(count_tasks, children))


async def test_a_waiting_table_lasts_an_hour_past_its_last_change(
    server, run, margin, autojump_clock
):
    table = await waiting_table(server)
    await run(HOUR - 1)
    await table.do(table.host, "add-bot", seat="east")
    await run(HOUR - 1)
    assert await status(table.host, f"{table.path}/state") == 200
    await trio.sleep(margin)
    assert server.core.statistics()["tables"] == 0
    assert await status(table.host, f"{table.path}/state") == 404


@pytest.mark.parametrize(("kind", "forgotten"), [("join", 410), ("spectator", 403)])
async def test_a_link_lasts_with_its_table_and_its_note_an_hour_more(
    server, run, wait, margin, autojump_clock, kind, forgotten
):
    table = await waiting_table(server)
    path = f"/api/tables/{kind}-link/{await table.link(kind)}"
    await run(HOUR - 1)
    assert await status(server, path) == 200
    await trio.sleep(margin)
    assert await status(server, path) == 404
    await wait(HOUR - margin)
    assert await status(server, path) == 404
    await wait(margin + 1)
    assert await status(server, path) == forgotten


async def test_an_invite_lasts_ten_minutes(server, wait, autojump_clock):
    table, user = await waiting_table(server, visibility="private"), await server.guest()
    invite = (await table.do(table.host, "invite", playerId=user.id)).ok()
    assert invite["expiresAt"] == "2027-01-15T08:10:00.000Z"
    await wait(10 * MINUTE - 1)
    assert await status(server, f"/api/tables/join-link/{invite['token']}") == 200
    await wait(2)
    assert server.core.statistics()["invites"] == 0
    assert await status(server, f"/api/tables/join-link/{invite['token']}") == 410
    assert (await table.do(user, "sit", seat="east")).status == 403
    assert (await user.post(f"/api/invites/{invite['inviteId']}/decline")).status == 410
    assert (await table.do(table.host, "invite", playerId=user.id)).status == 200


async def test_a_late_reaper_revives_nothing(server):
    table, user = await waiting_table(server), await server.guest()
    invite = (await table.do(table.host, "invite", playerId=user.id)).ok()
    server.clock.offset += 11 * MINUTE
    assert server.core.statistics()["invites"] == 1
    assert await status(server, f"/api/tables/join-link/{invite['token']}") == 410


async def test_history_and_a_chosen_id_last_thirty_days(server, wait, autojump_clock):
    table = await chip_table(server, players=2)
    await trio.sleep(1)
    await table.play()
    await table.do(table.host, "terminate")
    await wait(30 * DAY - 1)
    assert await status(await server.guest(), f"{table.path}/hands/1") == 200
    with pytest.raises(AssertionError, match="table_exists"):
        await chip_table(server)
    await wait(2)
    assert await status(await server.guest(), f"{table.path}/hands/1") == 404
    await chip_table(server)
    assert await status(await server.guest(), f"{table.path}/hands/1") == 404


async def test_an_idle_seat_is_cashed_out_after_an_hour(server, run, margin, autojump_clock):
    table = await chip_table(server, players=1)
    await table.do(await server.guest(), "join")
    link = f"/api/tables/join-link/{await table.link()}"
    await run(HOUR - 1)
    assert (await table.users[0].get("/api/wallet")).json == {"balance": 9900, "atTables": 100}
    assert await status(server, link) == 200
    await trio.sleep(margin)
    assert (await table.users[0].get("/api/wallet")).json == {"balance": 10000, "atTables": 0}
    assert await status(server, link) == 410
    assert (await table.state())["observers"] == []


async def test_a_table_with_chips_lasts_thirty_days_empty(server, run, margin, autojump_clock):
    table = await chip_table(server)
    await table.do(table.host, "add-bot")
    await run(30 * DAY - 1)
    assert server.core.statistics()["tables"] == 1
    await trio.sleep(margin)
    assert server.core.statistics()["tables"] == 0
    ledger = server.core.players.wallets.ledger()
    assert ledger.issued - ledger.retired == ledger.in_wallets


async def test_an_idempotency_key_is_remembered_for_a_day(server, wait, autojump_clock):
    table, user = await chip_table(server), await server.guest()

    async def seated_by_retry():
        body = {"tableId": table.id, "amount": 100}
        (await user.post("/api/deposit", body, headers={"Idempotency-Key": "k"})).ok()
        return (await user.get("/api/wallet")).json["atTables"] == 100

    assert await seated_by_retry()
    await wait(DAY - 1)
    assert not await seated_by_retry()
    await wait(2)
    assert await seated_by_retry()


async def test_in_the_end_everything_is_back_where_it_began(server, wait, autojump_clock):
    await server.core.runtime.journal.committed()
    began = server.core.statistics(), server.store.counts(), count_tasks()
    spades, poker = await spades_table(server, 2), await chip_table(server, players=3)
    waiting = await waiting_table(server, visibility="friends-only")
    await waiting.do(waiting.host, "invite", playerId=poker.host.id)
    await waiting.link()
    await poker.link("spectator")
    await poker.do(poker.host, "add-bot")
    socket = await spades.watch(spades.host, batch=True)
    await spades.play(40)
    await poker.play(3)
    await socket.close()
    assert server.core.statistics() != began[0]
    await wait(HOUR + 1)
    await trio.sleep(100 * DAY)
    assert (server.core.statistics(), server.store.counts(), count_tasks()) == began
