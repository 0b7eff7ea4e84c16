"""A real process, stopped and continued across a turn's deadline."""

import signal
from functools import partial

import trio

from tests.server.test_process import serving
from tests.support.raw import encode_request, frame
from tests.support.tables import waiting_table


async def table_of_three(remote):
    table = await waiting_table(remote, turnTimeSec=3)
    for seat in ("east", "south"):
        table.users.append(await remote.guest())
        (await table.do(table.users[-1], "sit", seat=seat)).ok()
    return table


async def answer_to_move(wire):
    while (type := (await wire.message())["type"]) not in ("ACK", "ERROR"):
        pass
    return type


async def test_a_move_that_came_in_time_is_read_before_its_time_out(tmp_path):
    with serving(tmp_path) as (process, remote):
        tables = [await table_of_three(remote) for _ in range(8)]
        sockets = [await remote.socket(table.users[1]) for table in tables[:4]]
        connections = [await remote.dial() for _ in tables[4:]]
        # The clocks start here, so that little has to happen before the stop.
        async with trio.open_nursery() as nursery:
            for table in tables:
                nursery.start_soon(partial(table.do, table.host, "add-bot", seat="west"))
        move = {"turn": 1, "action": {"type": "bid", "bid": "nil"}}
        process.send_signal(signal.SIGSTOP)
        for table, wire in zip(tables, sockets, strict=False):
            await wire.send(frame({"type": "ACT", "payload": {"tableId": table.id, **move}}))
        for table, wire in zip(tables[4:], connections, strict=True):
            await wire.send(
                encode_request("POST", f"{table.path}/act", table.users[1].headers, move)
            )
        await trio.sleep(3.2)
        process.send_signal(signal.SIGCONT)
        assert [await answer_to_move(wire) for wire in sockets] == ["ACK"] * 4
        assert [(await wire.answer()).status for wire in connections] == [200] * 4
        for wire in sockets + connections:
            wire.close()
