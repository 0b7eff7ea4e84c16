"""Faults in the server that the simulator found."""

import trio

from realtime.tabletop.contests import Contests


async def test_a_lobby_with_no_contest_does_not_poll(server, autojump_clock, monkeypatch):
    looks, settle = [], Contests.settle
    monkeypatch.setattr(Contests, "settle", lambda *args: looks.append(1) or settle(*args))
    socket = await server.connect("/ws?lobby=quiet&player=ann")
    socket.send_raw({"type": "update", "value": {"cards": {"a": {"position": [1, 0, 1]}}}})
    await trio.sleep(60)
    assert len(looks) == 1
