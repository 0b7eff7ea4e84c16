"""A real process, stopped and continued across a turn's deadline."""

import signal

import trio

from tests.server.test_process import serving
from tests.support.raw import encode_request, frame
from tests.support.tables import spades_table


async def test_a_move_that_came_in_time_is_read_before_its_time_out(tmp_path):
    with serving(tmp_path) as (process, remote):
        tables = [await spades_table(remote, turnTimeSec=3) for _ in range(8)]
        sockets = [await remote.socket(table.users[1]) for table in tables[:4]]
        connections = [await remote.dial() for _ in tables[4:]]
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
        assert [(await wire.message())["type"] for wire in sockets] == ["ACK"] * 4
        assert [(await wire.answer()).status for wire in connections] == [200] * 4
        for wire in sockets + connections:
            wire.close()
